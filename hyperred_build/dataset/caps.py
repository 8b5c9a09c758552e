"""Which sentences stay when each label may have only so many facts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class KeptLine(NamedTuple):
    line: str


def lines_within(
    allowances: Mapping[tuple[str, str], int], lines: Iterable[tuple[str, str, Mapping[str, int]]]
) -> Iterator[KeptLine]:
    """Yield the lines that fit the allowances, which are by split and label. A line has a number of facts by label.

    A label's first line in a split stays even if it does not fit, so that no cap takes a label out of a split.
    Train's lines come last, and make up for what dev and test took beyond their allowances.
    """
    room, seen = Counter(allowances), set[tuple[str, str]]()
    for line, split, labels in lines:
        fits = all(count <= room[split, label] for label, count in labels.items())
        if fits or any((split, label) not in seen for label in labels):
            for label, count in labels.items():
                taken = min(count, room[split, label])
                room[split, label] -= taken
                room["train", label] -= count - taken
                seen.add((split, label))
            yield KeptLine(line)
