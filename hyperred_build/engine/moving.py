"""Where the paths that a folder remembers lead once the folder has been moved or copied."""

import os
from pathlib import Path
from typing import Any


def moved_along(value: Any, old_root: Path, new_root: Path) -> Any:
    """Return the path that lies as far from the new root as this one did from the old, if anything is there.

    If not, only the folder moved and the path stays. A list is taken item by item, and any other value is left alone.
    """
    if isinstance(value, list):
        return [moved_along(item, old_root, new_root) for item in value]
    if not (isinstance(value, str) and Path(value).anchor == old_root.anchor):
        return value
    moved = os.path.normpath(new_root / os.path.relpath(value, old_root))
    is_another = moved not in (os.path.normpath(value), os.path.normpath(new_root))
    return moved if is_another and os.path.lexists(moved) else value
