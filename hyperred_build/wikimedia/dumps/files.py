"""Find dump files, choose among them, and check that each is what it was given as."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from hyperred_build.engine.errors import BuildError
from hyperred_build.wikimedia.dumps.compression import CHUNK, decompress
from hyperred_build.wikimedia.dumps.editions import passed_over
from hyperred_build.wikimedia.language import language_of_dump, require_english

_OPENING_BYTES = 200_000
_EDITED = re.compile(rb'(?:<timestamp>|"modified": ?")(\d{4}-[\d:T-]{14})')


@dataclass(frozen=True)
class DumpFormat:
    name: str  # also the setting that lists such files
    description: str
    file_name: re.Pattern[str]
    opening: re.Pattern[bytes]
    largest_segment: int  # compressed bytes
    fetched_name: str  # of the file that a live build writes
    is_corpus: bool = False  # so that each segment is a part for all the later stages


WIKIPEDIA = DumpFormat(
    "wikipedia",
    "Wikipedia XML dump",
    re.compile(r"(?!.*multistream-index).*\.xml(-p\d+p\d+)?(\.bz2|\.gz)?", re.IGNORECASE),
    re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*<mediawiki", re.DOTALL),
    64_000_000,
    "wikipedia.xml",
    is_corpus=True,
)
WIKIDATA = DumpFormat(
    "wikidata",
    "Wikidata JSON dump",
    re.compile(r".*\.(json|jsonl|ndjson)(\.bz2|\.gz)?", re.IGNORECASE),
    re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{.*?"id" ?: ?"[QPL]\d+"', re.DOTALL),
    512_000_000,
    "wikidata.jsonl",
)
FORMATS = {kind.name: kind for kind in (WIKIPEDIA, WIKIDATA)}


def find_dumps(locations: Sequence[Path], expected: DumpFormat) -> list[Path]:
    """Return the files to read, of those named and those in each named folder, having checked how each opens."""
    chosen, _ = choose_dumps(locations, expected)
    return chosen


def choose_dumps(locations: Sequence[Path], expected: DumpFormat) -> tuple[list[Path], dict[Path, str]]:
    """Return the files to read, and those that are passed over with the reason for each."""
    if not locations:
        raise BuildError(f"No {expected.description} was given. Name one with --{expected.name}.")
    found = list(dict.fromkeys(path for location in locations for path in _dumps_at(location, expected)))
    unread = passed_over((path for path in found if path.is_file()), _last_edit)
    chosen = [path for path in found if path not in unread]
    if not chosen:
        raise BuildError(f"{found[0]} cannot be read as a {expected.description}: {unread[found[0]]}.")
    for path in chosen:
        _check_opening(path, expected)
    resolved = list(dict.fromkeys(path.resolve() for path in chosen))
    return resolved, {path: reason for path, reason in unread.items() if path.resolve() not in resolved}


def _dumps_at(location: Path, expected: DumpFormat) -> list[Path]:
    if not location.is_dir():
        return [location]
    named = [path for path in sorted(location.iterdir()) if expected.file_name.fullmatch(path.name)]
    dumps = [path for path in named if not path.name.startswith(".") and not _is_other_json(path)]
    if not dumps:
        raise BuildError(f"{location} holds no {expected.description}.")
    return dumps


def _opening(path: Path) -> bytes:
    try:
        with closing(decompress(path)) as chunks:
            opening = b""  # the first gzip member of Wikidata's dump is a lone bracket
            for chunk in chunks:
                opening += chunk
                if len(opening) >= _OPENING_BYTES:
                    break
            return opening[:CHUNK]
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None


def _last_edit(path: Path) -> str:
    """Return the time of the newest revision near a dump's start, where the most edited pages are, or nothing."""
    return max((edit[1].decode() for edit in _EDITED.finditer(_opening(path))), default="")


def _is_other_json(path: Path) -> bool:
    """Tell such files as dumpstatus.json, which lie beside dumps, from a broken dump, which must not be passed over."""
    opening = _opening(path)
    return opening.lstrip().startswith(b"{") and not WIKIDATA.opening.match(opening)


def _check_opening(path: Path, expected: DumpFormat) -> None:
    opening = _opening(path)
    start = expected.opening.match(opening)
    if start:
        if expected is WIKIPEDIA:
            header, _, _ = opening[start.end() :].partition(b"<page>")
            require_english(language_of_dump(header.decode("latin-1")), path)
        return
    other = WIKIDATA if expected is WIKIPEDIA else WIKIPEDIA
    if other.opening.match(opening):
        raise BuildError(f"{path} is a {other.description}, but was given as --{expected.name}. Are the two swapped?")
    if not opening.strip(b"[] \r\n"):
        raise BuildError(f"{path} is empty.")
    if opening.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BuildError(f"{path} is saved as UTF-16. Save it as UTF-8.")
    raise BuildError(
        f"{path} is not a {expected.description}: it begins with {opening[:40].decode(errors='replace')!r}."
    )
