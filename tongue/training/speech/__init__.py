"""Train the phone classifier and the scorer that sit on the frozen speech model, and fit their limits."""
