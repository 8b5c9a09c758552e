"""Gather the part of Wikipedia and Wikidata that some articles need, and lay it out as two dumps.

The steps follow `sql/index/`: a title leads to an item by its sitelink or else through redirects, and an article can
mention its subject, the items that it links to, and those that its subject's statements name.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import msgspec

from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.engine.manifest import Counts
from hyperred_build.mentions.names.fuzzy import may_match_fuzzily, roots_of
from hyperred_build.records.documents import KnownItem
from hyperred_build.records.rows import Edge, Item, LiteralEdge, Page, Statement
from hyperred_build.records.titles import without_disambiguator
from hyperred_build.wikimedia.live.api import ARTICLES, CATEGORIES, Article, Listing, is_title
from hyperred_build.wikimedia.live.wikis import ApiLookup, Wikis
from hyperred_build.wikimedia.wikidata.entities import decode_entity, entity_rows
from hyperred_build.wikimedia.wikipedia.pages import RawPage, page_row
from hyperred_build.wikimedia.wikipedia.wikitext.templates import Templates

_ENTITY_ID = re.compile(r"[QP][1-9]\d{0,9}")  # one malformed id would fail its whole request
_ITEM_IN_JSON = re.compile(rb'(?<="id":")Q\d+(?=")')


class _StoreKey(NamedTuple):
    """Where the store has an entity."""

    kind: str
    key: str


class WikiExcerpt:
    """The pages and entities that alignment needs. Entities stay in the store until they are written."""

    def __init__(self, wikis: Wikis, counts: Counts, *, plain_facts: bool = False) -> None:
        self.wikis = wikis
        self.plain_facts = plain_facts  # so that the relations of statements without a qualifier need names too
        self.counts = counts
        self.articles: dict[str, RawPage] = {}
        self.not_found: list[str] = []
        self.redirects: dict[str, str] = {}
        self.entities: dict[str, _StoreKey] = {}
        self._properties: set[str] = set()
        self._merged: dict[bytes, bytes] = {}  # ids that redirect

    def add_articles(self, titles: Sequence[str], categories: Sequence[str], depth: int, limit: int | None) -> None:
        """Take the titles and then the categories' members, up to the limit."""
        chosen = list(islice(self._candidates(titles, categories, depth), limit))
        self.counts.read["titles"] = len(chosen)
        bodies = dict(self.wikis.answers(self.wikis.articles, filter(is_title, chosen)))
        named = set(titles)
        for title in chosen:
            try:
                if not bodies.get(title):
                    self.not_found.append(title)
                    raise Skip("title not found")
                self._add_article(msgspec.json.decode(bodies[title], type=Article), was_named=title in named)
            except Skip as reason:
                self.counts.dropped[str(reason)] += 1

    def read(self, templates: Templates, *, is_whole: bool) -> tuple[dict[str, str], set[str]]:
        """Return each article's text, and the titles of the articles and of all that they link to."""
        texts: dict[str, str] = {}
        titles = set(self.articles)
        for raw in self.articles.values():
            with suppress(Skip):  # the stage that reads the dump counts it
                page = page_row(raw, "", Counts(), templates, is_whole=is_whole)
                if isinstance(page, Page):
                    texts[raw.title] = page.text
                    titles.update(link.title for link in page.links if is_title(link.title))
        return texts, titles

    def add_redirects(self, titles: set[str]) -> None:
        for title, body in self.wikis.answers(self.wikis.redirects, titles - self.articles.keys()):
            self.redirects.update(pairwise([title, *msgspec.json.decode(body, type=list[str])]))

    def add_entities(self, texts: dict[str, str], titles: set[str]) -> None:
        related = self._add_by_title(titles)
        self.add_redirects(titles - related.keys())
        self._add_by_title(set(self.redirects.values()) - titles)

        # Most items in a subject's statements go unmentioned. Names are small, so they come first and decide.
        complete = set(self.entities)
        names = self._add_by_id(self.wikis.names, set().union(*related.values()) - complete)
        mentioned: set[str] = set()
        for title, text in texts.items():
            items = [names[item_id] for item_id in related.get(title, ()) if item_id in names]
            mentioned.update(item.item_id for item in _may_be_named(items, text))
        self._add_by_id(self.wikis.items, mentioned - complete)
        self._add_by_id(self.wikis.names, self._properties)

    def wikipedia_dump(self) -> Iterator[bytes]:
        redirects = [RawPage(0, 0, title, "", target) for title, target in self.redirects.items()]
        yield b'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        for page in sorted([*self.articles.values(), *redirects], key=lambda page: page.title):
            redirect = f"<redirect title={quoteattr(page.redirect)} />" if page.redirect else ""
            yield (
                f"<page><title>{escape(page.title)}</title><ns>0</ns><id>{page.page_id}</id>{redirect}"
                f"<revision><id>{page.revision_id}</id><text>{escape(page.wikitext)}</text></revision></page>\n"
            ).encode()
        yield b"</mediawiki>\n"

    def wikidata_dump(self) -> Iterator[bytes]:
        """Yield an entity a line. A statement that names a merged item is made to name what it was merged into."""
        for _, stored in sorted(self.entities.items()):
            body = self.wikis.store.body(stored.kind, stored.key)
            yield _ITEM_IN_JSON.sub(lambda match: self._merged.get(match[0], match[0]), body) + b"\n"

    def _candidates(self, titles: Sequence[str], categories: Sequence[str], depth: int) -> Iterator[str]:
        seen = set(titles)
        yield from titles
        for category in categories:
            for title in category_articles(self.wikis, category, depth):
                if title not in seen:
                    seen.add(title)
                    yield title

    def _add_article(self, page: Article, *, was_named: bool) -> None:
        if page.namespace != ARTICLES:
            raise Skip("other namespace")
        if page.is_redirected and not was_named:  # its target, often a list or a parent topic, is not a member
            raise Skip("category member is a redirect")
        if page.is_disambiguation:
            raise Skip("disambiguation page")
        if page.title in self.articles:
            raise Skip("another title of the same article")
        self.articles[page.title] = RawPage(page.page_id, page.revision_id, page.title, page.wikitext)

    def _add_by_title(self, titles: Iterable[str]) -> dict[str, set[str]]:
        """Return the titles that have an item. An article's comes with the items that its statements name."""
        return {
            title: set(_named_items(rows)) if title in self.articles else set()
            for title, _, rows in self._add(self.wikis.items_by_title, titles)
        }

    def _add_by_id(self, lookup: ApiLookup, ids: Iterable[str]) -> dict[str, Item]:
        """Return the items by the id that was asked for."""
        items: dict[str, Item] = {}
        for asked, entity_id, rows in self._add(lookup, filter(_ENTITY_ID.fullmatch, ids)):
            items.update((asked, row) for row in rows if isinstance(row, Item))
            if asked != entity_id:
                self._merged[asked.encode()] = entity_id.encode()
        return items

    def _add(self, lookup: ApiLookup, keys: Iterable[str]) -> Iterator[tuple[str, str, Sequence[object]]]:
        """Add the entities that the keys lead to, and yield the key, the id and the rows of each."""
        for key, body in self.wikis.answers(lookup, keys):
            if not body:
                if lookup is not self.wikis.items_by_title:  # where a redirect may yet lead to an item
                    self.counts.dropped["entity not found"] += 1
                continue
            try:
                entity = decode_entity(body)
            except msgspec.DecodeError:
                self.counts.dropped["malformed entity"] += 1
                continue
            if lookup is not self.wikis.names or entity.id not in self.entities:
                self.entities[entity.id] = _StoreKey(lookup.kind, key)
            rows = list(entity_rows(entity, Counter()))
            for row in rows:
                if isinstance(row, Statement):
                    self._properties.update((row.relation_id, row.qualifier_id))
            if self.plain_facts:
                self._properties.update(row.relation_id for row in rows if isinstance(row, Edge | LiteralEdge))
            yield key, entity.id, rows


def category_articles(wikis: Wikis, category: str, depth: int) -> Iterator[str]:
    """Yield a category's articles, nearest first. Each subcategory is visited once, since categories form cycles."""
    queue, seen = deque([(category, 0)]), {category}
    has_articles = False
    while queue:
        title, level = queue.popleft()
        continuation: dict[str, str] | None = {}
        while continuation is not None:
            key = msgspec.json.encode({"cmtitle": title, **continuation}).decode()
            listing = msgspec.json.decode(dict(wikis.answers(wikis.listings, [key]))[key], type=Listing)
            for member in listing.members:
                if member.ns == ARTICLES:
                    has_articles = True
                    yield member.title
                elif member.ns == CATEGORIES and member.title not in seen:
                    seen.add(member.title)
                    if level < depth:
                        queue.append((member.title, level + 1))
            continuation = listing.continuation or None
    if not has_articles and len(seen) > 1:
        raise BuildError(f"{category} has only subcategories at --depth {depth}. Try --depth {depth + 1}.")
    if not has_articles:
        raise BuildError(f"{category} is empty or does not exist. Check its spelling, and its capitals too.")


def _named_items(rows: Iterable[object]) -> Iterator[str]:
    for row in rows:
        if isinstance(row, Edge):
            yield row.tail_id
        elif isinstance(row, Statement) and row.value_kind == "item":
            yield row.value


def _may_be_named(items: Iterable[Item], text: str) -> Iterator[Item]:
    """Yield the items that a text may name. It is enough that all of a name's words occur, or a distinctive one."""
    words, roots = _words(text), roots_of(text)
    for item in items:
        names = filter(None, [item.name, item.title and without_disambiguator(item.title), *item.aliases])
        is_whole = any(_words(name) <= words for name in names)
        if is_whole or may_match_fuzzily(KnownItem(item.item_id, item.title, item.name, item.aliases), roots):
            yield item


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.replace("İ", "I").lower()))
