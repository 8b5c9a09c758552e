"""From Wikipedia's pages to documents."""
