"""Train the small network that stands in for wav2vec 2.0's convolutions."""
