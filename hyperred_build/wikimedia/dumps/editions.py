"""Choose among dumps of one wiki, by their names: of two dates the newer, and of two copies one.

Read together, two dates would give a statement and its later correction as two facts. A file without a date in its
name is always read.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

_LATEST = "latest"
_DATED = re.compile(r"(?P<wiki>.*?)[-_.]?(?<![^-_.])(?P<day>20\d\d-?[01]\d-?[0-3]\d|latest)(?P<rest>[-_.].*)")
_ENDING = re.compile(r"\.(xml|jsonl?|ndjson|gz|bz2)\b")
_WHOLE_WIKI = re.compile(r"(?P<layout>|-all|-pages-articles(-multistream)?|-pages-meta-current)(?P<part>[-_.part\d]*)")
_OF_NO_USE = re.compile(r"-(lexemes|mediainfo|abstract|stub-|pages-logging)")
_FASTEST_FIRST = {".gz": 1, ".bz2": 2}


class _DumpFile(NamedTuple):
    path: Path
    series: tuple[str, str]  # the wiki, and what is held of it if that is not all
    day: str  # as 20260601, or "latest"
    layout: str
    part: str  # empty unless the dump is in numbered parts


def passed_over(paths: Iterable[Path], last_edit: Callable[[Path], str]) -> dict[Path, str]:
    """Return the files to leave unread, each with the reason. `last_edit` looks into a file, to date a `latest`."""
    reasons: dict[Path, str] = {}
    by_series: dict[tuple[str, str], list[_DumpFile]] = {}
    for path in paths:
        file = _parse(path)
        if file is None:
            continue
        _, contents = file.series
        if _OF_NO_USE.match(contents):
            reasons[file.path] = "a build has no use for that kind of dump"
        else:
            by_series.setdefault(file.series, []).append(file)
    for files in by_series.values():
        day = _newest_day(files, last_edit)
        newest = [file for file in files if file.day == day]
        kept = list(_one_copy(newest))
        name = kept[0].path.name
        if len(kept) > 1:
            name += " and its other parts"
        reasons |= {file.path: f"older than {name}" for file in files if file.day != day}
        reasons |= {file.path: f"the same dump as {name}" for file in newest if file not in kept}
    return reasons


def _parse(path: Path) -> _DumpFile | None:
    dated = _DATED.fullmatch(path.name.lower())
    if not dated:
        return None
    wiki = dated["wiki"] or "wikidata"
    day = dated["day"].replace("-", "")
    rest = _ENDING.sub("", dated["rest"])
    whole = _WHOLE_WIKI.fullmatch(rest)
    if whole and (not whole["part"] or re.search(r"\d", whole["part"])):
        return _DumpFile(path, (wiki, ""), day, whole["layout"], whole["part"])
    return _DumpFile(path, (wiki, re.sub(r"\d", "", rest)), day, "", rest)


def _newest_day(files: Sequence[_DumpFile], last_edit: Callable[[Path], str]) -> str:
    """Return the newest of the files' days, which may be "latest".

    A `latest` may have lain there for a year. The edits in it tell, and failing those the day it was written.
    """
    day = max((file.day for file in files if file.day != _LATEST), default=_LATEST)
    latest = [file.path for file in files if file.day == _LATEST]
    dated = [file.path for file in files if file.day == day]
    if not latest or day == _LATEST:
        return day
    edit_in_latest, edit_in_dated = max(map(last_edit, latest)), max(map(last_edit, dated))
    if edit_in_latest and edit_in_dated and edit_in_latest != edit_in_dated:
        return _LATEST if edit_in_latest > edit_in_dated else day
    written = date.fromtimestamp(min(path.stat().st_mtime for path in latest))
    return _LATEST if f"{written:%Y%m%d}" >= day else day


def _one_copy(files: Sequence[_DumpFile]) -> Iterator[_DumpFile]:
    """Yield a joined file, which is surely whole, or else each part of the layout that has the most bytes at hand."""
    files = sorted(files, key=lambda file: (_FASTEST_FIRST.get(file.path.suffix, 0), "multistream" not in file.layout))
    joined = [file for file in files if not file.part]
    if joined:
        yield joined[0]
        return
    layouts: dict[str, dict[str, _DumpFile]] = {}
    for file in files:
        layouts.setdefault(file.layout, {}).setdefault(file.part, file)
    yield from max((parts.values() for parts in layouts.values()), key=_total_size)


def _total_size(files: Iterable[_DumpFile]) -> int:
    return sum(file.path.stat().st_size for file in files)
