"""The subject in other words: "the city", "the village's", "this series"."""

import re
from collections.abc import Iterator, Sequence

from hyperred_build.english.names import VERB, ends_its_phrase
from hyperred_build.records.documents import Document, Mention, Role

_GUESSED = 0.5
"""The closeness of a noun that the article never applied to its subject, as "the ship" is of a ferry."""

_COPULA = re.compile(r" (?:is|was|are|were) (?:an?|the|one of the) ")
_LONGEST_PREDICATE = 200
_END_OF_THE_NOUNS = re.compile(
    r"[;:(]|\.(?: |$)| (?:of|in|on|at|for|from|by|to|with|about|near|between|within|that|which|who|whose|where|as)\b"
    r"| (?:[a-z]+(?:ed|ing|ly)|written|built|known|set|made|held|sung)"
    r"(?=,| (?:[A-Z\d]|(?:an?|the|and|[a-z]{2}|for|from|with|[a-z]+ed)\b))"
)
_CONJUNCT = re.compile(r"\b[a-z]{3,}(?=,| and | or |\s*$)")
_AFTER_THE_HEAD = re.compile(r",| \(| (?:of|in|for|at|with|that) ")
_DETERMINER = re.compile(r"\b[Tt]h(?:e|is) (?=(?P<first>[A-Za-z][a-z]+)\b(?P<second> [a-z]+\b)?)")
_OF_A_COUNTRY = ("an", "ish", "ese", "ch", "ss")
_IRREGULAR_VERB = re.compile(r" (?:said|paid|spent|sent|set|shut|told|chose|wrote|brought|lent|shrank|withdrew)\b")
_OF_ANOTHER = re.compile(r" of |,? [\"“]?[A-Z]")
_ACTS = re.compile(
    rf" (?:(?:also|later|now|[a-z]+ly) )?(?:(?:is|was|been|has been) (?=[a-z]+(?:ed|lt|ld)\b)"
    rf"|(?!is|was|are|were){VERB})"
)
_OF_A_THING = frozenset("area cast name plot population story term title word".split())


class Descriptions:
    """Finds the phrases that describe an article's subject by one of its nouns."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.nouns = subject_nouns(document)
        self._used: set[str] = set()  # of the sentences so far
        self._guessed: set[str] = set()  # those of them that were first used of the subject, it seems

    def within(self, start: int, stop: int, names: Sequence[Mention]) -> Iterator[Mention]:
        """Yield a sentence's descriptions. Sentences must come in order.

        An introduction is about one thing, so a noun that comes from nowhere and acts is a guess at the subject too.
        A section gives no ground for a guess.
        """
        text, subject = self.document.text, self.document.item_id
        is_first = not self._used
        names = [name for name in names if not self._is_a_common_noun(name)]
        for determiner in _DETERMINER.finditer(text, start, stop) if subject and not is_first else ():
            left, (right, closeness) = determiner.start(), self._noun(determiner)
            if closeness and not any(name.start < right and left < name.stop for name in names):
                if closeness == _GUESSED:
                    self._guessed.add(determiner["first"])
                role: Role | None = "oblique" if text.startswith(("'s", "’s"), right) else None
                yield Mention(left, right, "item", subject or "", "description", role, closeness)
        self._used.update(text[start:stop].lower().replace(",", " ").replace(".", " ").split() or [""])

    def _is_a_common_noun(self, name: Mention) -> bool:
        """Tell "city" in "the city", which the linker finds too, since it names the subject's type."""
        is_chosen = name.source == "link" and name.value not in self.document.types
        return not is_chosen and self.document.text[name.start : name.stop].islower()

    def _noun(self, determiner: re.Match[str]) -> tuple[int, float]:
        """Return where the phrase stops, and its closeness, which is 0 if it describes something else."""
        text, first, second = self.document.text, determiner["first"], (determiner["second"] or "").strip()
        is_compound = second in self.nouns and first in self._used and first.islower()  # "the railway station"
        noun, stop = (second, determiner.end("second")) if is_compound else (first.lower(), determiner.end("first"))
        if noun in self.nouns:
            return stop, float(ends_its_phrase(text, stop) and not _OF_ANOTHER.match(text, stop))
        is_new = (
            first.islower()
            and stop <= len(self.document.introduction.text)
            and (noun not in self._used or noun in self._guessed)
            and noun not in _OF_A_THING
            and not noun.endswith(("s", "ly", "est"))
        )
        return stop, _GUESSED if is_new and _ACTS.match(text, stop) else 0


def subject_nouns(document: Document) -> set[str]:
    """Return the heads of the names of the subject's types, of what its opening sentence calls it, and of its title."""
    types = map(document.item, document.types)
    phrases = [name for item in types for name in (item.name, *item.aliases) if name]
    title, _, disambiguator = document.title.removesuffix(")").partition(" (")
    if disambiguator or not title.startswith("The "):
        phrases.append(disambiguator or title)
    start, stop = document.sentences[0] if document.sentences else (0, 0)
    copula = _COPULA.search(document.text, start, stop)
    return {*map(head_noun, phrases), *(nouns_of_a_predicate(document.text[copula.end() : stop]) if copula else ())}


def definite_nouns(text: str, start: int, stop: int) -> Iterator[tuple[int, int, str]]:
    """Yield each phrase such as "the company" or "the Swiss bank" that nothing completes, with its noun."""
    for phrase in _DETERMINER.finditer(text, start, stop):
        for group in ("first", "second"):
            right = phrase.end(group)
            if phrase[group] and (ends_its_phrase(text, right) or _IRREGULAR_VERB.match(text, right)):
                if not _OF_ANOTHER.match(text, right):
                    yield phrase.start(), right, phrase[group].strip().lower()
                break
            if not phrase["first"].endswith(_OF_A_COUNTRY):
                break


def head_noun(phrase: str) -> str:
    return _AFTER_THE_HEAD.split(phrase, 1)[0].rpartition(" ")[2].lower()


def nouns_of_a_predicate(predicate: str) -> list[str]:
    """Return "village" and "parish" for "large village and civil parish in Kent"."""
    predicate = predicate[:_LONGEST_PREDICATE]
    end = _END_OF_THE_NOUNS.search(predicate)
    nouns = _CONJUNCT.findall(predicate[: end.start()] if end else predicate)
    # Spelling cannot tell "an old building in" from "a firm operating in".
    return [*nouns, end[0].strip()] if end and end[0].endswith("ing") else nouns
