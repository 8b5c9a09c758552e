"""Pages of a MediaWiki XML dump, and the article or redirect that each one is."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.engine.manifest import Counts
from hyperred_build.records.rows import Page, Redirect
from hyperred_build.records.titles import article_url, normalise_title
from hyperred_build.wikimedia.dumps.segment import Segment, is_oversize
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from hyperred_build.wikimedia.wikipedia.wikitext.sections import extract_article
from hyperred_build.wikimedia.wikipedia.wikitext.templates import Templates

_REDIRECT = re.compile(r"\s*+#redirect\s*+:?\s*+\[\[([^]|]*)", re.IGNORECASE)
_DISAMBIGUATION = re.compile(
    r"\{\{\s*+(?:[\w -]{1,30} )?"
    r"(?:disambiguation(?: cleanup)?|disambig|disamb|dab|hndis|geodis|numberdis|mathdab)\s*[|}]"
    r"(?<!title disambiguation.)(?<!unnecessary disambiguation.)(?<!italic dab.)(?<!italic disambiguation.)",
    re.IGNORECASE,
)


class RawPage(NamedTuple):
    page_id: int
    revision_id: int
    title: str
    wikitext: str
    redirect: str | None = None


def read_pages(segment: Segment, counts: Counts) -> Iterator[RawPage]:
    """Yield the pages of the article namespace.

    Each page is parsed alone. So one that is malformed costs no other, the schema's XML namespace is never seen,
    and neither is a document type, whose entities could expand without bound.
    """
    for record, is_last in segment.records(b"</page>"):
        if is_last:
            if b"</mediawiki>" not in record:
                raise BuildError(f"{segment.path} is truncated: it ends before </mediawiki>. Download it again.")
            continue
        unclosed = max(record.count(b"<page>") - 1, 0)
        counts.read["pages"] += 1 + unclosed
        if unclosed:
            counts.dropped["malformed page: XML"] += unclosed
        try:
            if is_oversize(record):
                raise Skip("over limit: page size")
            yield _parse(record[record.rfind(b"<page>") :] + b"</page>")
        except Skip as reason:
            counts.dropped[str(reason)] += 1


def _parse(xml: bytes) -> RawPage:
    namespace = re.search(rb"<ns>(-?\d+)</ns>", xml[:2_000])
    if namespace and namespace[1] != b"0":
        raise Skip("other namespace")
    try:
        page = ElementTree.fromstring(xml)
        revision = max(page.findall("revision"), key=lambda revision: int(revision.findtext("id", "0")))
        redirect = page.find("redirect")
        return RawPage(
            page_id=int(page.findtext("id", "")),
            revision_id=int(revision.findtext("id", "0")),
            title=page.findtext("title", ""),
            wikitext=revision.findtext("text", ""),
            redirect=None if redirect is None else redirect.get("title"),
        )
    except (ElementTree.ParseError, ValueError):
        raise Skip("malformed page: XML") from None


def redirect_target(page: RawPage) -> str | None:
    written = _REDIRECT.match(page.wikitext)
    return page.redirect or (written[1] if written else None)


def page_row(
    page: RawPage,
    origin: str,
    counts: Counts,
    templates: Templates,
    *,
    is_whole: bool = False,
    has_address: bool = True,
) -> Page | Redirect:
    """Return the page as a row. Raises Skip if it is neither an article nor a redirect."""
    title = normalise_title(page.title)
    if not title or not 0 <= max(page.page_id, page.revision_id) < 2**63:
        raise Skip("malformed page: title or id")
    target = redirect_target(page)
    if target:
        return Redirect(title, normalise_title(target))
    if title.endswith("(disambiguation)") or _DISAMBIGUATION.search(page.wikitext):
        raise Skip("disambiguation page")
    if is_whole:
        prose = extract_article(page.wikitext, templates, counts.dropped)
    else:
        prose = extract_lead(page.wikitext, templates)
    if not prose.text:
        raise Skip("no prose" if is_whole else "no introduction")
    counts.unknown_templates.update(prose.unknown_templates)
    return Page(
        document_id=title,
        page_id=page.page_id,
        revision_id=page.revision_id,
        title=title,
        url=article_url(title) if has_address else None,
        subject=title,
        text=prose.text,
        sections=prose.sections,
        links=prose.links,
        bold=prose.bold,
        holes=prose.unrendered,
        origin=origin,
    )
