"""Tokens and sentences, shared by the dataset builder and by prediction so that both read text alike."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

Span = tuple[int, int]
"""A start and an exclusive end, in characters or in tokens."""

TOKEN = re.compile(r"\w+|[^\w\s]")
"""HyperRED's convention: a run of word characters, or one mark."""

_POSSIBLE_END = re.compile(r"""(?P<stop>[.!?])["'”’)\]]*[^\S\n]+(?=["'“‘(]?(?P<next>\w+))|\n""")
_LONGEST_ABBREVIATION = 20
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+|(?:\w{1,3}\.){2,}")
_ABBREVIATIONS_THAT_SPACY_LACKS = frozenset(
    "approx ca Capt Cdr cf Col Cpl est fl Fr Ft Hon lit Lt Maj Mme Msgr né No no Nos Op op Pres Pt pt Pvt Rt Sgt Sr "
    "Ste Vol vol".split()
)
SENTENCE_OPENERS = frozenset(
    "After Also Although As At Because Before Born Both But By Despite During Following For From He Her His However In "
    "It Its Later Like On She Since That The Their Then There These They This Those Though Today Under Unlike Upon "
    "When While With".split()
)
"""Words that are capitalised because a sentence begins with them, and hardly ever as part of a name."""


def token_spans(text: str) -> list[Span]:
    """Return the character span of each token."""
    return [match.span() for match in TOKEN.finditer(text)]


def sentence_spans(text: str, keep_whole: Iterable[Span] = ()) -> Iterator[Span]:
    """Yield the character span of each sentence.

    A line break always ends a sentence. No other end falls inside a span of `keep_whole`, such as a link.
    """
    protected = sorted(keep_whole)
    starts = [start for start, _ in protected]
    reach = list(accumulate((end for _, end in protected), max))
    start = 0
    for match in _POSSIBLE_END.finditer(text):
        earlier = bisect_right(starts, match.end() - 1)
        is_protected = earlier > 0 and reach[earlier - 1] > match.end()
        if match["stop"] is None or (not is_protected and _ends_sentence(text, match)):
            yield from _stripped(text, start, match.end())
            start = match.end()
    yield from _stripped(text, start, len(text))


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    if match["next"][0].islower():
        return False
    if match["next"] in SENTENCE_OPENERS:
        return True
    stop = match.end("stop")
    if match["stop"] != ".":
        return match[0][1].isspace()  # a quoted question is more often a title than the end of its sentence
    return not _is_abbreviated(text[max(0, stop - _LONGEST_ABBREVIATION) : stop].split()[-1].lstrip("(\"'“‘"))


@lru_cache(maxsize=100_000)
def _is_abbreviated(word: str) -> bool:
    """Tell whether the full stop that ends `word` belongs to it."""
    if _INITIALS.fullmatch(word) or word[:-1] in _ABBREVIATIONS_THAT_SPACY_LACKS:
        return True
    return bool(_spacy_tokenizer()(word)[-1].text.strip("."))


@cache
def _spacy_tokenizer() -> "Tokenizer":
    """Load spaCy's English tokenizer, hiding torch, which spaCy would spend seconds importing for nothing."""
    hide_torch = "torch" not in sys.modules
    if hide_torch:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        from spacy.lang.en import English

        return English().tokenizer
    finally:
        if hide_torch:
            del sys.modules["torch"]


def _stripped(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if piece.strip():
        yield end - len(piece.lstrip()), start + len(piece.rstrip())
