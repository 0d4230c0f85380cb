"""The References and texts page."""
