"""The linker, which finds the names of items.

`linker.py` runs the steps. The names to look for come from `markup.py` or `gazetteer.py`. `matching.py` finds them,
`spelling.py` says how well each is written, `candidates.py` collects them, and `disambiguation.py` chooses.
`short_forms.py`, `fuzzy.py` and `unlinked.py` find names in fewer words, in other words, and outside the graph.
"""
