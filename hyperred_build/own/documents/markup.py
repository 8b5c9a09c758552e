"""The text that a reader sees in the HTML within a Markdown file."""

import html
import re
from collections.abc import Iterator

_BLOCKS = (
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "h[1-6] header hr html legend li main nav ol option p section summary table tbody td tfoot th thead title tr ul"
).split()
_ATTRIBUTES = r"""(?:\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*)?/?"""
_BLOCK = re.compile(rf"<(/?(?:{'|'.join(_BLOCKS)})){_ATTRIBUTES}>", re.IGNORECASE)
_BREAK = re.compile(rf"</?br{_ATTRIBUTES}>\n?", re.IGNORECASE)
_TAG = re.compile(rf"</?[A-Za-z][\w:-]*{_ATTRIBUTES}>|<[/!?]?[A-Za-z][^<>]*>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE = re.compile(r"<(script|style|pre)\b.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE)
_RAISED_OR_LOWERED = re.compile(rf"<(su[pb]){_ATTRIBUTES}>(.{{0,300}}?)</\1\s*>", re.DOTALL | re.IGNORECASE)
_POWER = re.compile(r"(?:(?<![A-Za-z])(?:[kcm]?m|ft|mi|yd)\^[23]|(?<![\w.,])10\^(?!1$)[-−]?\d\d?)$")
_MILLIONS = re.compile(r"[$£€¥][\d.,]+ ?m$")
_ENDING = re.compile(r"st|nd|rd|th", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\W\d]*|\W*(?:[a-z]|TM|SM)\W*|\[.*]")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def html_blocks(markup: str, tag: str) -> Iterator[tuple[str, str]]:
    """Yield each paragraph, item, cell or heading as its tag and its text. What no tag opens has the one given."""
    markup = _RAISED_OR_LOWERED.sub(_on_the_line, _COMMENT.sub("", markup))
    pieces = _BLOCK.split(markup)
    for opening, piece in zip([tag, *pieces[1::2]], pieces[::2], strict=True):
        text = html.unescape(_TAG.sub("", _BREAK.sub("\n", piece)))
        if text.strip():
            yield opening.lower(), text


def without_code(markup: str) -> str:
    return _CODE.sub("<hr>", _COMMENT.sub("", markup))


def _on_the_line(found: re.Match[str]) -> str:
    """Return what stands for a superscript or a subscript: "21st", "km²" and "CO2" keep theirs, a footnote's goes."""
    before = found.string[max(0, found.start() - 12) : found.start()]
    text = html.unescape(_TAG.sub("", found[2])).strip()
    if found[1].lower() == "sub" and before[-1:].isalpha():
        return found[2]
    if _POWER.search(f"{before}^{text}") and not _MILLIONS.search(before):
        return text.translate(_SUPERSCRIPTS)
    if _ENDING.fullmatch(text):
        return text
    return "" if _NOTE_MARK.fullmatch(text) else f" {found[2]} "
