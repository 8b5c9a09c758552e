"""Ternary facts that may span sentences, and the lower-arity universal schema model (Akimoto et al., 2019)."""
