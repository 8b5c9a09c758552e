"""Wikipedia and Wikidata through their APIs."""
