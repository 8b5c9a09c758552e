"""Prefect flows and deployments, and the `hyperred` command line."""
