"""The resolver of pronouns and descriptions. Start at `rules.py`; its English is in english/rules/references.toml."""
