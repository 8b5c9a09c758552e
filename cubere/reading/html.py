"""Web pages, as the prose that a browser shows. Markdown and Word's files are read through this too."""

import html
import re
from collections import Counter
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding

from cubere.reading.blocks import Block, Parsed, Unreadable
from cubere.reading.plain import paragraphs
from cubere.reading.superscripts import CONTEXT, subscript, superscript
from cubere.reading.traced import Traced

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "header hr html legend li main nav ol p pre script section style summary table tbody td tfoot th thead title tr "
    "ul".split()
).union(_HEADINGS)
_EMPTY = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_ENDED_BY_THE_NEXT = frozenset("dd dt li p td th tr".split())
_CONTENT = ("article", "main", "section")
_NEVER_PROSE = frozenset("button del dialog iframe nav noscript script select style svg template textarea".split())
_PAGE_FRAME = frozenset({"aside", "footer", "header"})  # unless they belong to some content
_SKIPPED_ROLES = frozenset("banner complementary contentinfo dialog doc-noteref menu menubar navigation search".split())
_SKIPPED_NAMES = frozenset("breadcrumb breadcrumbs footer menu nav navbar navigation".split())  # as a class or an id
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_NOTE_LINK = re.compile(r"\s*(?:\[\w{1,4}]|[↑↩¶#*†]\W?|\d{1,2}|(?i:skip|back|jump) to .{1,30})\s*")
_REFERENCE = re.compile(r"&#?\w{1,32};?")
_LINE_END = re.compile(r"\n")
_AMPERSAND = "\x01"  # hides character references from the parser, so that its text keeps the source's length


def parse(content: bytes) -> Parsed:
    try:
        source = content.decode(html_body_declared_encoding(content) or "utf-8").removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeDecodeError:
        raise Unreadable("HTML that is neither UTF-8 nor in the encoding that it declares") from None
    return parse_markup(Traced.of(source))._replace(source=source)


def parse_markup(markup: Traced) -> Parsed:
    page = _Page(markup)
    # It is not closed: a browser too drops a tag or a comment that never ends, and `close` takes quadratic time there.
    page.feed(markup.text.replace("&", _AMPERSAND) + "<hr>")
    page.end_block()
    return Parsed(page.blocks, page.fields)


class _Element(NamedTuple):
    tag: str
    is_skipped: bool  # with all that it holds
    level: int  # of the heading that it is or lies in
    mark: str  # "sup", "sub" or "link" if it may be a footnote's mark
    line: list[Traced]  # in which it began
    first_piece: int


class _Page(HTMLParser):
    """Collects the blocks. No tree is built, since only the stream of tags has offsets."""

    def __init__(self, markup: Traced) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.fields: dict[str, str] = {}
        self._markup = markup
        self._line_starts = list(accumulate((len(line) + 1 for line in markup.text.split("\n")), initial=0))
        self._lines: list[list[Traced]] = [[]]  # the pieces of the block so far, as <br> parts them
        self._open = [_Element("", False, 0, "", [], 0)]
        self._open_tags: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: (value or "").replace(_AMPERSAND, "&") for name, value in attrs}
        if tag in _ENDED_BY_THE_NEXT and self._open[-1].tag == tag:
            self.handle_endtag(tag)
        if tag in _BLOCKS:
            self.end_block()
        if tag == "br":
            self._lines.append([])
        elif tag == "meta" and attributes.get("name", "").lower() == "subject":
            self.fields["subject"] = html.unescape(attributes.get("content", ""))
        elif tag == "link" and attributes.get("rel", "").lower() == "canonical":
            self.fields["url"] = html.unescape(attributes.get("href", ""))
        elif tag not in _EMPTY:
            parent, line = self._open[-1], self._lines[-1]
            is_skipped = parent.is_skipped or self._is_no_prose(tag, attributes)
            level = _HEADINGS.get(tag, parent.level)
            self._open.append(_Element(tag, is_skipped, level, _mark(tag, attributes), line, len(line)))
            self._open_tags[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if tag == "br":
            self._lines.append([])
        if tag in _BLOCKS:
            self.end_block()
        if not self._open_tags[tag]:
            return
        while True:  # those within it may have been left open
            element = self._open.pop()
            self._open_tags[element.tag] -= 1
            if element.tag == tag:
                break
        if element.mark and element.line is self._lines[-1]:
            _put_on_the_line(element)

    def handle_data(self, data: str) -> None:
        if self._open[-1].is_skipped:
            return
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        text = self._markup[start : start + len(data)].sub(_REFERENCE, lambda match: html.unescape(match[0]))
        position = 0
        if self._open_tags["pre"]:
            for line_end in _LINE_END.finditer(text.text):
                self._lines[-1].append(text[position : line_end.start()])
                self._lines.append([])
                position = line_end.end()
        self._lines[-1].append(text[position:])

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Pass over Word's "<![if ...]>" and its like as a browser does. The parser would fail at one that it lacks."""
        return self.parse_bogus_comment(i)

    def end_block(self) -> None:
        if not any(self._lines):
            return
        lines = [Traced.join([Traced.join(pieces).strip(), "\n"]) for pieces in self._lines]
        self._lines = [[]]
        element = self._open[-1]
        if element.tag == "title":
            self.fields.setdefault("page title", " ".join(Traced.join(lines).text.split()))
        elif element.level:
            self.blocks.append(Block(Traced.join(lines), element.level))
        else:
            self.blocks += paragraphs(lines)

    def _is_no_prose(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in ("html", "body", "main", "article"):
            return False
        if tag in _NEVER_PROSE or (tag == "code" and self._open_tags["pre"]):
            return True
        part = attributes.get("title", tag) if tag == "div" else tag  # as LibreOffice marks a page's header
        if part in _PAGE_FRAME and not any(self._open_tags[content] for content in _CONTENT):
            return True
        if "hidden" in attributes or _HIDDEN.search(attributes.get("style", "")):
            return True
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower().split()
        return attributes.get("role") in _SKIPPED_ROLES or not _SKIPPED_NAMES.isdisjoint(names)


def _mark(tag: str, attributes: dict[str, str]) -> str:
    if tag in ("sup", "sub"):
        return tag
    if _RAISED.search(attributes.get("style", "")):
        return "sup"
    return "link" if tag == "a" and attributes.get("href", "").startswith("#") else ""


def _put_on_the_line(element: _Element) -> None:
    """Replace the pieces of a superscript, a subscript or a link within the page by what the prose keeps of them."""
    line, first = element.line, element.first_piece
    text = Traced.join(line[first:])
    before = "".join(piece.text[-CONTEXT:] for piece in line[max(0, first - CONTEXT) : first])
    if element.mark == "sup":
        line[first:] = [superscript(text, before)]
    elif element.mark == "sub":
        line[first:] = [subscript(text, before)]
    elif _NOTE_LINK.fullmatch(text.text):
        is_a_word = text.text.isdecimal() and before.strip() and before[-1].isspace()  # as in "see Table 2"
        if not is_a_word:
            del line[first:]
