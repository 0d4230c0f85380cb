"""Train the keypoint network."""
