"""Tokens and sentences, shared by the dataset builder and by prediction so that both read text alike."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from cubere import abbreviations

Span = tuple[int, int]
"""A start and an exclusive end, in characters or in tokens."""

TOKEN = re.compile(r"\w+|[^\w\s]")
"""HyperRED's convention: a run of word characters, or one mark."""

_POSSIBLE_END = re.compile(r"""(?P<stop>[.!?])["'”’)\]]*+[^\S\n]++(?=["'“‘(]?(?P<next>\w++))|\n""")
_REACH = 200  # characters before and after a stop that can decide it
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+|(?:\w{1,3}\.){2,}")
_WITHOUT_VOWELS = re.compile(r"(?!Ng)[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,4}\.")  # "Wm.", "Chr.", "Sgt."
_VERB = r"(?:[a-z]{2,20}ed|is|was|are|were|has|had|have|won|made|became|began|took|left|led|hit|went|wrote|plays)\b"
_HAS_VERB = re.compile(rf" {_VERB}")
_NAME_AND_VERB = re.compile(rf"[A-Z][a-z]++ (?:(?:also|later|then|now|first) )?{_VERB}")
_ARTICLE = re.compile(r"An? (?!(?:and|or|of|in|from|to|is|was)\b(?!-))[a-z]")
_NUMBERED_NAME = re.compile(r"[A-Z][A-Za-z]?[A-Z]{1,2}\b|\w{0,12}[Ll]iga?\b|Divis[ij]on|deild|Klasse|Fußball|Frauen")
_BRACKET = re.compile(r"[()\n]")
SENTENCE_OPENERS = frozenset(
    "After Also Although As At Because Before Born Both But By Despite During Following For From He Her His However In "
    "It Its Later Like On She Since That The Their Then There These They This Those Though Today Under Unlike Upon "
    "When While With".split()
)
"""Words that are capitalised because a sentence begins with them, and hardly ever as part of a name."""

_OPENERS = SENTENCE_OPENERS | frozenset(
    "According Additionally Along Among Apart Around Between Currently Established Formerly Founded Known Located Many "
    "Most Once Originally Other Over Previously Prior Several Some Such Throughout Together Until We".split()
)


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
        if match["stop"] is None or (not is_protected and _ends_sentence(text, match, start)):
            yield from _stripped(text, start, match.end())
            start = match.end()
    yield from _stripped(text, start, len(text))


def _ends_sentence(text: str, match: re.Match[str], start: int) -> bool:
    """Decide whether a stop ends the sentence that began at `start`."""
    if match["next"].islower() and match["next"].isalpha():  # but "eBay" and "p53" can open one
        return False
    stop = match.end("stop")
    before, after = text[max(start, stop - _REACH) : stop], text[match.start("next") : match.end() + _REACH]
    previous, word = (piece.lstrip("([\"'“‘") for piece in ["", *before.rsplit(maxsplit=2)][-2:])
    if word[:-1] in abbreviations.NEVER_LAST or _is_in_brackets(before + match[0][1:], after):
        return False
    if match["next"] in _OPENERS or _ARTICLE.match(after):
        return True
    if match["stop"] != ".":  # a quoted question is more often a title, and "Zingo! Media" a name
        return match[0][1].isspace() and not (
            word[0].isupper() and (match["stop"] == "!" or not _NAME_AND_VERB.match(after))
        )
    if word[:-1].isdecimal():
        return not _is_ordinal(previous, word, after)
    if len(word) == 2 and word.isupper():
        return previous.lower() in abbreviations.LETTERED
    if word[:-1] in abbreviations.LAST_OF_A_NAME:
        is_whole = previous[:1].isupper() or word == "U.S.A."  # "Orby F.C.", but not "F.C. Orby"
        return bool(is_whole and _HAS_VERB.search(before) and _NAME_AND_VERB.match(after))
    return not _is_abbreviated(re.split(r"[-–—(](?=\w)", word)[-1])


def _is_abbreviated(word: str) -> bool:
    return bool(word[:-1] in abbreviations.OTHERS or _INITIALS.fullmatch(word) or _WITHOUT_VOWELS.fullmatch(word))


def _is_ordinal(previous: str, number: str, after: str) -> bool:
    """Many languages write an ordinal with a stop, and names keep it: "1. FC Orby", "the 2. Bundesliga"."""
    is_a_rank = previous.lower() in ("no.", "number")
    return len(number) <= 3 and not is_a_rank and (previous == "the" or bool(_NUMBERED_NAME.match(after)))


def _is_in_brackets(before: str, after: str) -> bool:
    following = _BRACKET.search(after)
    return before.rfind("(") > before.rfind(")") and following is not None and following[0] == ")"


def _stripped(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if piece.strip():
        yield end - len(piece.lstrip()), start + len(piece.rstrip())
