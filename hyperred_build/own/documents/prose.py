"""From text or Markdown as it was written to prose: a paragraph a line, with no marks."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from cubere.text.wrapping import unwrap
from hyperred_build.own.documents.markup import html_blocks, without_code
from hyperred_build.records.rows import Section

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_INVISIBLE = re.compile("[\0\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}]")
_BROKEN_AFTER = re.compile(r"(?:\w[-–—]|\N{SOFT HYPHEN})$")
_BULLET = re.compile(r"^[-*•–] ")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?P<fields>(?:.*\n){1,200}?)\1 *(?:\n|$)")
_FIELD = re.compile(r"""^(title|url|subject) *[:=] *(["']?)(.+)\2 *$""", re.MULTILINE | re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^[^]\s]{1,40}]:?")
_HEADING = re.compile(r"h\d")
_WIKI_LINK = re.compile(r"\[\[(?:[^]|[]{1,200}\|)?([^]|[]{1,200})]]")


class Prose(NamedTuple):
    text: str
    sections: list[Section]
    fields: dict[str, str]  # the title, url and subject that the text gives itself


def from_text(written: str) -> Prose:
    groups = unwrap(f"{line}\n" for line in written.splitlines())
    return Prose("\n".join(filter(None, (_BULLET.sub("", _joined(group)) for group in groups))), [], {})


def from_markdown(written: str) -> Prose:
    """Keep paragraphs, items, quotations and tables' cells. A heading opens a section, or as the first is the title."""
    written, fields = "\n".join(written.splitlines()), dict[str, str]()
    if front := _FRONT_MATTER.match(written):
        fields = {name.lower(): value.strip() for name, _, value in _FIELD.findall(front["fields"])}
        written = written[front.end() :]
    paragraphs: list[str] = []
    sections, length = list[Section](), 0
    for tag, text in _blocks(_FOOTNOTE.sub("", written)):
        if tag == "h1" and not paragraphs and not sections:
            fields.setdefault("title", text)
        elif _HEADING.fullmatch(tag):
            sections.append(Section(length, text))
        elif text:
            paragraphs.append(text)
            length += len(text) + 1
    return Prose("\n".join(paragraphs), sections, fields)


def _blocks(markdown: str) -> Iterator[tuple[str, str]]:
    """Yield the text of each block but code, after its HTML tag."""
    tokens = _parser().parse(markdown)
    for index, token in enumerate(tokens):
        if token.type == "inline":
            for tag, text in html_blocks("".join(map(_as_html, token.children or ())), tokens[index - 1].tag):
                yield tag, _joined(_WIKI_LINK.sub(r"\1", text).split("\n"))
        elif token.type == "html_block":
            for tag, text in html_blocks(without_code(token.content), "div"):
                yield tag, _joined(text.split("\n")) if _HEADING.fullmatch(tag) else from_text(text).text


def _as_html(token: "Token") -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline":
        return token.content
    return html.escape(token.content, quote=False) if token.type in ("text", "code_inline") else ""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])


def _joined(lines: Iterable[str]) -> str:
    """A line that was broken after a hyphen or a dash runs on without a space."""
    text = "".join(line if _BROKEN_AFTER.search(line[-2:]) else f"{line} " for line in map(str.strip, lines))
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
