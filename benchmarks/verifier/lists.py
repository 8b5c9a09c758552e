"""Sentences that pair two lists by order, as "respectively" does. Learning that takes thousands, so they are made."""

import random
from collections.abc import Sequence

from benchmarks.verifier.written import START, WHEN, Sentence, Statement, Wordings, marked_sentence

_AMOUNT = Wordings(("amounts to", "value", "amount", "total", "stood at", "level"))
_SCORED = Wordings(("scored", "points", "score", "result"))
_JOINED = Wordings(("member of", "joined", "belongs to"), ("has member",))
_WON = Wordings(("award received", "won", "prize"), ("winner", "won by"))
_ROLE = Wordings(("role", "position", "office", "title"))

_MEASURES = (
    "rainfall|enrolment|ticket price|wheat harvest|average attendance|road spending|water use|grant to libraries|"
    "cost of repairs|number of visitors|median rent|turnout|freight carried|school budget|timber output|fare|"
    "backlog of cases|amount raised for the roof|energy use of the campus|catch|share of recycled waste|subsidy"
).split("|")
_PEOPLE = "Ada Vey|Tom Orr|Ines Marr|Bo Lund|Ms. Okoro|Dr. Haas|Ravi Menon|Lucia Ferro|Mr. Teague|Yuki Sato".split("|")
_BODIES = "Orby Rovers|Tarn Guild|Veyland Academy|Heron Trust|Calder Choir|Osk Institute|North Union|Pellam".split("|")
_PRIZES = "Orby Prize|Vey Medal|Heron Award|Golden Reed|Tarn Cup|Lund Fellowship|Silver Oar".split("|")
_ROLES = "chair|treasurer|secretary|captain|Deputy Director|President|head coach|librarian|Vice Chair".split("|")
_AMOUNTS = (
    "${whole} million|${tenths} million|${cents}|£{large}|€{tenths} billion|{tenths}%|{large}|{whole} mm|"
    "{tenths} million|{large} tonnes|{whole}|${large}"
).split("|")
_OPENINGS = ("", "", "", "Overall, ", "According to the survey, ", "As the table shows, ", "Excluding the islands, ")
_ENDINGS = (", respectively.", ", respectively.", " respectively.", ", respectively, and is shown below.", ".")
_PERIODS = (
    "in {}|for {}|during {}|for the years {}|in fiscal {}|as of December 31, {}|at June 30, {}|"
    "for the years ended March 31, {}|at the end of {}|for the three months ended September 30, {}"
).split("|")


def paired_lists(count: int, rng: random.Random) -> list[Sentence]:
    kinds = rng.choices((_amounts_by_year, _amounts_by_measure, _people), (5, 2, 3), k=count)
    return [kind(rng.choice((2, 2, 3, 3, 3, 4)), rng) for kind in kinds]


def _amounts_by_year(size: int, rng: random.Random) -> Sentence:
    measure, amounts = f"[c0 {rng.choice(_MEASURES)}]", _listed("n", _figures(size, rng), rng)
    period = rng.choice(_PERIODS).format(_listed("d", _years(size, rng), rng))
    verb = rng.choice(("was", "was approximately", "totalled", "came to", "amounted to", "reached", "averaged"))
    text = rng.choice(
        (
            f"the {measure} {verb} {amounts} {period}",
            f"the {measure} {period} {verb} {amounts}",
            f"{period}, the {measure} {verb} {amounts}",
            f"we recorded a {measure} of {amounts} {period}",
            f"{period} the council reported {amounts} in {measure}",
        )
    )
    return _sentence(text, [("c0", _AMOUNT, f"n{place}", [(WHEN, f"d{place}")]) for place in range(size)], rng)


def _amounts_by_measure(size: int, rng: random.Random) -> Sentence:
    measures, amounts = _listed("c", rng.sample(_MEASURES, size), rng), _listed("n", _figures(size, rng), rng)
    year = f"[d0 {rng.randrange(1950, 2026)}]"
    text = rng.choice((f"in {year}, the {measures} were {amounts}", f"the {measures} came to {amounts} in {year}"))
    return _sentence(text, [(f"c{place}", _AMOUNT, f"n{place}", [(WHEN, "d0")]) for place in range(size)], rng)


def _people(size: int, rng: random.Random) -> Sentence:
    people, years = _listed("p", rng.sample(_PEOPLE, size), rng), _listed("d", _years(size, rng), rng)
    bodies, prizes = _listed("o", rng.sample(_BODIES, size), rng), _listed("w", rng.sample(_PRIZES, size), rng)
    roles, points = _listed("r", rng.sample(_ROLES, size), rng), _listed("n", rng.sample(range(2, 99), size), rng)
    person, body = f"[p0 {rng.choice(_PEOPLE)}]", f"[o0 {rng.choice(_BODIES)}]"
    text, head, relation, tail, qualifier, value = rng.choice(
        (
            (f"{people} joined {body} in {years}", "p{}", _JOINED, "o0", START, "d{}"),
            (f"in {years}, {person} became a member of {bodies}", "p0", _JOINED, "o{}", START, "d{}"),
            (f"{person} won the {prizes} in {years}", "p0", _WON, "w{}", WHEN, "d{}"),
            (f"{people} serve {body} as its {roles}", "p{}", _JOINED, "o0", _ROLE, "r{}"),
            (f"the {roles} of {body} are {people}", "p{}", _JOINED, "o0", _ROLE, "r{}"),
            (f"the {prizes} went to {people}", "p{}", _WON, "w{}", None, ""),
            (f"{people} belong to {bodies}", "p{}", _JOINED, "o{}", None, ""),
            (f"{people} scored {points} points", "p{}", _SCORED, "n{}", None, ""),
        )
    )
    facts = [
        (head.format(place), relation, tail.format(place), [(qualifier, value.format(place))] if qualifier else [])
        for place in range(size)
    ]
    return _sentence(text, facts, rng, endings=_ENDINGS[:3])


def _sentence(text: str, facts: Sequence[tuple], rng: random.Random, endings: Sequence[str] = _ENDINGS) -> Sentence:
    text = rng.choice(_OPENINGS) + text + rng.choice(endings)
    sentence = marked_sentence(text[0].upper() + text[1:])
    sentence.stated += [Statement(*fact, unstated_qualifiers=[]) for fact in facts]
    return sentence


def _listed(kind: str, words: Sequence[object], rng: random.Random) -> str:
    """Mark each of the words. A currency's sign and a percent sign stay outside, as they do in a build."""
    marked = []
    for place, text in enumerate(map(str, words)):
        before, _, after = text.partition(text.strip("$£€%"))
        marked.append(f"{before}[{kind}{place} {text.strip('$£€%')}]{after}")
    return ", ".join(marked[:-1]) + rng.choice((" and ", ", and ") if len(marked) > 2 else (" and ",)) + marked[-1]


def _years(size: int, rng: random.Random) -> list[int]:
    first, step = rng.randrange(1960, 2022), rng.choice((1, 1, 1, 2, 5))
    return sorted(range(first, first + size * step, step), reverse=rng.random() < 0.5)


def _figures(size: int, rng: random.Random) -> list[str]:
    form = rng.choice(_AMOUNTS)
    return [
        form.format(whole=number, tenths=f"{number / 10}", cents=f"{number / 13:.2f}", large=f"{number * 137:,}")
        for number in rng.sample(range(8, 999), size)
    ]
