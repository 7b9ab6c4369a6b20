"""Estimators of each target's decay rate."""
