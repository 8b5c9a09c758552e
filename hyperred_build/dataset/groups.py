"""Articles that share a sentence or a statement, in groups that can be dealt to one split so that neither is lost."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Member(NamedTuple):
    document_id: str
    leader: str  # the first id of its group
    split: str | None  # if something in the group has one already


@dataclass(eq=False)
class _Group:
    document_ids: list[str]  # of the articles that are yet to be dealt
    split: str | None = None


def group_articles(ties: Iterable[tuple[Sequence[str], Mapping[str, int]]], largest: int) -> list[Member]:
    """Join the articles of each tie, in the order given, for as long as a group has at most `largest`.

    A tie is the new articles that share one thing, and how often that thing is already in each split. The bound keeps
    a hub, or a chain of small ties, from drawing a large part of the dataset into one split.
    """
    groups: dict[str, _Group] = {}
    for document_ids, splits in ties:
        first, *others = dict.fromkeys(
            groups.setdefault(document_id, _Group([document_id])) for document_id in document_ids
        )
        if splits and not first.split:
            first.split = max(sorted(splits), key=splits.__getitem__)
        for other in others:
            agree = not (first.split and other.split) or first.split == other.split
            if agree and len(first.document_ids) + len(other.document_ids) <= largest:
                first.document_ids += other.document_ids
                first.split = first.split or other.split
                groups |= dict.fromkeys(other.document_ids, first)
    return [Member(document_id, min(group.document_ids), group.split) for document_id, group in groups.items()]
