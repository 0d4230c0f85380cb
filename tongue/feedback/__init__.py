"""From evidence to verdicts, and what to tell the student."""
