"""The embedded coreference: rules for the pronouns of an introduction."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from hyperred_build.mentions.article import Article, Gender, Mention

_GENDERS: dict[str, Gender] = dict.fromkeys(("he", "him", "his"), "male") | dict.fromkeys(("she", "her"), "female")  # type: ignore[assignment]
_NOMINATIVES = frozenset({"he", "she", "it", "they"})
PRONOUN = re.compile(r"\b(?:[Hh](?:e|im|is|er)|[Ss]he|[Ii]ts?|[Tt]he(?:y|ir))\b")

_OPENING = r"(?:(?:In|On|From|Since|After|Between|By|At|As|During|Until|Today|Later|However)\b[^,]{0,60}, |\w+ \d{4} )?"
_SUBJECT_SLOT = re.compile(_OPENING + r"(?:[Tt]he )?")
_RELATIVE = re.compile(
    _OPENING + r"(?:[Hh]is|[Hh]er|\w+'s) (?:\w+ )?"
    r"(?:(?P<male>father|husband|son|brother|uncle|grandfather|nephew)"
    r"|(?P<female>mother|wife|daughter|sister|aunt|grandmother|niece))\b"
)
_DESCRIPTION = re.compile(
    _OPENING
    + r"(?P<phrase>[Tt]he (?:organi[sz]ation|company|band|club|film|album|song|novel|university))(?= [a-z])(?! of)"
)
_EMPTY_IT = re.compile(r"[Ii]t (?:is|was|has been|had been|\w+ be|seems|appears)(?: \w+){0,3} (?:that|whether|how)\b")
_PLURAL_SUBJECT = re.compile(
    r"\b(?:(?:are|were) (?:an?|the)\b|(?:is|was) an? [^.,]{0,60}\b(?:band|group|duo|team|club)\b)"
)


def resolve_pronouns(article: Article, named: Sequence[Mention]) -> Iterator[Mention]:
    """Yield the pronouns that refer to the article's subject, or to a person who has taken its place.

    An introduction is about one thing, so the subject wins unless a nearer name agrees in gender and opens its
    sentence. A name further along, as in "He studied under Niels Bohr. He...", takes nothing over.
    """
    named = sorted(named)
    subject = article.item_id
    usual: dict[str, str | None] = dict.fromkeys(_subject_pronouns(article), subject)
    focus = dict(usual)
    for start, stop in article.sentences:
        if article.text[start - 1 : start] == "\n":
            focus = dict(usual)
        names = named[bisect_left(named, (start,)) : bisect_left(named, (stop,))]
        slot = _SUBJECT_SLOT.match(article.text, start, stop).end()  # type: ignore[union-attr]
        relative = _RELATIVE.match(article.text, start, stop)
        opener = next((name.value for name in names if start <= name.start <= slot < name.stop), None)
        if opener and opener == subject:
            focus = dict(usual)
        elif opener and (gender := article.item(opener).gender):
            focus[gender] = opener
        elif opener and not article.item(opener).is_human:
            focus["it"] = focus["they"] = None

        if focus.get("it") and (described := _DESCRIPTION.match(article.text, start, stop)):
            yield Mention(*described.span("phrase"), "item", focus["it"] or "", "description")
        for pronoun in PRONOUN.finditer(article.text, start, stop):
            word = pronoun[0].lower()
            if word in _GENDERS:
                item_id = focus.get(_GENDERS[word])
            elif pronoun.start() in (start, slot) and not _EMPTY_IT.match(article.text, pronoun.start()):
                item_id = focus.get("it" if word.startswith("i") else "they")
            else:
                continue  # further into a sentence, "it" and "they" can be any noun
            if item_id and not any(name.start <= pronoun.start() < name.stop for name in names):
                yield pronoun_mention(pronoun, item_id, "pronoun")

        if relative:
            kin = next((name.value for name in names if 0 <= name.start - relative.end() <= len(", who was ")), None)
            focus[relative.lastgroup or ""] = kin
        for free in {"male", "female"} - usual.keys():  # with no subject to compete, a lone person can be "he"
            people = {name.value for name in names if article.item(name.value).gender == free}
            if people and focus.get(free) not in people:
                focus[free] = people.pop() if len(people) == 1 else None


def pronoun_mention(pronoun: re.Match[str], item_id: str, source: str) -> Mention:
    return Mention(*pronoun.span(), "item", item_id, source, None if pronoun[0].lower() in _NOMINATIVES else "oblique")


def _subject_pronouns(article: Article) -> list[str]:
    """Return the kinds of pronoun that can stand for the subject. Failing Wikidata, the first one shows its gender."""
    if not article.is_about_a_person:
        return ["it", "they"] if _PLURAL_SUBJECT.search(article.text, *article.sentences[0]) else ["it"]
    used = (_GENDERS.get(pronoun.lower()) for pronoun in PRONOUN.findall(article.text))
    gender = article.item(article.item_id or "").gender or next(filter(None, used), None)
    return [gender] if gender else []
