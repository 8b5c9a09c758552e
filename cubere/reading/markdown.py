"""Markdown, which is turned into HTML whose words keep their offsets."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, image, link
from markdown_it.token import Token

from cubere.reading.blocks import Parsed
from cubere.reading.html import parse_markup
from cubere.reading.traced import Traced

_LINE_END = re.compile(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?P<fields>(?:.*\n){1,200}?)\1 *(?:\n|$)")
_FIELD = re.compile(r"""^(title|url|subject) *[:=] *(["']?)(.+)\2 *$""", re.MULTILINE | re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^[^]\s]{1,40}]:?|\0")
_WIKI_LINK = re.compile(r"\[\[(?:[^]|[]{1,200}\|)?(?P<words>[^]|[]{1,200})]]")
_VERBATIM = re.compile(r"[^\s|][^\n|]*|[\s|]")  # the parser drops a line's indent, and the backslash of a cell's bar
_BREAK = re.compile(r"</?br\b", re.IGNORECASE)
_SPECIAL = re.compile(r"[<&]")

_Rule = Callable[[StateInline, bool], bool]


def parse(content: bytes) -> Parsed:
    source = content.decode("utf-8-sig")
    markdown, fields = Traced.of(source).sub(_LINE_END, "\n"), {}
    front_matter = _FRONT_MATTER.match(markdown.text)
    if front_matter:
        fields = {name.lower(): value.strip() for name, _, value in _FIELD.findall(front_matter["fields"])}
        markdown = markdown[front_matter.end() :]
    parsed = parse_markup(Traced.join(_as_html(markdown.sub(_FOOTNOTE, ""))))
    return Parsed(parsed.blocks, parsed.fields | fields, source)


class _Cursor:
    """Moves through a text in step with the parser's tokens, which quote it in order but have no offsets."""

    def __init__(self, text: Traced) -> None:
        self.text, self.position, self.limit = text, 0, len(text)

    def take(self, quoted: str) -> Traced | str:
        """Return the next occurrence of a token's characters, or those alone if the parser has rewritten them."""
        start = -1 if quoted.isspace() else self.text.text.find(quoted, self.position, self.limit)
        if start < 0:
            return quoted
        self.position = start + len(quoted)
        return self.text[start : self.position]


def _as_html(markdown: Traced) -> Iterator[Traced | str]:
    """Yield the HTML of each block but code, in pieces."""
    line_starts = list(accumulate((len(line) + 1 for line in markdown.text.split("\n")), initial=0))
    cursor, tag = _Cursor(markdown), ""
    for token in _parser().parse(markdown.text):
        if token.map and token.type in ("inline", "html_block"):
            first_line, end_line = token.map
            cursor.position, cursor.limit = max(cursor.position, line_starts[first_line]), line_starts[end_line]
            content = Traced.join(map(cursor.take, _VERBATIM.findall(token.content)))
            if token.type == "inline":
                yield from (f"<{tag}>", _inline(token, content), f"</{tag}>")
            else:
                yield from (content, "<hr>")
        tag = token.tag


def _inline(block: Token, content: Traced) -> Traced:
    cursor = _Cursor(content)
    pieces: list[Traced | str] = []
    for token in block.children or ():
        if token.type == "text":
            pieces.append(_escaped(cursor.take(token.content)))
        elif token.type == "code_inline":
            pieces += (_escaped(cursor.take(word)) for word in re.split(r"(\s+)", token.content))
        elif token.type == "text_special":  # an escape or a character reference
            written = Traced.join([cursor.take(token.markup)])
            pieces.append(Traced.standing_for(html.escape(token.content), written.span(0, len(written))))
        elif token.type == "html_inline":
            written = Traced.join([cursor.take(token.content)])
            pieces.append("\n" if _BREAK.match(token.content) else written)
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        cursor.position = token.meta.get("end", cursor.position)
    text = Traced.join(pieces)
    return text.sub(_WIKI_LINK, lambda match: text[match.start("words") : match.end("words")])


def _escaped(text: Traced | str) -> Traced | str:
    return html.escape(text) if isinstance(text, str) else text.sub(_SPECIAL, lambda match: html.escape(match[0]))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("text_join")
    parser.inline.ruler.at("link", _noting_the_end(link))
    parser.inline.ruler.at("image", _noting_the_end(image))
    return parser


def _noting_the_end(rule: _Rule) -> _Rule:
    """Return a rule that also notes where it ended, so that the cursor can skip an address that no token quotes."""

    def noting(state: StateInline, silent: bool) -> bool:
        has_matched = rule(state, silent)
        if has_matched and not silent:
            state.tokens[-1].meta["end"] = state.pos
        return has_matched

    return noting
