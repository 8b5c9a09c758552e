"""Readers of the user's own documents and tables."""
