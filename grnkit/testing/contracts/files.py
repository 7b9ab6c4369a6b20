"""Contracts of Readers and Exporters."""
