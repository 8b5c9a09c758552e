"""Datasets of ternary facts that may span the sentences of a paragraph, made from a finished build."""
