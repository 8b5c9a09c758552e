"""An article's introduction, or any one section, as a reader sees it, with the spans of its links and bold names."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from hyperred_build.engine.errors import Skip
from hyperred_build.records.rows import Extent, PageLink, Section
from hyperred_build.records.titles import normalise_title
from hyperred_build.wikimedia.wikipedia.wikitext import marks
from hyperred_build.wikimedia.wikipedia.wikitext.call import Call
from hyperred_build.wikimedia.wikipedia.wikitext.prune import MAX_NESTING, MAX_SECTION_LENGTH, prose_wikitext
from hyperred_build.wikimedia.wikipedia.wikitext.templates import Templates, load_templates, template_name
from hyperred_build.wikimedia.wikipedia.wikitext.tidy import paragraphs

_MOST_PARSED = 4 * MAX_SECTION_LENGTH  # characters, with every expansion of a template
_UNSEEN_LINK = re.compile(r"(?i:category|file|image) *:|(?!doi|mw|rfc|voy|wmf|wp)([a-z]{2,3}(-[a-z]+)*|simple):")
_OUTSIDE_ARTICLES = re.compile(
    r"(?i:w|wikt|wiktionary|s|wikisource|q|b|c|commons|d|m|n|v|voy|species|doi|wp|wikipedia|help|portal|template"
    r"|category|file|image|media|special|talk|user|draft) *:|[a-z]{2,3}:"
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_PLAIN_LINK = re.compile(r"\[\[([^][{}|&=\n]+)(?:\|([^][{}|&=]+))?\]\]")
_PARSED_MARKUP = re.compile(r"[][{}&]")
_STRAY_MARKUP = re.compile(r"\[\[|\]\]|\{\{|\}\}")


@dataclass
class RenderedText:
    """The text has a paragraph a line. Spans and offsets count its characters."""

    text: str = ""
    sections: list[Section] = field(default_factory=list)
    links: list[PageLink] = field(default_factory=list)
    bold: list[Extent] = field(default_factory=list)
    unrendered: list[int] = field(default_factory=list)  # where a formula or an unknown template is missing
    unknown_templates: list[str] = field(default_factory=list)


def extract_lead(page: str, templates: Templates | None = None) -> RenderedText:
    """Render the part of a page's wikitext before its first heading. Raises Skip for a page that cannot be read."""
    return render(page, templates or load_templates())


def render(source: str, templates: Templates, lines: Callable[[str], Iterable[str]] = paragraphs) -> RenderedText:
    """Render wikitext up to its first heading, as the `lines` that are made of its text with marks."""
    wikitext = prose_wikitext(source, templates)
    renderer = _Renderer(templates)
    rendered = unicodedata.normalize("NFC", _INVISIBLE.sub("", renderer.wikitext(wikitext)))
    prose = _read_marks("\n".join(lines(rendered)), renderer.titles)
    prose.unknown_templates = renderer.unknown_templates
    return prose


class _Renderer:
    """Turns parsed wikitext into text with marks, noting link titles and unknown templates on the way."""

    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.titles: list[str] = []
        self.unknown_templates: list[str] = []
        self._parsed = self._depth = 0

    def wikitext(self, source: str) -> str:
        self._parsed += len(source)
        if self._parsed > _MOST_PARSED or self._depth > 2 * MAX_NESTING:
            raise Skip("over limit: template expansion")
        # Plain links are most of the markup, and building the parser's nodes for them would be most of the time.
        source = _PLAIN_LINK.sub(lambda link: self._link(*link.groups()), source)
        if not _PARSED_MARKUP.search(source):
            return source
        # Quote markup is left to `paragraphs`: the parser would pair quotes across lines, which MediaWiki never does.
        return self._code(mwparserfromhell.parse(source, skip_style_tags=True))

    def _code(self, code: Wikicode | None) -> str:
        return "".join(map(self._node, code.nodes)) if code is not None else ""

    def _node(self, node: Node) -> str:
        match node:
            case Text():
                return _STRAY_MARKUP.sub("", node.value)
            case Wikilink():
                return self._link(self._code(node.title), None if node.text is None else self._code(node.text))
            case Template():
                return marks.SEAM + self._template(node) + marks.SEAM
            case HTMLEntity():
                return marks.SEAM + marks.ANY.sub("", html.unescape(str(node))) + marks.SEAM
            case ExternalLink():
                return self._code(node.title if node.brackets else node.url)
            case Tag():  # HTML is gone by now: this is a list's bullet or a rule, which `paragraphs` reads
                return str(node.wiki_markup)
        return ""

    def _link(self, target: str, wording: str | None) -> str:
        target = target.strip()
        if ":" in target and _UNSEEN_LINK.match(target) and (wording is None or target[:8].lower() == "category"):
            return ""
        target = target.removeprefix(":")
        text = wording or target
        if ":" in target and _OUTSIDE_ARTICLES.match(target):
            return text
        title = normalise_title(marks.ANY.sub("", target))
        if not title:
            return text
        self.titles.append(title)
        return marks.link_start(len(self.titles) - 1) + text + marks.LINK_END

    def _template(self, template: Template) -> str:
        name = template_name(str(template.name))
        arguments = {str(parameter.name).strip(): str(parameter.value).strip() for parameter in template.params}
        if name.endswith(":"):
            arguments["1"] = str(template.name).partition(":")[2].strip()
        expansion = self.templates.expand(Call(name, arguments))
        if expansion is None:
            self.unknown_templates.append(name)
            return marks.UNRENDERED
        self._depth += 1  # a user's wording may call itself
        text = self.wikitext(expansion)
        self._depth -= 1
        return text


def _read_marks(marked: str, titles: list[str]) -> RenderedText:
    """Take the marks out of the text, and note the spans that they enclosed."""
    prose = RenderedText(text=marks.ANY.sub("", marked))
    link_start: int | None = None
    link_title = ""
    bold_start: int | None = None
    for removed, mark in enumerate(marks.ANY.finditer(marked)):
        offset = mark.start() - removed
        if mark[0] == marks.UNRENDERED:
            prose.unrendered.append(offset)
        elif mark[0] == marks.BOLD:
            if bold_start is not None and bold_start < offset:
                prose.bold.append(Extent(bold_start, offset))
            bold_start = offset if bold_start is None else None
        elif mark[0] == marks.LINK_END:
            if link_start is not None and link_start < offset:
                prose.links.append(PageLink(link_start, offset, link_title))
            link_start = None
        else:
            link_start, link_title = offset, titles[marks.link_number(mark[0])]
    return prose
