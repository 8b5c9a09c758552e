"""A whole article as a reader sees it: the introduction, then the prose of each section."""

import re
from collections import Counter
from collections.abc import Iterator

from cubere.text import sentence_spans
from hyperred_build.engine.errors import Skip
from hyperred_build.records.rows import Section
from hyperred_build.records.titles import is_an_appendix
from hyperred_build.wikimedia.wikipedia.wikitext import marks
from hyperred_build.wikimedia.wikipedia.wikitext.lead import RenderedText, render
from hyperred_build.wikimedia.wikipedia.wikitext.prune import split_sections
from hyperred_build.wikimedia.wikipedia.wikitext.templates import Templates
from hyperred_build.wikimedia.wikipedia.wikitext.tidy import paragraphs

MAX_SECTIONS = 500
MAX_PAGE_LENGTH = 2_100_000
"""Characters of wikitext within which a section must end. Wikipedia saves no longer page."""

MAX_ARTICLE_LENGTH = 500_000
"""Characters of text after which no further section is read."""

_LIST_ITEM = re.compile(rf"^[ \t{marks.SEAM}]*+[*#:;].*", re.MULTILINE)
_HTML_LIST_ITEM = re.compile(r"<(?:li|d[dt])(?=[\s>])[^<>]*>\s*", re.IGNORECASE)
_FULL_STOP = re.compile(r"""[.!?]["”'’)\]]{0,3}$""")


def extract_article(page: str, templates: Templates, dropped: Counter[str]) -> RenderedText:
    """Render a page's introduction and sections. One that cannot be read is counted, and costs no other."""
    article = RenderedText()
    appendix_level = 0  # of the appendix that is being passed over, with its subsections
    length = 0
    for number, (level, written, source) in enumerate(split_sections(page)):
        length += len(written) + len(source)
        try:
            if not level:
                article = render(source, templates)
                continue
            if number > MAX_SECTIONS or length > MAX_PAGE_LENGTH or len(article.text) > MAX_ARTICLE_LENGTH:
                dropped["section: over limit: article length, with all after it"] += 1
                break
            heading = " ".join(render(written, templates).text.split())
            if not appendix_level or level <= appendix_level:
                appendix_level = level if is_an_appendix(heading) else 0
            if appendix_level:
                raise Skip("references, links or other appendix")
            wikitext = _HTML_LIST_ITEM.sub("\n* ", source)
            section = render(wikitext, templates, lambda rendered: _running_text(rendered, dropped))
            if not section.text:
                raise Skip("no prose")
            _append(article, heading, section)
        except Skip as reason:
            dropped[f"section: {reason}".replace("introduction ", "")] += 1
    return article


def _running_text(rendered: str, dropped: Counter[str]) -> Iterator[str]:
    """Yield the paragraphs, without lists and without the half sentences that lead into or out of what is not prose."""
    rendered, items = _LIST_ITEM.subn("", rendered)
    dropped.update(["section: list item"] * items)
    for paragraph in paragraphs(rendered):
        bare = _unmarked(paragraph)
        opens_midway = bare[:1].islower()
        breaks_off = not _FULL_STOP.search(bare[-4:])
        if opens_midway or breaks_off:
            dropped["section: unfinished sentence"] += 1
            paragraph = _whole_sentences(paragraph, without_first=opens_midway, without_last=breaks_off)
        if paragraph:
            yield paragraph


def _whole_sentences(paragraph: str, *, without_first: bool, without_last: bool) -> str:
    spans = list(sentence_spans(paragraph))
    if without_first:
        spans = spans[1:]
    if without_last:
        spans = spans[:-1]
    if not spans:
        return ""
    start, _ = spans[0]
    _, stop = spans[-1]
    return paragraph[start:stop]


def _unmarked(text: str) -> str:
    return marks.ANY.sub("", text).strip()


def _append(article: RenderedText, heading: str, section: RenderedText) -> None:
    """Add a section to an article, without its bold spans: only in an introduction do they mark the subject's names."""
    if article.text:
        article.text += "\n"
    offset = len(article.text)
    article.text += section.text
    article.sections.append(Section(offset, heading))
    article.links += (link._replace(start=link.start + offset, stop=link.stop + offset) for link in section.links)
    article.unrendered += (position + offset for position in section.unrendered)
    article.unknown_templates += section.unknown_templates
