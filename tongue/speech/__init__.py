"""Texts, pronunciations, alignment, and what the audio says of each phone."""
