import json
import shutil

import pytest

import hyperred
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.verifier import linear
from hyperred_build.verifier.facts import Assessment, Reason
from hyperred_build.verifier.taught import taught_path
from tests.world import END, OFFICE, START

STRANGER = (
    "Dana  Whitlock is a politician.\r\n\r\nShe was Mayor of Orby from January 3, 2021 to 2023 and\r\n"
    "from 2027 to 2031. Senator Whitlock won the Lark Prize in 2040 and 2042."
)
HER_FACTS = [
    *(
        f"She | office | Mayor of Orby | {each}"
        for each in ("start | 2021", "end | 2023", "start | 2027", "end | 2031")
    ),
    *(f"Senator Whitlock | award | the Lark Prize | when | {year}" for year in (2040, 2042)),
]


def values(statement):
    return [qualifier["value"] for qualifier in statement["qualifiers"]]


@pytest.mark.parametrize("has_build", [True, False])
def test_a_stranger_keeps_her_full_name_and_each_term_is_a_statement(extract, graph, has_build):
    found = extract([STRANGER], *HER_FACTS, build=graph.out if has_build else None)
    assert list(map(values, found)) == [["2021-01-03", "2023"], ["2027", "2031"], ["2040"], ["2042"]]
    assert {(each["head"]["id"], each["head"]["name"]) for each in found} == {(None, "Dana Whitlock")}
    first = found[0]
    ids = [first["relation"]["id"], first["tail"]["id"], *(each["id"] for each in first["qualifiers"]), first["known"]]
    assert ids == ([OFFICE, graph.ids["Mayor of Orby"], START, END, "no"] if has_build else [None] * 5)
    assert (found[2]["tail"]["id"], found[2]["tail"]["name"]) == (None, "Lark Prize")
    parts = [part for each in found for part in (each["head"], each["tail"], *each["qualifiers"])]
    assert [STRANGER[part["start"] : part["end"]] for part in parts[:3]] == ["She", "Mayor of Orby", "January 3, 2021"]
    assert all(STRANGER[part["start"] : part["end"]] == part["text"] for part in parts)


def test_a_category_is_one_ceremonys_prize_only_if_a_statement_bears_that_out(extract, graph):
    texts = ["Ada Vey won Best Actor in 1940.", "At the Lark festival, Ada Vey won Best Actor in 1944."]
    found = extract(texts, *(f"Ada Vey | award | Best Actor | when | {year}" for year in (1940, 1944)), verify="none")
    assert [each["tail"]["id"] for each in found] == [graph.ids["Best Actor"], None]


def test_a_surname_that_two_bear_is_left_alone(extract):
    text = "Ines Marr and Kwame Marr met. Marr was Mayor of Orby from 1990."
    (found,) = extract([text], "Marr | office | Mayor of Orby | start | 1990")
    assert (found["head"]["id"], found["head"]["name"]) == (None, "Marr")


def test_no_word_is_taken_for_a_stranger_who_may_be_the_subject_or_nobody(extract):
    town = {
        "subject": "Orby",
        "text": "Orby is a town. Built on a hill, it grew. It had a population of 1,200 in 1950.",
    }
    person = {"subject": "Ada Vey", "text": "Tante Ada was Governor of Veyland from 1970."}
    facts = ["It | population | 1,200 | when | 1950", "Tante Ada | office | Governor of Veyland | start | 1970"]
    found = extract([town, person], *facts)
    assert [(each["head"]["name"], each["known"]) for each in found] == [("Orby", "yes"), ("Tante Ada", None)]


CASES = {
    "Ada Vey was Mayor of Orby from 1950 to 1954.": "yes",
    "Ada Vey was Mayor of Orby from 1950 to 1955.": "other value",
    "Tom Orr was Governor of Veyland from 1970 to 1974.": "lacks qualifier",
    "Ada Vey won the Heron Medal in 1960.": "lacks qualifier",  # which the graph has with no qualifier
    "Ada Vey was Governor of Veyland from 1970 to 1974.": "no",
    "Ada Vey was Treasurer from 1970 to 1974.": "no",
    "Ada Vey was Burgomaster from 1950 to 1954.": None,  # perhaps her office by another name
    "Orby had a population of 1,200 in 1950.": "yes",
    "Orby had a population of 1,750 in 1950.": "other value",
    "Orby had a population of 3,400 in 1960.": "lacks qualifier",
    "Orby had a population of 1,750 in 1960.": "no",
    "Unread Person was Governor of Veyland from 1970 to 1974.": None,
    "Lars Eide was Governor of Veyland from 1970 to 1974.": None,  # without an article, so not read
    "He was Governor of Veyland from 1970 to 1974.": None,
    "Karl Tom Orr was Governor of Veyland from 1970 to 1974.": None,  # perhaps Tom Orr
}
HEADS = ["Ada Vey", "Unread Person", "Lars Eide", "He", "Tom Orr"]
OFFICES = ["Mayor of Orby", "Governor of Veyland", "Treasurer", "Burgomaster"]
BOUNDS = ["start | 1950", "end | 1954", "end | 1955", "start | 1970", "end | 1974"]
FACTS = [
    *(f"{head} | office | {office} | {bound}" for head in HEADS for office in OFFICES for bound in BOUNDS),
    *(f"Orby | population | {count} | when | {year}" for count in ("1,200", "1,750", "3,400") for year in (1950, 1960)),
    "Ada Vey | award | Heron Medal | when | 1960",
]


def verdicts(found):
    return {each["sentence"]: each["known"] for each in found}


def test_known_says_what_the_graph_has_and_new_keeps_what_it_lacks(extract, tmp_path):
    assert verdicts(extract(CASES, *FACTS, work=tmp_path / "work")) == CASES
    new = extract(CASES, *FACTS, work=tmp_path / "work", new=True)
    assert verdicts(new) == {text: known for text, known in CASES.items() if known not in ("yes", None)}
    assert extract.summary.dropped["not known to be new"] == len(CASES) - len(new)


def test_known_never_claims_that_what_was_not_read_is_lacking(extract, build_without):
    """Make the folder one that was fetched live, and before unqualified amounts were read."""
    old = build_without("literal_edges")
    description = json.loads((old / "build.json").read_text())
    description["settings"] |= {"wikipedia": [], "wikidata": [], "category": ["Mayors"]}
    description["has_every_item"] = False
    (old / "build.json").write_text(json.dumps(description))
    found = verdicts(extract([*CASES, STRANGER], *FACTS, *HER_FACTS, build=old))
    unread = ["Orby had a population of 3,400 in 1960.", "Orby had a population of 1,750 in 1960."]
    assert {text: found.pop(text) for text in CASES} == CASES | dict.fromkeys(unread)
    assert set(found.values()) == {None}


def test_a_users_own_graph_gives_its_own_ids_and_is_read_whole(extract, tmp_path):
    (tmp_path / "graph.csv").write_text(
        "head,relation,tail,qualifier,value\nAda Vey,position held,Mayor of Orby,start time,1950\n"
        "Orby,population,3400,,\nOrby,population,1200,point in time,1950\n"
    )
    (tmp_path / "text.txt").write_text("Ada Vey was Mayor of Orby from 1950.")
    own = {"documents": tmp_path / "text.txt", "graph": tmp_path / "graph.csv", "out": tmp_path / "own"}
    built = hyperred.build(**own, min_count=1, workers=1, progress=False)
    texts = ["Ada Vey was Mayor of Orby from 1950.", "Orby had a population of 3,400 in 1960."]
    found = extract([*texts, "Ada Vey was Treasurer from 1970."], *FACTS, build=built)
    assert [(each["head"]["id"], each["known"]) for each in found] == [
        ("Ada Vey", "yes"),
        ("Orby", "lacks qualifier"),
        ("Ada Vey", "no"),
    ]
    with pytest.raises(hyperred.Error, match="needs Wikidata's ids"):
        extract(texts, build=built, out="out.qs")
    with pytest.raises(hyperred.Error, match="is an input"):
        extract(texts, build=built, out="graph.csv")


def test_the_builds_own_articles_are_read_with_its_links_and_it_is_left_as_it_was(extract, graph):
    def files():
        return {path: path.stat().st_mtime_ns for path in graph.out.rglob("*")}

    before = files()
    found = extract([], *FACTS, "She | award | Heron Medal | when | 1960")
    assert [(each["head"]["id"], each["known"]) for each in found] == [
        (graph.ids["Ada Vey"], known) for known in ("yes", "lacks qualifier")
    ]
    assert found[0]["url"].endswith("/Ada_Vey") and files() == before


def test_the_verifier_refuses_what_a_sentence_denies(extract):
    texts = [f"Ada Vey {words} the Heron Medal in 1960." for words in ("did not win", "hopes to win", "won")]
    assert [each["document"] for each in extract(texts, *FACTS)] == ["2"]
    assert sum(count for reason, count in extract.summary.dropped.items() if reason.startswith("unstated")) == 2
    assert len(extract(texts, *FACTS, verify="none")) == 3


@pytest.mark.parametrize(
    ("score", "options", "count"),
    [(0.8, {}, 0), (0.9, {}, 1), (0.9, {"new": True}, 0), (0.8, {"new": True, "threshold": 0.7}, 1)],
)
def test_the_verifier_must_be_surest_of_what_is_new(extract, monkeypatch, score, options, count):
    monkeypatch.setattr(linear, "weigh", lambda evidence, weights: Assessment(score, Reason.DENIAL))
    assert len(extract(["Ada Vey won the Heron Medal in 1960."], *FACTS, **options)) == count


def test_the_verifier_is_the_one_that_the_build_taught(extract, graph, tmp_path):
    taught = BuildFolder(shutil.copytree(graph.out, tmp_path / "taught"))
    taught.annotations.mkdir(exist_ok=True)
    taught_path(taught).write_text(json.dumps({"hyperred_format": 1, "documents": [], "weights": {}}))
    texts = ["Ada Vey did not win the Heron Medal in 1960."]
    assert [len(extract(texts, *FACTS, build=build, threshold=0.5)) for build in (graph.out, taught.root)] == [0, 1]


def test_a_tail_with_a_date_of_its_own_does_not_take_anothers(extract):
    texts = [
        "Ada Vey was Treasurer from 1950 and Mayor of Orby from 1970.",
        "Ada Vey was Treasurer and Mayor of Orby from 1950.",
    ]
    claimed = ["Treasurer | start | 1950", "Mayor of Orby | start | 1950", "Mayor of Orby | start | 1970"]
    found = extract(texts, *(f"Ada Vey | office | {each}" for each in claimed), verify="none")
    assert [(each["tail"]["text"], *values(each)) for each in found] == [
        ("Treasurer", "1950"),
        ("Mayor of Orby", "1970"),
        ("Treasurer", "1950"),
        ("Mayor of Orby", "1950"),
    ]


def test_new_keeps_each_value_that_the_graph_lacks_beside_one_that_it_has(extract):
    texts = [
        "Eva Lind won the Heron Medal with Tom Orr, Dana Whitlock and Ines Marr.",
        "Eva Lind won the Heron Medal with Ines Marr.",
        "Eva Lind won the Heron Medal with Thomas Orr.",  # perhaps Tom Orr
    ]
    names = ["Tom Orr", "Dana Whitlock", "Ines Marr", "Thomas Orr"]
    found = extract(
        texts, *(f"Eva Lind | award | Heron Medal | with | {name}" for name in names), new=True, verify="none"
    )
    assert [(row["known"], [value["text"] for value in row["qualifiers"]]) for row in found] == [
        ("lacks qualifier", names[:3]),
        ("other value", ["Ines Marr"]),
    ]


def test_the_likely_values_of_a_list_pass_with_a_sure_one(extract, monkeypatch):
    scores = {"Dana Whitlock": 0.8, "Tom Orr": 0.99, "Ines Marr": 0.3, "Bo Lund": 0.8}

    def by_name(self, facts):
        return [Assessment(scores[fact.words(fact.value)], Reason.DENIAL) for fact in facts]

    monkeypatch.setattr(linear.QuickVerifier, "verify", by_name)
    texts = [
        "Ada Vey won the Heron Medal with Dana Whitlock, Tom Orr and Ines Marr, but not with Bo Lund.",
        "Ada Vey won the Heron Medal with Dana Whitlock and Bo Lund.",
    ]
    (found,) = extract(texts, *(f"Ada Vey | award | Heron Medal | with | {name}" for name in scores), new=True)
    assert [value["text"] for value in found["qualifiers"]] == ["Dana Whitlock", "Tom Orr"]


def test_a_value_between_two_dates_joins_the_one_that_lacks_its_like(extract):
    text = "Ada Vey won the Heron Medal with Tom Orr in 1950 and Ines Marr in 1960."
    claimed = ["with | Tom Orr", "with | Ines Marr", "when | 1950", "when | 1960"]
    found = extract([text], *(f"Ada Vey | award | Heron Medal | {fact}" for fact in claimed), verify="none")
    assert [[value["text"] for value in row["qualifiers"]] for row in found] == [
        ["Tom Orr", "1950"],
        ["Ines Marr", "1960"],
    ]


def test_a_bare_dollar_is_the_us_dollar_unless_the_document_or_the_graph_says_otherwise(extract):
    cases = {
        "Ada Vey won the Heron Medal and $5,000.": (["Q4917"], "USD"),
        "Ada Vey won the Heron Medal and 5,000 euros.": (["Q4916"], "EUR"),
        "Ada Vey won the Heron Medal and US$5,000 in Australia.": (["Q4917"], "USD"),
        "Ada Vey won the Heron Medal and $5,000. She lives in Australia.": (["Q4917", "Q259502"], None),
        "Ada Vey won the Heron Medal and $5,000. Entry cost NZ$20 or US$12.": (["Q4917", "Q1472704"], None),
        "Eva Lind won the Heron Medal and $5,000.": (["Q1104069"], "CAD"),
    }
    facts = [f"{head} | award | Heron Medal | money | 5,000" for head in ("Ada Vey", "Eva Lind")]
    amounts = [row["qualifiers"][0] for row in extract(cases, *facts, verify="none")]
    assert [(amount["units"], amount["currency"]) for amount in amounts] == list(cases.values())


def test_a_date_that_is_none_is_counted(extract):
    assert not extract(["Ada Vey was Mayor of Orby from birth."], "Ada Vey | office | Mayor of Orby | start | birth")
    assert extract.summary.dropped == {"words that are no date": 1}
