"""Questions that a study asks of many lessons at once."""
