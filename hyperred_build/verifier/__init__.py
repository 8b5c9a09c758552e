"""Whether a sentence states the fact that aligns with it."""
