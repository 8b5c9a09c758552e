"""What finds the pronouns and descriptions that stand for an item."""
