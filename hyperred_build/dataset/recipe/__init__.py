"""What a dataset carries so that it can be built again: `recipe.toml`, and two files beside it."""
