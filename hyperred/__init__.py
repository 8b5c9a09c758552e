"""Build datasets of hyper-relational facts.

built = hyperred.build(wikipedia="dumps", wikidata="dumps", out="out")
built.sql("SELECT count(*) FROM facts").fetchone()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hyperred_build.version import VERSION

__version__ = VERSION
__all__ = [
    "Build",
    "Error",
    "NoFactsError",
    "Rows",
    "build",
    "diff",
    "download",
    "export",
    "extract",
    "nary",
    "open",
    "review",
    "sql",
    "train",
]

if TYPE_CHECKING:
    from hyperred.api import Build, build, diff, download, export, extract, nary, open, review, sql, train
    from hyperred.errors import Error, NoFactsError
    from hyperred.rows import Rows
else:

    def __getattr__(name: str) -> object:
        """Import the API at its first use, so that `import hyperred` and `--help` wait for nothing."""
        if name not in __all__:
            raise AttributeError(f"module 'hyperred' has no attribute '{name}'")
        return getattr(import_module("hyperred.errors" if name.endswith("Error") else "hyperred.api"), name)

    def __dir__() -> list[str]:
        return __all__
