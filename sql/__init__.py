"""The SQL of the pipeline, and the named queries of `hyperred query`."""
