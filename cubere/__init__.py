"""CubeRE: extraction of hyper-relational facts from text."""
