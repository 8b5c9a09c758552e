"""The reader: an entailment model with a fitted adapter, which runs without torch."""
