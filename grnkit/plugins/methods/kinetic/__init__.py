"""Bayesian selection of regulators on an integrated differential equation; see docs/default.md."""
