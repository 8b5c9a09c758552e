"""The rules by which an aligned fact is found unstated, with every word list that they use.

Each rule is a reason, and a test that is true when the sentence does not state the fact. The first that holds counts.
"""

import re
from collections.abc import Callable

from hyperred_build.verification.reading import Reading, distance

_START_TIME, _END_TIME, _POINT_IN_TIME, _EDUCATED_AT = "P580", "P582", "P585", "P69"
_OF_A_LIFE = frozenset({"P19", "P20", "P40"})
_KINSHIP = frozenset({"P22", "P25", "P26", "P40", "P1038", "P3373"})

_TACIT_RELATIONS = frozenset(
    # Stated by apposition, a preposition or a plain "is", with no word of their own: "Orby, Veyland", "was mayor".
    # Every other relation needs one of its names.
    "P6 P17 P27 P31 P35 P39 P54 P81 P97 P102 P106 P115 P118 P131 P137 P161 P175 P176 P179 P194 P197 P241 P276 P279 "
    "P361 P414 P449 P463 P466 P488 P527 P641 P669 P710 P725 P749 P793 P800 P1037 P1327 P1346 P1441 P1535 P1923 P3450 "
    "P3602 P3701 P5800 P6087".split()
)
_WORDED_QUALIFIERS = frozenset({"P155", "P156", "P1365", "P1366", "P1706"})
_REACH = 20
"""Tokens across which a value with no word of its own can still qualify a fact."""

_WORDING = {
    # What sentences say for a property, besides its names and aliases on Wikidata.
    "P19": "born native",
    "P20": "died dying",
    "P26": "married marriage wed consort queen widow",
    "P40": "born mother father",
    "P69": "study graduate degree doctorate phd earn receive obtain enrol enter student",
    "P108": "work join professor teach taught serve employ hire appoint director president ceo chief staff chair "
    "fellow leave left resign retire career editor lecturer",
    "P127 P749": "own acquire buy bought purchase sell sold subsidiary merge",
    "P155": "follow after sequel previous precede",
    "P159": "based headquartered located founded company university",
    "P166 P1346": "win won winner receive receipt recipient corecipient share earn laureate honour honor gave given "
    "induct awarded named voted appointed",
    "P1082": "people inhabitant resident",
    "P1365": "succeed successor merge merger replace follow predecessor after former form",
    "P156 P1366": "succeed successor replace follow merge",
    "P1411": "nominate nominee",
    "P1706": "with share jointly co alongside together both",
}
_WORDS = {property_id: words.split() for ids, words in _WORDING.items() for property_id in ids.split()}

_PERIOD_VERB = re.compile(
    r"\b(?:(?P<start>join\w*|bec[ao]m\w*|beg[aiu]n\w*|start\w*|elected|appointed|named|sworn|assumed|took|founded|formed"
    r"|established|created|opened|sign(?:ed|ing)|debut\w*|married|enter\w*|enrolled|admitted|promoted|hired|crowned)"
    r"|(?P<end>until|left|leav\w+|resign\w*|retir\w*|graduat\w*|end(?:ed|ing)?|ceased|dissol\w*|abolished|closed|died"
    r"|divorced|death|assassinat\w*|defeat\w*|lost|stepp\w*|depos\w*|ousted|dismissed|sacked|released|withdr\w*"
    r"|abdicat\w*|last|final|overthr\w*|disbanded)"
    r"|(?P<both>merg\w*|mov(?:ed|ing)|transferred|traded|sold|acquired|purchased|bought|succeeded|replaced|renamed))\b",
    re.IGNORECASE,
)
_TOWARDS = re.compile(r"\bto(?: the)?(?: [A-Z]\w*)*$")
_DEGREE = re.compile(
    r"\b(?:earn|receiv|obtain|complet|grant|took|finish|gain)\w* .{0,60}?(?:degree|doctora|Ph|[BM] ?\.? ?[ASD])"
)
_NEW_CLAUSE = re.compile(
    r";|\b(?:and|but) (?:, )?(?:\w+ly |later |then |also |he |she |it |they )*"
    r"(?:was|is|has|had|won|became|went|\w{3,}ed)\b"
    r"|\b(?:before|after|while|although|though|whereas)\b"
)
_NAME = r"\b(?!DATE)[A-Z]\w+"
_RIVAL_DATE = {
    # Another date, then a break, then another name: "[the A] in 1950 and the B in [1960]", and its mirror image.
    "after": re.compile(rf"DATE\b.*(?:\band\b|\bbut\b|\bthen\b|[,;]).*{_NAME}"),
    "before": re.compile(r"(?:\band\b|\bbut\b|\bthen\b|[,;]) [^(]*DATE"),
}
_LIST = re.compile(r"(?:(?:,|and|[A-Z]\w*|\.)(?: |$))+")
_SOMEONE_ELSE = re.compile(
    r"(?:' s )?(?:\w+ )?(?:father|mother|son|daughter|brother|sister|husband|wife|uncle|aunt|nephew|niece|cousin"
    r"|student|teacher|friend|colleague|successor|predecessor)s?\b"
)


def is_a_life_date(fact: Reading) -> bool:
    if not fact.date or fact.relation_id in _OF_A_LIFE:
        return False
    follows_the_name = fact.value > fact.head and re.fullmatch(r"\([^)]*", fact.between(fact.head, fact.value))
    years = {time[:4] for time in fact.life}
    return fact.date.role == "life" or bool(follows_the_name and fact.date.value[:4] in years)


def is_a_vague_date(fact: Reading) -> bool:
    """A century or a decade agrees with every day in it, and states none."""
    return bool(fact.date and fact.date.value.endswith("X") and fact.date.value != fact.stated_value)


def marks_another_end(fact: Reading) -> bool:
    """The date's own wording decides, as in "from 1990", and failing that the nearest verb, as in "left in 1990"."""
    if not fact.date or fact.qualifier_id not in (_START_TIME, _END_TIME):
        return fact.qualifier_id == _POINT_IN_TIME and fact.text(0, fact.value[0]).lower().endswith(("since", "until"))
    last = max(fact.tail, fact.value)[0]
    verbs = [*_PERIOD_VERB.finditer(fact.text(0, last))][-1:] or [*_PERIOD_VERB.finditer(fact.text(last))]
    graduated = fact.relation_id == _EDUCATED_AT and _DEGREE.search(" ".join(fact.tokens[max(0, last - 16) : last]))
    marked = "end" if graduated else verbs[0].lastgroup if verbs else None
    if marked and _TOWARDS.search(fact.text(0, fact.tail[0])):
        marked = "start"
    marked = fact.date.role or marked
    return marked == "end" if fact.qualifier_id == _START_TIME else marked not in ("end", "both")


def belongs_to_another_clause(fact: Reading) -> bool:
    """The value is cut off from the fact by another date and its own phrase, or by a new clause."""
    if not fact.date:
        nearer = min(fact.head, fact.tail, key=lambda span: distance(span, fact.value))
        is_far = distance(nearer, fact.value) > _REACH and fact.qualifier_id not in _WORDED_QUALIFIERS
        return is_far or ";" in fact.between(nearer, fact.value)
    if _dates_another_name(fact):
        return True
    # What the sentence says of its subject comes second, and that is what a date goes with.
    between = fact.between(max(fact.head, fact.tail), fact.value)
    if _RIVAL_DATE["after" if fact.value > max(fact.head, fact.tail) else "before"].search(between):
        return bool(re.search(_NAME, between))
    opens_the_sentence = fact.value[0] <= 2 and ";" not in between
    clause = _NEW_CLAUSE.search(between)
    return bool(clause and not opens_the_sentence and (not fact.date.role or re.search(_NAME, between[clause.end() :])))


def lacks_the_relation(fact: Reading) -> bool:
    """No word says it. A tacit relation needs none, unless the words between the two say another relation."""
    if _says(fact, fact.relation_id):
        return False
    return fact.relation_id not in _TACIT_RELATIONS or any(_says(fact, rival) for rival in fact.relations_of_pair)


def lacks_the_qualifier(fact: Reading) -> bool:
    are_listed = _LIST.fullmatch(fact.between(fact.head, fact.value))  # "Vey and Orr won" says "together with"
    return fact.qualifier_id in _WORDED_QUALIFIERS and not are_listed and not _says(fact, fact.qualifier_id)


def is_about_someone_else(fact: Reading) -> bool:
    """In "Her husband joined Acme", the head is only an owner."""
    following = fact.text(fact.head[1])
    is_owner = following.startswith("' s ") or fact.tokens[fact.head[0]].lower() in ("his", "her")
    return is_owner and fact.relation_id not in _KINSHIP and bool(_SOMEONE_ELSE.match(following))


RULES: dict[str, Callable[[Reading], bool]] = {
    "date of a birth or death": is_a_life_date,
    "date too vague": is_a_vague_date,
    "date does not mark this end of the period": marks_another_end,
    "value belongs to another clause": belongs_to_another_clause,
    "nothing says the relation": lacks_the_relation,
    "nothing says the qualifier": lacks_the_qualifier,
    "said of someone else": is_about_someone_else,
}


def doubt(fact: Reading) -> str | None:
    """Return why the sentence does not state the fact, or None if it does."""
    return next((reason for reason, holds in RULES.items() if holds(fact)), None)


def _dates_another_name(fact: Reading) -> bool:
    """Tell whether the value is in brackets that hold neither head nor tail, and that follow some other name."""
    opening = max((index for index in range(fact.value[0]) if fact.tokens[index] in "()"), default=0)
    if fact.tokens[opening] != "(" or opening < max(fact.head, fact.tail)[0] < fact.value[0]:
        return False
    continues_the_tail = opening >= fact.tail[1] and re.fullmatch(r"(?:of .*)?", fact.text(fact.tail[1], opening))
    return opening != fact.head[1] and not continues_the_tail


def _says(fact: Reading, property_id: str) -> bool:
    return fact.says(property_id, _WORDS.get(property_id, ()))
