"""What the stages hand to each other: documents, mentions, judgements and the tables' rows."""
