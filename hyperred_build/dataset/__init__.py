"""What a build leaves for its users: the dataset, the database and the report."""
