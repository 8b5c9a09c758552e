"""What a user should know of how a graph was read, such as the cells that may be mistakes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hyperred_build.english.equivalents import USUAL_NAMES
from hyperred_build.own.graph.register import Register
from hyperred_build.own.records import TableRow
from hyperred_build.records.rows import Equivalent, Property

TABLE = "graph_notices"

ERROR = "a spreadsheet's errors, left out"
INCOMPLETE = "rows that lack a head, a relation or a tail, left out"
MISFIT = "cells of a type that their column cannot hold, left out"
MINORITY = "cells of another type than most of their column, read as they are"
UNLISTED = "names that --entities lacks, read as new entities"

_SHOWN = 5
_MOST_COMPARED = 1_000  # unlisted names, the commonest first


class Notice(NamedTuple):
    reason: str
    cell: str
    label: str  # the relation or the qualifier, where the reason lies in the column
    cells: int
    first_place: str
    nearest: str | None  # among the listed ids, names and aliases


class Notices:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._places: dict[tuple[str, str, str], str] = {}

    def add(self, reason: str, cell: str, record: TableRow, label: str = "") -> None:
        self._counts[reason, cell, label] += 1
        self._places.setdefault((reason, cell, label), f"{record.path.name}, {record.within_the_file}")

    def rows(self, register: Register) -> list[Notice]:
        """Return them by reason, with likely misspellings first and then the commonest."""
        counted = self._counts.most_common()
        unlisted = [cell for (reason, cell, _), _ in counted if reason == UNLISTED]
        nearest = register.nearest(unlisted[:_MOST_COMPARED]) if unlisted else {}
        notices = []
        for (reason, cell, label), count in counted:
            guess = nearest.get(cell) if reason == UNLISTED else None
            notices.append(Notice(reason, cell, label, count, self._places[reason, cell, label], guess))
        return sorted(notices, key=lambda notice: (notice.reason, notice.nearest is None))


def described(notices: Iterable[Notice], table: Path) -> Iterator[str]:
    """Yield a message for each reason, which names its first few cells."""
    for reason, group in groupby(notices, lambda notice: notice.reason):
        found = list(group)
        lines = [f"The graph has {reason}:", *map(_line, found[:_SHOWN])]
        if len(found) > _SHOWN:
            lines.append(f"  and {len(found) - _SHOWN:,} more, which are in {table}")
        yield "\n".join(lines)


def meanings(properties: Iterable[Property], equivalents: Iterable[Equivalent]) -> str:
    """Return a message that says which properties were taken for Wikidata's of another name, if any was."""
    wikidata_ids = dict(equivalents)
    lines = []
    for own in properties:
        wikidata_id = wikidata_ids.get(own.property_id)
        if wikidata_id and wikidata_id != own.property_id and own.name != USUAL_NAMES[wikidata_id][0]:
            lines.append(f"  {own.name!r} as {USUAL_NAMES[wikidata_id][0]!r} ({wikidata_id})")
    heading = "These properties are read as Wikidata's. Rename any that means something else:"
    return "\n".join([heading, *lines]) if lines else ""


def _line(notice: Notice) -> str:
    label = f" under {notice.label!r}" if notice.label else ""
    more = f", and {notice.cells - 1:,} more" if notice.cells > 1 else ""
    guess = f". Is it {notice.nearest!r}?" if notice.nearest else ""
    return f"  {notice.cell[:80]!r}{label} ({notice.first_place}{more}){guess}"
