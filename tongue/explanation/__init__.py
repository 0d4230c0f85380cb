"""How the tongue made a sound, and how it should: the mouth around the contour, targets, and contrasts."""
