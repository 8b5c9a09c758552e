"""The one reader of documents, for a build, for extraction and for prediction.

To add a kind of document, write a module here whose `parse` turns a file's bytes into blocks, and list it in `KINDS`.
"""

from importlib import import_module
from typing import NamedTuple

from cubere.reading.blocks import Parsed
from cubere.reading.plain import parse_text
from cubere.reading.prose import Prose, prose_of


class Kind(NamedTuple):
    module: str  # imported when it is first needed, as its library may be slow to load
    endings: tuple[str, ...]
    max_megabytes: int  # of a file that a build reads
    libraries: tuple[str, ...]  # whose versions shape the prose

    @property
    def max_bytes(self) -> int:
        return self.max_megabytes * 1_000_000


KINDS = (
    Kind("plain", (".txt", ".text"), 4, ("pyspellchecker",)),
    Kind("markdown", (".md", ".markdown"), 4, ("markdown-it-py",)),
    Kind("html", (".html", ".htm", ".xhtml"), 50, ("w3lib",)),
    Kind("pdf", (".pdf",), 200, ("pypdfium2",)),
    Kind("docx", (".docx",), 200, ("mammoth",)),
)

BY_ENDING = {ending: kind for kind in KINDS for ending in kind.endings}
LIBRARIES = tuple(library for kind in KINDS for library in kind.libraries)


def read_document(content: bytes, ending: str) -> Prose:
    """Return the prose of a file with this ending.

    Raises UnicodeDecodeError if it should be text and is not, and Unreadable for any other fault of the file.
    """
    parsed: Parsed = import_module(f"{__name__}.{BY_ENDING[ending].module}").parse(content)
    return prose_of(parsed)


def read_text(text: str) -> Prose:
    """Return the prose of plain text."""
    return prose_of(parse_text(text))
