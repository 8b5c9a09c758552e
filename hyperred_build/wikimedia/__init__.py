"""Readers of Wikipedia and Wikidata."""
