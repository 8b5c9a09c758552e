"""From wikitext to the prose that a reader sees."""
