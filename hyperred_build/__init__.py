"""The pipeline from Wikipedia and Wikidata to a dataset of hyper-relational facts."""
