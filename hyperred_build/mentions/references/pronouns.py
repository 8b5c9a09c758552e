"""The embedded coreference: rules for the pronouns of an article."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from functools import partial

from cubere.text import SENTENCE_OPENERS
from hyperred_build.engine.collaborator import Context
from hyperred_build.english.names import VERB
from hyperred_build.mentions.references.descriptions import Descriptions
from hyperred_build.records.documents import Coreference, Document, Gender, KnownItem, Mention, with_introduction_apart

Focus = dict[str, str | None]
"""The item that each kind of pronoun stands for at some point of the text."""

GENDERS: dict[str, Gender] = dict.fromkeys(("he", "him", "his"), "male") | dict.fromkeys(("she", "her"), "female")  # type: ignore[assignment]
_NOMINATIVES = frozenset({"he", "she", "it", "they"})
PRONOUN = re.compile(r"\b(?:[Hh](?:e|im|is|er)|[Ss]he|[Ii]ts?|[Tt]he(?:y|ir))\b")

_PREPOSITIONS = "In|On|From|Since|After|Before|Prior|Between|By|At|As|During|Until|Upon|Among|According"
_OPENING = rf"(?:(?:{_PREPOSITIONS}|Today|Later|However)\b[^,]{{0,60}}, |\w+ \d{{4}} )?"
SUBJECT_SLOT = re.compile(_OPENING + r"(?:[Tt]he )?")
RELATIVE = re.compile(
    _OPENING + r"(?:[Hh]is|[Hh]er|\w+'s) (?:\w+ )?"
    r"(?:(?P<male>father|husband|son|brother|uncle|grandfather|nephew)"
    r"|(?P<female>mother|wife|daughter|sister|aunt|grandmother|niece))\b"
)
EMPTY_IT = re.compile(r"[Ii]t (?:is|was|has been|had been|\w+ be|seems|appears)(?: \w+){0,3} (?:that|whether|how)\b")
_CAPITALISED = re.compile(r"[A-Z]\w+\b")
_WITHIN_A_SENTENCE = re.compile(r"(?<=[a-z] )[A-Z]\w+")
_OPENS_WITH_SHE = re.compile(_OPENING + "[Ss]he ")
_BEFORE_A_VERB = re.compile(rf" {VERB}")
FRONTED = re.compile(
    r"(?:[A-Z][a-z]+(?:ed|ing|'s)|Built|Known|Written|Held|Made|Set|An?|With|Originally|Formerly|Once|Although|Despite"
    rf"|{_PREPOSITIONS})\b(?:(?! (?:is|was|are|were|has|had) )[^;:]){{0,200}}, "
    rf"|(?:{_PREPOSITIONS})\b(?:(?! {VERB})[^;:,]){{0,80}} (?<! of )"
)
_HAS_AS_ITS = re.compile(r"\b(?:is|was|been|became|remains|serve[ds] as) $")  # "Orr is its chair"
LONGEST_SENTENCE = 4000
_SAME_SUBJECT = re.compile(r"(?:\b(?:where|when|until|after|before|since|although|though|but|which)|, and) $")
_OTHER_SUBJECT = re.compile(
    r";|(?:, and|\b(?:but|when|after|while|because|although)) (?:the|an?|[A-Z]\w*) |\b(?:which|that|who)\b(?! it )"
)
_NAMES_ANOTHER = re.compile(r", and (?:the|its) (?:\w+ ){1,4}(?:is|was) [A-Z]")
OBJECT = re.compile(r"him|her(?: (?:as|to|in|for|on|an?|the|with)\b|[.,;])")
_NEW_POSSESSOR = re.compile(r"(?:\b(?:and|or|for)|,) $")  # "It bought Acme and its mills"
_PLURAL_SUBJECT = re.compile(
    r"\b(?:(?:are|were) (?:an?|the)\b|(?:is|was) an? [^.,]{0,60}\b(?:band|group|duo|team|club)\b)"
)


class Rules(Coreference):
    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> Iterator[list[Mention]]:
        for document, names in zip(documents, named, strict=True):
            yield with_introduction_apart(document, partial(resolve_pronouns, named=names))


class NoCoreference(Coreference):
    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> list[list[Mention]]:
        return [[] for _ in documents]


def resolve_pronouns(document: Document, named: Sequence[Mention]) -> Iterator[Mention]:
    """Yield the pronouns and descriptions that refer to the article's subject, or to a person who has taken its place.

    An introduction is about one thing, so the subject wins unless a nearer name agrees in gender and opens its
    sentence. A name further along, as in "He studied under Niels Bohr. He...", takes nothing over. A section is
    about many things, so there "it" is the subject only straight after a sentence of its paragraph that was about it.
    """
    named, text, subject = sorted(named), document.text, document.item_id
    usual: Focus = dict.fromkeys(_subject_pronouns(document), subject)
    unclaimed = [gender for gender in ("male", "female") if gender not in usual]
    if "it" in usual and _is_called_she(document.introduction):
        usual["female"] = subject
    focus, descriptions = dict(usual), Descriptions(document) if "it" in usual else None
    names_words = set(_WITHIN_A_SENTENCE.findall(text)) if "it" in usual else set()
    is_topic = False
    for start, stop in document.sentences:
        if stop - start > LONGEST_SENTENCE:
            continue
        names = named[bisect_left(named, (start,)) : bisect_left(named, (stop,))]
        slot = SUBJECT_SLOT.match(text, start, stop).end()  # type: ignore[union-attr]
        opener = next((document.item(name.value) for name in names if start <= name.start <= slot < name.stop), None)
        opens_a_paragraph = text[start - 1 : start] == "\n"
        goes_on, is_topic = is_topic and not opens_a_paragraph, opener is not None and opener.item_id == subject
        if is_topic or opens_a_paragraph:
            focus = dict(usual)
        if start > len(document.introduction.text) and not (is_topic or goes_on):
            focus["it"] = None
        if opener and not is_topic:
            focus |= _taken_over(opener, text[start:stop], unclaimed)
        elif not opener and focus.get("it") and start and _opens_with_a_name(text, start, names_words):
            focus["it"] = None

        for described in descriptions.within(start, stop, names) if descriptions else ():
            if described.start <= slot or FRONTED.fullmatch(text, start, described.start):
                if described.closeness == 1:
                    focus["it"], is_topic = subject, is_topic or not described.role
                yield described
            elif described.closeness == 1:
                yield described._replace(role="oblique")
        for pronoun in PRONOUN.finditer(text, start, stop):
            word = pronoun[0].lower()
            if word in GENDERS:
                item_id = focus.get(GENDERS[word])
                if word == "him" and item_id != subject:
                    continue  # an object is seldom the person who was last the topic
            elif EMPTY_IT.match(text, pronoun.start()):
                continue
            elif pronoun.start() in (start, slot) or follows_an_opening(text, start, pronoun):
                item_id, is_topic = focus.get("it" if word.startswith("i") else "they"), word == "it"
            elif is_topic and continues_the_topic(text, start, pronoun):
                item_id = focus.get("it")
            elif word == "its" and _HAS_AS_ITS.search(text, max(start, pronoun.start() - 12), pronoun.start()):
                item_id = usual.get("it") if opener else focus.get("it")
            else:
                continue  # elsewhere, "it" and "they" can be any noun
            if item_id and not any(name.start <= pronoun.start() < name.stop for name in names):
                yield pronoun_mention(pronoun, item_id, "pronoun")

        if focus.get("it") and _NAMES_ANOTHER.search(text, start, stop):
            focus["it"] = None
        if relative := RELATIVE.match(text, start, stop):
            kin = next((name.value for name in names if 0 <= name.start - relative.end() <= len(", who was ")), None)
            focus[relative.lastgroup or ""] = kin
        for gender in unclaimed:  # with no subject to compete, a lone person can be "he"
            people = {name.value for name in names if document.item(name.value).gender == gender}
            if people and focus.get(gender) not in people:
                focus[gender] = people.pop() if len(people) == 1 else None


def _taken_over(opener: KnownItem, sentence: str, unclaimed: Sequence[str]) -> Focus:
    """Return what changes when a name other than the subject's opens a sentence."""
    if opener.gender:
        first = next((each for each in PRONOUN.finditer(sentence) if GENDERS.get(each[0]) == opener.gender), None)
        is_object = first and OBJECT.match(sentence, first.start())  # "Orr named him a judge" is not about Orr
        return {} if is_object else {opener.gender: opener.item_id}
    if opener.is_human:
        return dict.fromkeys(unclaimed, opener.item_id)
    return dict.fromkeys(("it", "they"))


def pronoun_mention(pronoun: re.Match[str], item_id: str, source: str) -> Mention:
    return Mention(*pronoun.span(), "item", item_id, source, None if pronoun[0].lower() in _NOMINATIVES else "oblique")


def follows_an_opening(text: str, start: int, pronoun: re.Match[str]) -> bool:
    """Accept "Built in 1950, its mill" and "Before 1950 it was", where only the verb shows that the opening is over."""
    is_set_off = text.endswith(", ", start, pronoun.start()) or _BEFORE_A_VERB.match(text, pronoun.end())
    return bool(is_set_off and FRONTED.fullmatch(text, start, pronoun.start()))


def _is_called_she(document: Document) -> bool:
    """Tell a ship: its second sentence opens with "she", and nothing is ever "it"."""
    if len(document.sentences) < 2 or re.search(r"\b[Ii]ts?\b", document.text):
        return False
    return bool(_OPENS_WITH_SHE.match(document.text, *document.sentences[1]))


def _opens_with_a_name(text: str, start: int, names_words: Container[str]) -> bool:
    """Tell an unlinked name from a word that only the sentence's start has capitalised: it has a capital elsewhere."""
    word = _CAPITALISED.match(text, start)
    return bool(word and word[0] not in SENTENCE_OPENERS and word[0] in names_words)


def continues_the_topic(text: str, start: int, pronoun: re.Match[str]) -> bool:
    """Accept "It left Orby, where it had its mill", but not the object in "It built it" or what another clause owns."""
    window = max(start, pronoun.start() - 12), pronoun.start()
    is_new_clause = pronoun[0] == "it" and text.endswith("; ", *window)
    if _OTHER_SUBJECT.search(text, start + 1, pronoun.start() - is_new_clause * len("; ")):
        return False
    if pronoun[0] == "its":
        return not _NEW_POSSESSOR.search(text, *window)
    return is_new_clause or (pronoun[0] == "it" and bool(_SAME_SUBJECT.search(text, *window)))


def _subject_pronouns(document: Document) -> list[str]:
    """Return the kinds of pronoun that can stand for the subject. Failing Wikidata, the first one shows its gender."""
    if document.title.startswith(("List of ", "Lists of ")):
        return []  # its pronouns stand for its entries
    if not document.is_about_a_person:
        return ["it", *(["they"] if _PLURAL_SUBJECT.search(document.text, *document.sentences[0]) else [])]
    used = (GENDERS.get(pronoun.lower()) for pronoun in PRONOUN.findall(document.text))
    gender = document.item(document.item_id or "").gender or next(filter(None, used), None)
    return [gender] if gender else []
