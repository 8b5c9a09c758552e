"""The calls that a live build makes to MediaWiki's action API and to Wikidata's `wbgetentities`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote_plus

import msgspec
from msgspec import Struct, field

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.retries import Failure
from hyperred_build.engine.store import Answer
from hyperred_build.wikimedia.language import require_english
from hyperred_build.wikimedia.web import LEAST_WAIT, Busy, Client

BATCH = 50
ARTICLES, CATEGORIES = 0, 14  # namespaces

NAMES = "info|labels|aliases|descriptions|sitelinks"
EVERYTHING = f"{NAMES}|claims"
REVISION = "info|sitelinks"

PAGE_REVISION = {"rvprop": "ids"}
WHOLE_PAGE = {"rvprop": "ids|content", "rvslots": "main"}
INTRODUCTION = WHOLE_PAGE | {"rvsection": "0"}

_MAXLAG = 5  # seconds
_LONGEST_BATCH = 6_000  # characters in a URL, of the 8,192 that the servers take
_NOT_IN_A_TITLE = re.compile(r"[][{}<>|\x00-\x1f\x7f]")


class CategoryMember(Struct):
    ns: int
    title: str


class Listing(Struct):
    """Up to 500 members of a category, and the parameters that ask for the next ones."""

    members: list[CategoryMember]
    continuation: dict[str, Any]


class Article(Struct):
    """A page, with the wikitext of its introduction or of all of it."""

    page_id: int
    revision_id: int
    namespace: int
    title: str
    wikitext: str
    is_disambiguation: bool  # the template that says so stands at the foot of the page, which may not be fetched
    is_redirected: bool


class _Slot(Struct):
    content: str = ""


class _Revision(Struct):
    revid: int
    slots: dict[str, _Slot] = {}


class _ApiPage(Struct):
    title: str = ""
    ns: int = ARTICLES
    pageid: int = 0
    revisions: list[_Revision] = []
    pageprops: dict[str, Any] = {}


class _Move(Struct):
    source: str = field(name="from")
    to: str
    tointerwiki: str = ""


class _Site(Struct):
    lang: str | None = None


class _Query(Struct):
    general: _Site = field(default_factory=_Site)
    pages: list[_ApiPage] = []
    normalized: list[_Move] = []
    redirects: list[_Move] = []
    categorymembers: list[CategoryMember] = []


class _Error(Struct):
    code: str
    info: str = ""
    type: str = ""


class _ApiReply(Struct):
    error: _Error | None = None
    query: _Query | None = None
    entities: dict[str, dict[str, Any]] | None = None
    continuation: dict[str, Any] = field(name="continue", default_factory=dict)


@dataclass(frozen=True)
class Api:
    """One wiki. Each method takes a batch of keys, and answers every one: with an empty body if there is nothing."""

    client: Client
    address: str

    def listings(self, keys: Sequence[str]) -> dict[str, Answer]:
        """List categories. A key is the JSON of the parameters that name a category and a place in it."""
        answers = {}
        for key in keys:
            query, continuation = self._query(
                list="categorymembers", cmtype="page|subcat", cmlimit="500", **msgspec.json.decode(key)
            )
            answers[key] = Answer(0, msgspec.json.encode(Listing(query.categorymembers, continuation)))
        return answers

    def articles(self, titles: Sequence[str], *, asking: Mapping[str, str]) -> dict[str, Answer]:
        pages, trails = self._pages(titles, prop="revisions|pageprops", ppprop="disambiguation", **asking)
        answers = dict.fromkeys(titles, Answer())
        for title, trail in trails.items():
            page = pages.get(trail[-1])
            if page and page.revisions:
                revision = page.revisions[0]
                article = Article(
                    page_id=page.pageid,
                    revision_id=revision.revid,
                    namespace=page.ns,
                    title=page.title,
                    wikitext=revision.slots.get("main", _Slot()).content,
                    is_disambiguation="disambiguation" in page.pageprops,
                    is_redirected=len(trail) > 1,
                )
                answers[title] = Answer(revision.revid, msgspec.json.encode(article))
        return answers

    def redirects(self, titles: Sequence[str]) -> dict[str, Answer]:
        """Answer each title with the list of those that it leads to, one after another."""
        _, trails = self._pages(titles)
        return {
            title: Answer(0, msgspec.json.encode([step for step in trail if step != title]))
            for title, trail in trails.items()
        }

    def entities(self, keys: Sequence[str], *, props: str, by_title: bool = False) -> dict[str, Answer]:
        """Get entities by id, or by the title of their English article.

        This call has no continuation: entities that would make the reply too large are left out, and asked for again.
        """
        listed = "|".join(keys)
        wanted = {"sites": "enwiki", "titles": listed} if by_title else {"ids": listed}
        reply = self._call(action="wbgetentities", props=props, languages="en|mul", sitefilter="enwiki", **wanted)
        if reply.entities is None:
            raise BuildError(f"{self.address} answered without entities. Is it Wikidata's api.php?")
        answers = {}
        for entity_id, entity in reply.entities.items():
            if "missing" in entity:
                key = entity.get("title", entity_id) if by_title else entity_id
                answers[key] = Answer()
            else:
                sitelinks = entity.get("sitelinks") or {}
                key = sitelinks.get("enwiki", {}).get("title") if by_title else entity_id
                answers[key] = Answer(entity.get("lastrevid", 0), msgspec.json.encode(_trimmed(entity)))
        left_out = [key for key in keys if key not in answers]
        if 0 < len(left_out) < len(keys):
            answers |= self.entities(left_out, props=props, by_title=by_title)
        return {key: answers.get(key, Answer()) for key in keys}

    def _pages(self, titles: Sequence[str], **parameters: str) -> tuple[dict[str, _ApiPage], dict[str, list[str]]]:
        """Return the pages by title, and for each title asked, its normal form followed by its redirects' targets."""
        pages: dict[str, _ApiPage] = {}
        normal: dict[str, str] = {}
        targets: dict[str, str] = {}
        continuation: dict[str, Any] = {}
        while True:
            query, continuation = self._query(titles="|".join(titles), redirects="1", **parameters, **continuation)
            normal |= {move.source: move.to for move in query.normalized}
            targets |= {move.source: move.to for move in query.redirects if not move.tointerwiki}
            for page in query.pages:  # each reply lists every page, with some of its parts
                whole = pages.setdefault(page.title, page)
                whole.revisions = whole.revisions or page.revisions
                whole.pageprops = whole.pageprops or page.pageprops
            if not continuation:
                return pages, {title: _trail(normal.get(title, title), targets) for title in titles}

    def _query(self, **parameters: Any) -> tuple[_Query, dict[str, Any]]:
        reply = self._call(action="query", meta="siteinfo", **parameters)  # the language, for no further request
        if reply.query is None:
            raise BuildError(f"{self.address} answered without pages. Is it Wikipedia's api.php?")
        require_english(reply.query.general.lang, f"The wiki at {self.address}")
        if reply.continuation and reply.continuation.items() <= parameters.items():
            raise BuildError(f"{self.address} repeats itself rather than continue a long reply.")
        return reply.query, reply.continuation

    def _call(self, **parameters: Any) -> _ApiReply:
        return self.client.retrying(self.address, lambda: self._attempt(parameters, maxlag=_MAXLAG))

    def _attempt(self, parameters: dict[str, Any], maxlag: int | None) -> _ApiReply:
        common = {"format": "json", "formatversion": "2", "maxlag": maxlag}
        response = self.client.send(self.address, params=parameters | common)
        if not response.ok:
            raise BuildError(f"{self.address} is not found (HTTP 404). The address of an API ends in api.php.")
        try:
            reply = msgspec.json.decode(response.content, type=_ApiReply)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Failure(f"its reply is not the API's JSON, but begins {response.text[:40]!r}") from None
        if reply.error is None:
            return reply
        if maxlag and (reply.error.code, reply.error.type) == ("maxlag", "wikibase-queryservice"):
            # That lag lasts for hours and is meant to slow down edits. Reading entities does not add to it.
            return self._attempt(parameters, maxlag=None)
        reason = f"{reply.error.code}: {reply.error.info}"
        if reply.error.code in ("maxlag", "ratelimited"):
            raise Busy(reason, response, at_least=LEAST_WAIT)
        if reply.error.code.startswith("internal_api_error"):
            raise Failure(reason)
        raise BuildError(f"{self.address} answered with the error {reason}")


def is_title(title: str) -> bool:
    """Tell whether a page could have this title. One that no page can have might spoil its batch."""
    return 0 < len(title.encode()) <= 255 and not _NOT_IN_A_TITLE.search(title)


def batches(keys: Iterable[str]) -> Iterator[list[str]]:
    """Group keys so that each group fits one request."""
    batch: list[str] = []
    length = 0
    for key in keys:
        escaped = len(quote_plus(f"{key}|"))
        if len(batch) == BATCH or length + escaped > _LONGEST_BATCH:
            yield batch
            batch, length = [], 0
        batch.append(key)
        length += escaped
    if batch:
        yield batch


def _trail(title: str, targets: dict[str, str]) -> list[str]:
    """Return a title and those that it redirects to, one after another, until they end or repeat."""
    trail = [title]
    target = targets.get(title)
    while target and target not in trail:
        trail.append(target)
        target = targets.get(target)
    return trail


def _trimmed(entity: dict[str, Any]) -> dict[str, Any]:
    """Leave out references and bare identifiers, which are most of an entity and which nothing reads."""
    claims = {}
    for property_id, statements in (entity.get("claims") or {}).items():
        kept = [
            {name: part for name, part in statement.items() if name != "references"}
            for statement in statements
            if "qualifiers" in statement or statement.get("mainsnak", {}).get("datatype") != "external-id"
        ]
        if kept:
            claims[property_id] = kept
    return entity | {"claims": claims}
