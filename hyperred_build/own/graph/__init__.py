"""From the user's tables to a graph."""
