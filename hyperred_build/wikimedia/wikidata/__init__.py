"""From Wikidata's entities to a graph."""
