"""The stages in order, and what a folder remembers of how it was built."""
