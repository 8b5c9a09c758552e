"""Wikipedia and Wikidata behind a store: a lookup goes to the network only if the store cannot answer it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from cubere.console import console, every
from hyperred_build.engine.store import Answer, AnswerStore
from hyperred_build.wikimedia.live.api import (
    EVERYTHING,
    INTRODUCTION,
    NAMES,
    PAGE_REVISION,
    REVISION,
    WHOLE_PAGE,
    Api,
    batches,
)
from hyperred_build.wikimedia.web import concurrently

Ask = Callable[[Sequence[str]], dict[str, Answer]]

_LOG_INTERVAL = 20


class ApiLookup(NamedTuple):
    kind: str  # its name in the store, and in the progress shown
    ask: Ask
    ask_revisions: Ask | None = None  # a cheaper call, which tells whether an answer still holds


class Wikis:
    def __init__(
        self, wikipedia: Api, wikidata: Api, store: AnswerStore, *, refresh: bool, whole_articles: bool
    ) -> None:
        by_id, by_title = wikidata.entities, partial(wikidata.entities, by_title=True)
        self.listings = ApiLookup("category listings", wikipedia.listings)
        kind, text = ("whole articles", WHOLE_PAGE) if whole_articles else ("introductions", INTRODUCTION)
        self.articles = ApiLookup(
            kind, partial(wikipedia.articles, asking=text), partial(wikipedia.articles, asking=PAGE_REVISION)
        )
        self.redirects = ApiLookup("redirects", wikipedia.redirects)
        self.items_by_title = ApiLookup(
            "items by title", partial(by_title, props=EVERYTHING), partial(by_title, props=REVISION)
        )
        self.items = ApiLookup("items by id", partial(by_id, props=EVERYTHING), partial(by_id, props=REVISION))
        self.names = ApiLookup("names", partial(by_id, props=NAMES), partial(by_id, props=REVISION))
        self.store = store
        self._refresh = refresh
        self._current: set[tuple[str, str]] = set()  # what this run has fetched or checked

    def answers(self, lookup: ApiLookup, keys: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each distinct key, in order, with its answer's body."""
        ordered = sorted(set(keys))
        unchecked = [key for key in ordered if (lookup.kind, key) not in self._current]
        stored = {key: self.store.revision_id(lookup.kind, key) for key in unchecked}
        wanted = [key for key, revision_id in stored.items() if revision_id is None]
        if self._refresh:
            wanted += _changed(lookup, {key: old for key, old in stored.items() if old is not None})
            self._current.update((lookup.kind, key) for key in unchecked)
        for batch in _in_batches(lookup.ask, wanted, lookup.kind):
            self.store.save(lookup.kind, batch)
        return ((key, self.store.body(lookup.kind, key)) for key in ordered)


def _changed(lookup: ApiLookup, stored: dict[str, int]) -> list[str]:
    """Return the keys with a new revision, or all of them if only asking again can tell."""
    if lookup.ask_revisions is None:
        return list(stored)
    checked = _in_batches(lookup.ask_revisions, list(stored), f"{lookup.kind}, checked for changes")
    return sorted(key for batch in checked for key, answer in batch.items() if answer.revision_id != stored[key])


def _in_batches(ask: Ask, keys: Sequence[str], what: str) -> Iterator[dict[str, Answer]]:
    if not keys:
        return
    done, is_due = 0, every(_LOG_INTERVAL)
    for answers in concurrently(ask, batches(keys)):
        yield answers
        done += len(answers)
        is_last_of_several = done == len(keys) and done > 1
        if is_last_of_several or is_due():
            console.print(f"{'':<22}{done:,} of {len(keys):,} {what}")
