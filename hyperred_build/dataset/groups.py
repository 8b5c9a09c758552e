"""Articles that share a sentence or a statement, in groups that go to one split so that neither is lost."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Member(NamedTuple):
    document_id: str
    leader: str  # the first id of its group
    split: str | None  # if something in the group has one already


@dataclass(eq=False)
class _Group:
    document_ids: list[str]  # of the articles that are yet to get a split
    split: str | None = None


def group_articles(shared: Iterable[tuple[Sequence[str], Mapping[str, int]]], largest: int) -> list[Member]:
    """Return the group of each article that shares something. Groups are joined in order, up to `largest` articles.

    Each element of `shared` is the new articles that have one sentence or statement, and how often that is already in
    each split. The bound keeps a hub, or a chain of articles, from drawing a large part of the dataset into one split.
    """
    groups: dict[str, _Group] = {}
    for document_ids, uses_by_split in shared:
        for document_id in document_ids:
            groups.setdefault(document_id, _Group([document_id]))
        first, *others = dict.fromkeys(groups[document_id] for document_id in document_ids)
        if uses_by_split and not first.split:
            first.split = max(sorted(uses_by_split), key=lambda split: uses_by_split[split])
        for other in others:
            are_in_different_splits = first.split and other.split and first.split != other.split
            if are_in_different_splits or len(first.document_ids) + len(other.document_ids) > largest:
                continue
            first.document_ids += other.document_ids
            first.split = first.split or other.split
            for document_id in other.document_ids:
                groups[document_id] = first
    return [Member(document_id, min(group.document_ids), group.split) for document_id, group in groups.items()]
