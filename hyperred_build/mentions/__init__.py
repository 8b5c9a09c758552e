"""Taggers: each finds mentions of items, times or quantities in an article."""
