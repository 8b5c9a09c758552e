"""The verifier's names for what `cubere.storage.files` defines."""

from cubere.storage.files import contents_hash

__all__ = ["contents_hash"]
