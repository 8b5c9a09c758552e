"""Our commands, applied to the graph by a small model of QuickStatements' rules."""

import re
from collections import defaultdict

import pytest

from hyperred.extraction.formats.quickstatements import _time

_PARTLY_READ = "the graph has it as deprecated, or with a qualifier that was not read"
CASES = {
    # The graph has one term, from 1950-03-01 to 1954.
    "Ada Vey was Mayor of Orby from 1950 to 1954.": "the graph has it",
    "Ada Vey was Mayor of Orby from 1950 to 1955.": "the graph has another value",
    "Ada Vey was Mayor of Orby from 1954 to 1958.": "!P39 P580 1954/9 P582 1958/9",
    # One new term from two documents, and a second term.
    "Ada Vey was Governor of Veyland from 1970 to 1974.": "another line may be the same statement",
    "Ada Vey was Governor of Veyland from June 1970 to 1974.": "!P39 P580 1970-06/10 P582 1974/9",
    "Ada Vey was Governor of Veyland from 1980 to 1984.": "!P39 P580 1980/9 P582 1984/9",
    # The graph has a start in 1970, and no end.
    "Tom Orr was Governor of Veyland from June 1970 to 1974.": "P39 P582 1974/9",
    "Tom Orr was Governor of Veyland from 1970, at Easter 1970.": "the graph has it",
    "Tom Orr was Governor of Veyland until 1984.": "the graph's statement may be another term",
    "Tom Orr was Governor of Veyland from 1950 to 1954.": "another line completes a statement with that tail",
    # The graph has two terms, of which the first has no end.
    "Eva Lind was Mayor of Orby from 1930 to 1934.": "the graph has several statements with that tail",
    # The graph has one statement without qualifiers.
    "Eva Lind was Governor of Veyland from 1950 to 1954.": "P39 P580 1950/9 P582 1954/9",
    "Eva Lind was Governor of Veyland from 1980 to 1984.": "another line completes a statement with that tail",
    # The graph has a deprecated statement after a bare one, and a term whose end is "unknown value".
    "Nils Berg was Mayor of Orby from 1950 to 1954.": _PARTLY_READ,
    "Nils Berg was Governor of Veyland from 1970 to 1974.": _PARTLY_READ,
    # The graph has 5,212 in 1950, and 7,719 without a date.
    "Karsk had a population of 5,200 in 1950.": "the graph has it",
    "Karsk had a population of 6,050 in 1950.": "the graph has another value",
    "Karsk had a population of 7,700 in 1960.": "the graph may write its tail otherwise",
    "Karsk had a population of 7,719 in 1960.": "P1082 P585 1960/9",
    "Karsk had a population of 6,050 in 1066.": "!P1082 P585 1066/9/J",
    "Unread Person was Mayor of Orby from 1950 to 1954.": "cannot tell whether the graph has it",
    "Tom Orr won the Heron Medal and $9,000.": "its unit is ambiguous",
}
HEADS = ["Ada Vey", "Tom Orr", "Eva Lind", "Nils Berg", "Unread Person"]
BOUNDS = [
    *(f"start | from {date}" for date in (1930, 1950, 1954, 1970, "June 1970", 1980)),
    *(f"end | to {year}" for year in (1934, 1954, 1955, 1958, 1974, 1984)),
    "end | until 1984",
    "when | Easter 1970",
]
FACTS = [
    *(
        f"{head} | office | {office} | {bound}"
        for head in HEADS
        for office in ("Mayor of Orby", "Governor of Veyland")
        for bound in BOUNDS
    ),
    *(
        f"Karsk | population | {count} | when | {year}"
        for count in ("5,200", "6,050", "7,700", "7,719")
        for year in (1066, 1950, 1960)
    ),
    "Tom Orr | award | Heron Medal | money | 9,000",
]


def statements_of(world):
    """Return the qualifiers of each statement, by head, relation and tail, with values as the tool spells them."""

    def spelt(snak):
        value = snak.get("datavalue", {"value": {"id": "somevalue"}})["value"]
        if "time" in value:
            return f"{value['time']}/{value['precision']}"
        return value.get("id") or value["amount"].removeprefix("+")

    statements = defaultdict(list)
    for head, entity in world.entities.items():
        for relation, claims in entity.get("claims", {}).items():
            for claim in claims:
                qualifiers = {(name, spelt(snak)) for name, (snak,) in claim.get("qualifiers", {}).items()}
                statements[head, relation, spelt(claim["mainsnak"])].append(qualifiers)
    return statements


def apply(lines, statements):
    """A "!" always creates. Any other line adds to the last statement with that very tail, or creates the first."""
    for line in lines:
        head, relation, tail, *cells = line.split(" /* ")[0].split("\t")
        with_that_tail = statements[head, relation.removeprefix("!"), tail]
        if relation.startswith("!") or not with_that_tail:
            with_that_tail.append(set())
        with_that_tail[-1].update(zip(cells[::2], cells[1::2], strict=True))


def test_only_what_is_missing_is_written_and_running_it_twice_spoils_nothing(extract, graph):
    lines = extract(CASES, *FACTS, out="out.qs", verify="none").read_text().splitlines()
    written = {}
    for line in lines:
        command, sentence = re.fullmatch(r"(.*) /\* .*?\)\. (.*) \*/", line).groups()
        _, relation, _, *cells = re.sub(r"\+|(-00)*T00:00:00Z", "", command).split("\t")
        written[sentence] = " ".join([relation, *cells])
    assert written == {text: outcome for text, outcome in CASES.items() if "/" in outcome}
    reasons = [f"not for QuickStatements: {outcome}" for outcome in CASES.values() if "/" not in outcome]
    assert extract.summary.dropped == {reason: reasons.count(reason) for reason in reasons}
    assert extract.summary.statements == len(lines)

    before, once, twice = (statements_of(graph) for _ in range(3))
    apply(lines, once)
    apply(lines * 2, twice)
    for triple, statements in twice.items():
        count = len(before[triple])
        assert statements[:count] == once[triple][:count]
        assert all(statement in once[triple] for statement in statements)
        assert all(len(dict(statement)) == len(statement) for statement in statements), "a qualifier has two values"
        if count > 1:
            assert statements[:count] == before[triple]


def test_a_folder_that_did_not_note_deprecated_statements_gets_only_new_ones(extract, graph, build_without):
    old = build_without("partly_read")
    texts = ["Nils Berg was Mayor of Orby from 1950 to 1954.", "Ada Vey was Mayor of Orby from 1980 to 1984."]
    (line,) = extract(texts, *FACTS, build=old, out="out.qs", verify="none").read_text().splitlines()
    assert line.startswith(f"{graph.ids['Ada Vey']}\t!P39")
    assert "build the folder again" in str(extract.summary.dropped)


@pytest.mark.parametrize(
    ("date", "written"),
    [
        ("1066-10-14", "+1066-10-14T00:00:00Z/11/J"),
        ("-0044-03", "-0044-03-00T00:00:00Z/10/J"),
        ("1582", "+1582-00-00T00:00:00Z/9/J"),
        ("1583", "+1583-00-00T00:00:00Z/9"),
        ("2018-Q4", "+2018-00-00T00:00:00Z/9"),
        ("19XX", "+1901-00-00T00:00:00Z/7"),
    ],
)
def test_a_date_up_to_1582_is_julian(date, written):
    assert _time(date) == written
