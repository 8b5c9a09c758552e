"""Review of aligned facts by people."""
