"""Train the recogniser, the scorer and the verifier that sit on Whisper's frozen encoder, and fit their limits."""
