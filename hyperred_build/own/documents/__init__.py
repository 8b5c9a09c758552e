"""From the user's files to documents."""
