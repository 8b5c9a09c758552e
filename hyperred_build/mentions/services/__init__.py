"""Taggers that other projects provide: Spotlight, CoreNLP, Stanza and spaCy."""
