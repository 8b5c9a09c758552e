import json
from collections import Counter

import pytest

from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from hyperred_build.wikimedia.wikipedia.wikitext.sections import (
    MAX_ARTICLE_LENGTH,
    MAX_PAGE_LENGTH,
    MAX_SECTIONS,
    extract_article,
)
from hyperred_build.wikimedia.wikipedia.wikitext.templates import load_templates
from tests.world import AWARD, EMPLOYER, FEMALE, MALE, START, WHEN, build


def read(wikitext):
    dropped = Counter()
    return extract_article(wikitext, load_templates(), dropped), dropped


@pytest.mark.parametrize(
    "body",
    [
        "{|\n|-\n| She won.\n|}\nShe left.",
        "<gallery>\nV.jpg|She won.\n</gallery>\n[[File:V.jpg|thumb|She won.]]\nShe left.",
        "{{Main|Orby}}\n{{Infobox mayor\n| note = She won.\n}}\nShe left.<ref>She won.</ref>",
        "She left. Her prizes were:\n* The Orby Prize, 1950.\n# The Vey Medal.\n; Others",
        "<ol><li>She won.</li><li value=3>\nShe lost.</ol>She left.",
        "The sum is\n:<math>x</math>\nwhere x is small. She left.",
        "'''Books'''\n\nShe left.",
        "She left.\n== Notes and references ==\nShe won.\n=== Books ===\nShe won.\n==See also==\nShe won.",
        "She <!--\n== Hidden ==\n-->left.<ref>\n== Hidden ==\nShe won.</ref>",
    ],
)
def test_a_section_gives_its_prose_alone(body):
    article, _ = read(f"Vey was mayor.\n== Life ==\n{body}")
    assert (article.text, article.sections) == ("Vey was mayor.\nShe left.", [(15, "Life")])


def test_spans_count_from_the_start_of_the_article_and_only_its_introduction_has_bold_names():
    page = "'''Vey''' of [[Orby]].\n==Notes==\n===Old===\nNo.\n==Life==\r\n=== In ''[[Rome]]''<ref>x</ref> ===\r\n"
    article, _ = read(page + "She met '''[[Tom Orr|Orr]]''' on {{unheard of}} days.")
    assert article.text == "Vey of Orby.\nShe met Orr on  days."
    assert [(article.text[start:stop], title) for start, stop, title in article.links] == [
        ("Orby", "Orby"),
        ("Orr", "Tom Orr"),
    ]
    assert (article.sections, article.unrendered) == ([(13, "In Rome")], [28])
    assert article.bold == extract_lead(page).bold == [(0, 3)]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("{{cite", "malformed page: unclosed template"),
        ("<ref>", "malformed page: unclosed tag"),
        ("[" * 41, "over limit: nesting"),
        ("word " * 10_001, "over limit: length"),
    ],
    ids=range(4),
)
def test_a_bad_section_or_introduction_is_counted_and_costs_no_other(fault, reason):
    article, dropped = read(f"Vey {fault}.\n== A ==\nShe came.\n== B ==\nShe {fault}.\n== C ==\nShe left.")
    assert (article.text, dropped) == ("She came.\nShe left.", {f"section: {reason}": 2})


@pytest.mark.parametrize(
    ("body", "read_in_full"),
    [
        ("She left.", MAX_SECTIONS),
        ("She left. " * 4_000, MAX_ARTICLE_LENGTH // 40_000 + 1),
        (f"She left.<ref>{'x' * 1_000_000}</ref>", MAX_PAGE_LENGTH // 1_000_000),
    ],
    ids=["sections", "text", "wikitext"],
)
def test_an_article_past_a_limit_keeps_its_beginning(body, read_in_full):
    article, dropped = read("Vey." + f"\n== A ==\n{body}" * (read_in_full + 2))
    assert len(article.sections) == read_in_full
    assert dropped == {"section: over limit: article length, with all after it": 1}


@pytest.mark.slow
def test_sections_add_facts_to_a_folder_and_leave_those_of_the_introduction_as_they_were(world):
    vey = world.item(
        "Ada Vey",
        "'''Ada Vey''' met [[Tom Orr]]. Orr won the [[Orby Prize]] in 1950."
        "\n== Work ==\nShe met [[Bob Orr]]. Vey joined [[Acme]] in 1960.\n* Vey joined Acme in 1960.",
        gender=FEMALE,
    )
    acme = world.item(
        "Acme",
        "'''Acme''' is a company.\n== Mills ==\nA mill was built. It won the [[Orby Prize]] in 1970."
        " The venture won the Orby Prize in 1971. The company grew. It won the Orby Prize in 1972.",
    )
    prize, orr = world.item("Orby Prize"), world.item("Tom Orr", gender=MALE)
    world.item("Bob Orr", gender=MALE)
    world.state(orr, AWARD, prize, {WHEN: "1950"})
    world.state(vey, EMPLOYER, acme, {START: "1960"})
    for year in ("1970", "1971", "1972"):
        world.state(acme, AWARD, prize, {WHEN: year})
    of_introductions = "SELECT fact_id, head_span, tail_span, value_span, score, split FROM facts WHERE section IS NULL"

    built = world.build()
    facts, exported = built.rows(of_introductions), built.exported
    built = build(out=world.out, sections="all")
    assert built.rows(of_introductions) == facts
    found = built.rows("SELECT value_text, section FROM aligned_facts ORDER BY ALL")
    assert found == [("1950", None), ("1960", "Work"), ("1972", "Mills")]
    lines = b"".join(text for name, text in built.exported.items() if name.startswith("provenance")).splitlines()
    assert {json.loads(line)["articles"][0]["section"] for line in lines} == {None, "Work", "Mills"}
    assert b"{name: section, dtype: string}" in built.exported["README.md"]
    assert build(out=world.out, sections="introduction").exported == exported
