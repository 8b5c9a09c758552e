"""Turn rendered lines into clean paragraphs: quote markup, pronunciations, and the punctuation that removals leave."""

import re
from collections.abc import Iterator
from typing import Any

from cubere.text import SENTENCE_OPENERS
from hyperred_build.wikimedia.wikipedia.wikitext.marks import BOLD, LINK_END, LINK_STARTS, SEAM, SOUND, UNRENDERED

_QUOTES = re.compile("('{2,})")
# Rows of a table that a template opened, rules, and hatnotes typed by hand.
_NOT_PROSE = re.compile(r"[|!]|-{4}|:+\s*''(?>.*'')\W*$")
_TYPED_SOUND = re.compile(
    r"/(?<!\w/)(?=[^/\d]{0,60}[ˈˌː])[^/\d]{1,80}/|\[(?=[^]\d]{0,60}[ˈˌː])[^]\d]{1,80}\]"
    rf"|pronounced(?<=\(pronounced)[^();{SOUND}]{{1,60}}(?=[;)])"
)
_SOUND_WITH_LABEL = re.compile(
    rf"(?:(?<=[(;,])[^();,:\d{BOLD}{SOUND}]{{1,40}}:"
    rf"|\b(?:[Pp]ronounced|[Pp]ronunciation|locally)\b{LINK_END}?(?: as)?)?"
    rf" ?{SOUND}(?:[ ,;()]{{0,3}}(?:(?:or|also|and|US|UK):? ){{0,2}}{SOUND})*"
)
_REPAIRS: list[tuple[str, re.Pattern[str], Any]] = [
    (needed, re.compile(pattern), replacement)
    for needed, pattern, replacement in (  # each with a string without which it cannot match, which is quicker to seek
        ("", rf"([{LINK_STARTS}]) ", r" \1"),
        (LINK_END, rf" {LINK_END}", f"{LINK_END} "),
        (BOLD, rf" {BOLD}(?=[ ,;.])", BOLD),
        ("", rf"{BOLD}{BOLD}|[{LINK_STARTS}]{LINK_END}|__[A-Z]{{3,20}}__", ""),
        # Where a footnote stands, an unknown template is one, and no part of the sentence before or after it.
        (UNRENDERED, rf"([.,;!?][\"”')]?){UNRENDERED}++(?= |$)", r"\1"),
        (UNRENDERED, rf"([.!?]) {UNRENDERED}++(?= (?:{'|'.join(sorted(SENTENCE_OPENERS))}) |$)", r"\1"),
        ("(", r"\([ ,;:]+", "("),
        ("[", r"\[[ ,;:]+", "["),
        (")", r"[ ,;:]{1,12}(?=\))", ""),
        ("]", r"[ ,;:]{1,12}(?=\])", ""),
        ("", rf"\({UNRENDERED}?\)|\[\]", ""),
        ("", r"[,;](?: *[,;])+", lambda run: ";" if ";" in run[0] else ","),
        ("", r"  +", " "),
        ("", r" (?=[,;]|[.:](?: |$))", ""),
        ("", r"[,;](?=\.(?: |$))", ""),
    )
]


def paragraphs(rendered: str) -> Iterator[str]:
    """Yield each paragraph and list item. As on the page, a single line break is only a space."""
    lines: list[str] = []
    for line in [*rendered.split("\n"), ""]:
        line = line.strip(f" \t\r{SEAM}")
        is_item = line.startswith(("*", "#", ":", ";"))
        if line and not _NOT_PROSE.match(line):
            if is_item and lines:
                yield from _tidy(lines)
                lines = []
            lines.append(_resolve_quotes(line.lstrip("*#:;")))
            if not is_item:
                continue
        yield from _tidy(lines)
        lines = []


def _resolve_quotes(line: str) -> str:
    """Remove italics and mark bold. Neither outlasts its line."""
    parts = _QUOTES.split(line)
    runs = range(1, len(parts), 2)
    bold = {index for index in runs if len(parts[index]) > 2}
    italic = [index for index in runs if len(parts[index]) not in (3, 4)]
    if len(bold) % 2 and len(italic) % 2:  # in ''Post'''s, the three are an apostrophe and the end of the italics
        after_word = [index for index in bold if len(parts[index]) == 3 and parts[index - 1][-1:].strip()]
        if after_word:
            parts[min(after_word) - 1] += "'"
            bold.remove(min(after_word))
    for index in runs:
        length = len(parts[index])
        apostrophes = "'" if length == 4 else "'" * max(length - 5, 0)
        mark = BOLD if index in bold else ""
        is_possessive = re.match(r"s\b", parts[index + 1])  # its apostrophe is no part of the bold name
        parts[index] = mark + apostrophes if is_possessive else apostrophes + mark
    if len(bold) % 2:
        parts.append(BOLD)
    return "".join(parts)


def _tidy(lines: list[str]) -> Iterator[str]:
    text = " ".join(" ".join(lines).replace(SEAM, "").split())
    text = _TYPED_SOUND.sub(SOUND, text)
    if SOUND in text:
        end = text.rfind(SOUND) + 1
        text = _SOUND_WITH_LABEL.sub(lambda found: _unmatched_brackets(found[0]), text[:end]) + text[end:]
    for needed, pattern, replacement in _REPAIRS:
        if needed in text:
            text = pattern.sub(replacement, text)
    if re.search(r"\w", text):
        yield text.strip(" ,;")


def _unmatched_brackets(removed: str) -> str:
    """Return a space, and those brackets of a removed text whose partners are outside it."""
    opened = removed.count("(") - removed.count(")")
    return " " + ("(" * opened if opened > 0 else ")" * -opened)
