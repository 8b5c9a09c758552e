"""Multiply a corpus under new titles and ids, as dumps in the real formats."""

import bz2
import gzip
import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

from hyperred_build.engine.manifest import Counts
from hyperred_build.records.vocabulary import INSTANCE_OF, SCHOLARLY_ARTICLE
from hyperred_build.wikimedia.dumps.cuts import segments
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA, find_dumps
from hyperred_build.wikimedia.wikipedia.pages import RawPage, read_pages

ARTICLES, ENTITIES = 7_000_000, 120_000_000
BYTES_AN_ARTICLE = 15_000
"""The full dumps: about 105 GB of XML, with the redirects and the other namespaces, for 7 million articles."""
BYTES_AN_ENTITY = 1_300
"""Wikidata's dump has 156 GB as gzip."""
SHARES = {"article": 0.08, "paper": 0.37, "other": 0.55}
"""Of its entities: those with an English article, scholarly papers without one, and the rest."""

_ID_STEP = 10**10
_HEADER = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n'
    "<siteinfo>\n<base>https://en.wikipedia.org/wiki/Main_Page</base>\n"
    '<namespaces>\n<namespace key="10">Template</namespace>\n</namespaces>\n</siteinfo>\n'
)
_gzip = partial(gzip.compress, compresslevel=6)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3})\.(?=\s)")


def load_pages(locations: Sequence[Path]) -> list[RawPage]:
    parts = [part for path in find_dumps(locations, WIKIPEDIA) for part in segments(path, WIKIPEDIA)]
    return [page for part in parts for page in read_pages(part, Counts())]


def load_entities(locations: Sequence[Path]) -> list[dict]:
    parts = [part for path in find_dumps(locations, WIKIDATA) for part in segments(path, WIKIDATA)]
    lines = (line.strip(b"[], \r") for part in parts for line, _ in part.records(b"\n"))
    return [json.loads(line) for line in lines if line]


def is_whole(page: RawPage) -> bool:
    return page.wikitext.count("\n==") >= 4


def page_copies(pages: Sequence[RawPage], copies: int, *, whole: bool = False) -> Iterator[RawPage]:
    """Yield the pages under new titles. Each copy's sentences differ, and its links lead to the originals: to hubs.

    With `whole`, the sections of whole articles fill the pages out to the real dump's bytes an article.
    """
    missing = BYTES_AN_ARTICLE - sum(len(page.wikitext) for page in pages) // len(pages)
    bodies = "".join(page.wikitext.partition("\n==")[2] for page in pages if whole and is_whole(page)).replace(
        "{{", "{ "
    )
    fillings = cycle([bodies[start : start + missing] for start in range(0, len(bodies), max(missing, 1))] or [""])
    for copy in range(copies):
        for page in pages:
            text = _SENTENCE_END.sub(f" x{copy}.", page.wikitext) if copy else page.wikitext
            text += f"\n== More ==\n{next(fillings)}" * whole
            yield page._replace(page_id=page.page_id + copy * _ID_STEP, title=_title(page.title, copy), wikitext=text)


def entity_copies(entities: Sequence[dict], copies: int) -> Iterator[bytes]:
    """Yield the entities, and copies of the items among them with the same statements under new ids and titles."""
    yield from (_line(entity) for entity in entities)
    items = [entity for entity in entities if entity["id"].startswith("Q")]
    parts = [(item, _line({key: item[key] for key in item.keys() - {"id", "sitelinks"}})) for item in items]
    for copy in range(1, copies):
        for item, rest in parts:
            item_id = f"Q{int(item['id'][1:]) + copy * _ID_STEP}"
            title = (item.get("sitelinks") or {}).get("enwiki", {}).get("title")
            own = _line({"id": item_id, "sitelinks": {"enwiki": {"title": _title(title, copy)}} if title else {}})
            yield own[:-1] + b"," + rest[1:].replace(f'"{item["id"]}$'.encode(), f'"{item_id}$'.encode())


def true_mix(real: Sequence[dict], number: int) -> Iterator[bytes]:
    """Yield real items under new ids, with the dump's shares of each kind and its compressed bytes an entity.

    Samples of Wikidata favour famous items, so the largest of those with an article are left out until the mean fits.
    """
    kinds: dict[str, list[bytes]] = {kind: [] for kind in SHARES}
    for item in real:
        if item["id"].startswith("Q"):
            kinds[_kind(item)].append(_line(item | {"id": "Q{id}"}))
    if not all(kinds.values()):
        raise SystemExit(f"The real entities need items of each kind: {', '.join(SHARES)}.")
    random = Random(0)

    def bytes_an_entity(lines: Sequence[bytes]) -> float:
        return len(_gzip(b"".join(random.sample(lines, len(lines))))) / len(lines)

    left = BYTES_AN_ENTITY - sum(SHARES[kind] * bytes_an_entity(kinds[kind]) for kind in ("paper", "other"))
    articles = kinds["article"]
    articles.sort(key=len)
    kept = bisect_left(
        range(1, len(articles)), left / SHARES["article"], key=lambda most: bytes_an_entity(articles[: most + 1 : 4])
    )
    del articles[kept + 1 :]
    for serial, kind in enumerate(random.choices(list(SHARES), SHARES.values(), k=number), start=9_000 * _ID_STEP):
        yield random.choice(kinds[kind]).replace(b"{id}", b"%d" % serial, 1)


def _kind(item: dict) -> str:
    if "enwiki" in (item.get("sitelinks") or ()):
        return "article"
    types = [statement["mainsnak"] for statement in (item.get("claims") or {}).get(INSTANCE_OF, [])]
    return "paper" if SCHOLARLY_ARTICLE[1:] in json.dumps(types) else "other"


def write_wikipedia(path: Path, pages: Iterable[RawPage]) -> Path:
    """Write a hundred pages to a stream, compressed as the file's suffix says."""
    xml = (
        f"<page>\n<title>{escape(page.title)}</title>\n<ns>0</ns>\n<id>{page.page_id}</id>\n<revision>\n"
        f"<id>{page.revision_id}</id>\n"
        f'<text xml:space="preserve">{escape(page.wikitext)}</text>\n</revision>\n</page>\n'.encode()
        for page in pages
    )
    return _write(path, _HEADER.encode(), xml, b"</mediawiki>\n", 100)


def write_wikidata(path: Path, lines: Iterable[bytes]) -> Path:
    return _write(path, b"[\n", (line + b",\n" for line in lines), b'{"id":"Q0"}\n]\n', 1_000)


def _write(path: Path, opening: bytes, records: Iterator[bytes], closing: bytes, per_stream: int) -> Path:
    compress = bz2.compress if path.suffix == ".bz2" else _gzip
    with path.open("wb") as file:
        file.write(compress(opening))
        while stream := b"".join(islice(records, per_stream)):
            file.write(compress(stream))
        file.write(compress(closing))
    return path


def _title(title: str, copy: int) -> str:
    return f"{title} ({copy})" if copy else title


def _line(entity: dict) -> bytes:
    return json.dumps(entity, separators=(",", ":")).encode()
