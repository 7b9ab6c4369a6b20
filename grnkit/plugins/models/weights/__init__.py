"""Weightings: how much each sample counts."""
