"""Fit the model of the native tongue, and its limits."""
