"""The verifier's names for what `cubere.storage.files` defines."""

from cubere.storage.files import flush_to_disk

__all__ = ["flush_to_disk"]
