"""What finds mentions of items."""
