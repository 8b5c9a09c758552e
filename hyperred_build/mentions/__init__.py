"""What finds sentences, and mentions of items, dates, numbers and strings."""
