"""The resolver of pronouns and descriptions."""
