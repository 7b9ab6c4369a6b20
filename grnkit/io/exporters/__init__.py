"""Exporters: a network as a file for another tool."""
