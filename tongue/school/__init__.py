"""Importing, lessons, practice, jobs and sign-in."""
