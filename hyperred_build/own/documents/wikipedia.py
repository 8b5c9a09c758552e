"""Hugging Face's Parquet copies of English Wikipedia, such as wikimedia/wikipedia.

Their text has a paragraph a line, and no markup: only its look tells a heading, a list's item or a category.
"""

import re
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from cubere.reading.blocks import Block, Parsed, Unreadable
from cubere.reading.prose import Prose, prose_of
from cubere.reading.traced import Traced
from hyperred_build.records.titles import is_an_appendix

_COLUMNS = {"id", "url", "title", "text"}
_ADDRESS = re.compile(r"https?://(?:en|simple)\.wikipedia\.org/wiki/")
_FULL_STOP = re.compile(r"""[.!?:]["”'’)\]]{0,3}$""")
_EMPTY_BRACKETS = re.compile(r" \([ ,;]*\)|(?<=\()[ ,;]+")  # where a template stood
_LONGEST_HEADING = 12  # words


def is_a_copy_of_wikipedia(path: Path) -> bool:
    """Return whether a file has just the columns of such a copy, and starts with an article's address."""
    if path.suffix.lower() != ".parquet":
        return False
    try:
        with path.open("rb") as source, pq.ParquetFile(source) as file:
            if set(file.schema_arrow.names) != _COLUMNS or not file.metadata.num_rows:
                return False
            (first,) = next(file.iter_batches(1, columns=["url"])).to_pylist()
    except (OSError, pa.ArrowException):  # which reading its rows explains
        return False
    return bool(_ADDRESS.match(str(first["url"])))


def read_article(title: str, text: str, dropped: Counter[str], *, is_whole: bool) -> Prose:
    """Return the introduction or all the prose, as from a dump: without lists, appendices and categories."""
    if title.endswith("(disambiguation)") or text.partition("\n")[0].rstrip().endswith("refer to:"):
        raise Unreadable("disambiguation page")
    blocks: list[Block] = []
    heading: Block | None = None  # which awaits its first paragraph, since categories look like headings
    is_after_a_gap = is_in_an_appendix = False
    for line in Traced.of(text).lines():
        words = line.text.strip()
        is_an_item = line.text[0] == " " and bool(blocks)
        is_prose = bool(_FULL_STOP.search(words)) or len(words.split()) > _LONGEST_HEADING
        if words and not is_prose and not is_an_item and is_after_a_gap:
            if not is_whole:
                break
            heading, is_in_an_appendix = Block(line, level=2), is_in_an_appendix or is_an_appendix(words)
        elif is_prose and not is_an_item and not is_in_an_appendix:
            blocks += filter(None, (heading, Block(line.sub(_EMPTY_BRACKETS, ""))))
            heading = None
        elif words:
            dropped["section: list item, category or appendix"] += 1
        is_after_a_gap = not words
    return prose_of(Parsed(blocks, {}, text))
