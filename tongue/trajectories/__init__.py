"""The trajectory paper: MUTIS, streams, correlation, peaks and its tables."""
