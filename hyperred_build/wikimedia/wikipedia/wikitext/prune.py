"""Cut a page into sections, and a section down to the wikitext of its prose.

Parsing is the costly step, and most of a page is not prose: the infobox, references, images and tables. Scans in
linear time remove those first.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from hyperred_build.engine.errors import Skip
from hyperred_build.wikimedia.wikipedia.wikitext.marks import ANY, SEAM, UNRENDERED
from hyperred_build.wikimedia.wikipedia.wikitext.templates import Templates, template_name

MAX_SECTION_LENGTH = 50_000
"""Characters of wikitext in an introduction or a section, once its infobox, references and images are gone."""

MAX_NESTING = 40
"""How deep templates, tables or brackets may nest."""

_HIDDEN_TAGS = (
    "ref|references|gallery|imagemap|timeline|graph|mapframe|score|templatestyles|includeonly|table|indicator"
)
_UNRENDERED_TAGS = "math|chem|ce|hiero|source|syntaxhighlight|pre"
_OPAQUE_OR_HEADING = re.compile(
    rf"<!--|<(?P<tag>nowiki|{_HIDDEN_TAGS}|(?P<unrendered>{_UNRENDERED_TAGS}))(?=[\s/>])[^<>]*>"
    r"|\n(?P<heading>=[^\n]*=)[ \t\r]*(?=\n|<!--|$)",
    re.IGNORECASE,
)
_HTML_TAG = re.compile(
    r"</?(?:(?P<block>blockquote|center|div|p|poem|[dou]l|li|d[dt]|hr|h[1-6])"
    r"|(?P<inline>br|b|i|u|s|q|em|strong|su[bp]|small|big|span|font|abbr|bd[io]|cite|code|data|del|dfn|ins|kbd|mark|r[bpt]"
    r"|ruby|samp|strike|time|tt|var|wbr|noinclude|onlyinclude|section|ref))(?=[\s/>])[^<>]*>",
    re.IGNORECASE,
)
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'*#:="}
_TEMPLATE = re.compile(r"\{\{"), re.compile(r"(\{\{)|\}\}")
_IMAGE = re.compile(r"\[\[[ _]*(?:file|image)[ _]*:", re.IGNORECASE), re.compile(r"(\[\[)|\]\](?!\](?!\]))")
_TABLE = re.compile(r"\n[ :]*\{\|"), re.compile(r"\n(?:([ :]*\{\|)| *\|\})")
_NAME = re.compile(r"\{\{([^|{}]*)")
_SENTENCE_GOES_ON = re.compile(r" *[a-z(,]")


def split_sections(page: str) -> Iterator[tuple[int, str, str]]:
    """Yield each section's level, heading and wikitext. The introduction comes first, and its level is 0."""
    page = "\n" + page
    level, heading, start, position = 0, "", 0, 0
    unclosed: set[str] = set()  # tags whose end is not worth looking for again
    while match := _OPAQUE_OR_HEADING.search(page, position):
        position = match.end()
        line, tag = match["heading"], (match["tag"] or "").lower()
        if line:
            yield level, heading, page[start : match.start()]
            level = len(line) - len(line.lstrip("="))
            heading, start = line.strip("= \t"), position
        elif not tag:
            position = _end_of_comment(page, position)
        elif not match[0].endswith("/>") and tag not in unclosed:
            close = _end_of(tag).search(page, position)
            if close:
                position = close.end()
            else:
                unclosed.add(tag)
    yield level, heading, page[start:]


def _end_of_comment(page: str, position: int) -> int:
    """Return where an open comment ends. As in MediaWiki, an unclosed one hides the rest of the page."""
    end = page.find("-->", position)
    return end + len("-->") if end >= 0 else len(page)


def _end_of(tag: str) -> re.Pattern[str]:
    return re.compile(rf"</{tag}\s*>", re.IGNORECASE)


def prose_wikitext(page: str, templates: Templates) -> str:
    """Return the page up to its first heading, without what is not prose."""
    text = "".join(_without_opaque_parts("\n" + page))
    text = _replace_nested(text, *_TEMPLATE, partial(_template_or_nothing, templates), "template")
    text = _replace_nested(text, *_IMAGE, lambda *_: "", "image")
    text = _replace_nested(text, *_TABLE, lambda *_: "\n", "table")
    if len(text) > MAX_SECTION_LENGTH:
        raise Skip("over limit: introduction length")
    _check_brackets(text)
    return _HTML_TAG.sub(_tag_as_wikitext, text).replace("<", "&lt;")


def _check_brackets(text: str) -> None:
    """Skip a page with many unclosed brackets, since the parser tries each against all that follows it."""
    depth = 0
    for bracket in re.findall(r"[][]", text):
        depth = depth + 1 if bracket == "[" else max(depth - 1, 0)
        if depth > MAX_NESTING:
            raise Skip("over limit: nesting")


def _tag_as_wikitext(tag: re.Match[str]) -> str:
    """Return what stands for an HTML tag. Tags are read singly, not as pairs, so an unclosed one costs nothing."""
    if tag["block"]:
        return "\n\n"
    return {"br": " ", "b": "'''"}.get(tag["inline"].lower(), SEAM)


def _without_opaque_parts(page: str) -> Iterator[str]:
    """Yield the pieces before the first heading that lie outside comments and outside tags that hide markup."""
    position = 0
    match = _OPAQUE_OR_HEADING.search(page)
    while match and not match["heading"]:
        yield _unmarked(page[position : match.start()])
        position = match.end()
        if match[0].endswith("/>"):
            yield SEAM
        elif not match["tag"]:
            position = _end_of_comment(page, position)
        else:
            close = _end_of(match["tag"]).search(page, position)
            if not close:
                raise Skip("malformed page: unclosed tag")
            if match["tag"].lower() == "nowiki":
                yield _unmarked(page[position : close.start()]).translate(_ESCAPES)
            else:
                yield UNRENDERED if match["unrendered"] else SEAM
            position = close.end()
        match = _OPAQUE_OR_HEADING.search(page, position)
    yield _unmarked(page[position : match.start() if match else None])


def _unmarked(text: str) -> str:
    return text if text.isascii() else ANY.sub("", text)


def _replace_nested(
    text: str, opener: re.Pattern[str], brackets: re.Pattern[str], replace: Callable[[str, bool, bool], str], what: str
) -> str:
    """Replace each outermost construct by `replace(its source, it starts a line, a sentence goes on after it)`."""
    pieces: list[str] = []
    position = 0
    starts_line = True
    while start := opener.search(text, position):
        before = text[position : start.start()]
        if "\n" in before or before.strip():
            starts_line = not before.rpartition("\n")[2].strip(f" \t{SEAM}")
        depth = 1
        for bracket in brackets.finditer(text, start.end()):
            depth += 1 if bracket[1] else -1
            if depth > MAX_NESTING:
                raise Skip("over limit: nesting")
            if not depth:
                position = bracket.end()
                break
        else:
            raise Skip(f"malformed page: unclosed {what}")
        replacement = replace(
            text[start.start() : position], starts_line, bool(_SENTENCE_GOES_ON.match(text, position))
        )
        starts_line = starts_line and replacement in ("", SEAM)
        pieces += [before, replacement]
    return "".join([*pieces, text[position:]])


def _template_or_nothing(templates: Templates, source: str, starts_line: bool, sentence_goes_on: bool) -> str:
    """Keep a template that stands in prose. One that stands apart is an infobox, a hatnote, a banner or the like."""
    name = template_name(_NAME.match(source)[1])  # type: ignore[index]
    if templates.is_rendered(name):
        return source
    if starts_line and ("\n" in source or not sentence_goes_on):
        return ""
    return SEAM if templates.is_silent(name) else source
