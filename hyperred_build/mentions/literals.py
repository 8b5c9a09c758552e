"""An article's times, quantities and strings."""

import re
from collections.abc import Container, Iterable, Iterator

from hyperred_build.mentions.amounts import find_amounts
from hyperred_build.mentions.dates import find_dates
from hyperred_build.records.documents import Document, Mention

_BRACKETS = r"(?P<brackets>(?:\((?:[^()]|\([^()]*\))*\)[ ,]*)+)"
_NOT_OF_A_NAME = r"\b(?!van|von|de[lnr]|bin|ibn|the|also|better|known|born)[a-z]{3}"
_LIFE_SPAN = re.compile(rf"(?:(?!{_NOT_OF_A_NAME}| is )[^(]){{0,200}}{_BRACKETS}")


def find_literals(document: Document) -> Iterator[Mention]:
    """Yield dates and numbers. The brackets after the name that opens a biography hold a birth and a death."""
    for index, (start, stop) in enumerate(document.sentences):
        sentence = document.text[start:stop]
        life_span = _LIFE_SPAN.match(sentence) if index == 0 and document.is_about_a_person else None
        brackets = range(life_span.start("brackets"), life_span.end("brackets")) if life_span else ()
        for mention in dates_and_numbers(sentence, brackets):
            period = None if mention.period is None else start + mention.period
            yield mention._replace(start=start + mention.start, stop=start + mention.stop, period=period)


def dates_and_numbers(text: str, life_span: Container[int] = ()) -> Iterator[Mention]:
    dates, reserved = find_dates(text, life_span)
    yield from dates
    in_dates = {offset for start, stop in reserved for offset in range(start, stop)}
    yield from find_amounts(text, in_dates)


def find_strings(document: Document, strings: Iterable[str]) -> Iterator[Mention]:
    """Yield the whole-word occurrences of strings that statements hold, such as ticker symbols.

    A string of digits is left to the numbers, which know a day of the month from a count.
    """
    for string in strings:
        if string.strip() and not string.isdigit() and string in document.text:
            for match in re.finditer(rf"(?<!\w){re.escape(string)}(?!\w)", document.text):
                yield Mention(*match.span(), "string", string, "statement")
