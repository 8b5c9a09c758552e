"""Dump files: finding them, and reading any stretch of one."""
