import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings import Settings
from tests.world import AWARD, EMPLOYER, END, FEMALE, OFFICE, START, WHEN, World, export, term

CAPITAL_OF, PLACE_OF_DEATH, COUNTRY, TOGETHER, NOMINATED = "P1376", "P20", "P17", "P1706", "P1411"
OTHER_END, CLAUSE = "date does not mark this end of the period", "value belongs to another clause"
NO_RELATION, DENIED = "nothing says the relation", "denied or only intended"
NO_QUALIFIER = "nothing says the qualifier"
REPLACES, REPLACED_BY, TEAM, MATCHES, GOALS = "P1365", "P1366", "P54", "P1350", "P1351"
UNSEEN = "P99999"  # the weights know nothing of it but the names that its graph gives

# A sentence about Vey, her statement (relation, tail, qualifier, value), and why it is unstated, if it is.
CASES = [
    ("From 1990 to 1999, Vey was the capital of [[Veyland]].", CAPITAL_OF, "Veyland", END, "1990", OTHER_END),
    ("From 1990 to 1999, Vey was the capital of [[Veyland]].", CAPITAL_OF, "Veyland", END, "1999", None),
    ("She left [[Acme]] in 1971.", EMPLOYER, "Acme", START, "1971", OTHER_END),
    ("She left [[Acme]] in 1971.", EMPLOYER, "Acme", END, "1971", None),
    ("She joined [[Acme]] in 1971.", EMPLOYER, "Acme", END, "1971", OTHER_END),
    ("She moved to [[Acme]] to work in 1971.", EMPLOYER, "Acme", END, "1971", OTHER_END),
    ("She has been [[Mayor]] since 1971.", OFFICE, "Mayor", WHEN, "1971", OTHER_END),
    ("She received her PhD from [[Orby]] in 1967.", "P69", "Orby", END, "1967", None),
    ("She worked in [[Orby]], [[Veyland]].", PLACE_OF_DEATH, "Orby", COUNTRY, "Veyland", NO_RELATION),
    ("She died in [[Orby]], [[Veyland]].", PLACE_OF_DEATH, "Orby", COUNTRY, "Veyland", None),
    ("She was not nominated for the [[Orby Prize]] in 1950.", NOMINATED, "Orby Prize", WHEN, "1950", DENIED),
    ("She was nominated for the [[Orby Prize]] in 1950, but lost.", NOMINATED, "Orby Prize", WHEN, "1950", None),
    ("She was shortlisted for the [[Orby Prize]] in 1950.", NOMINATED, "Orby Prize", WHEN, "1950", None),
    ("'''Vey''' (1901–1948) was a [[Mayor]].", OFFICE, "Mayor", END, "1948", "date of a birth or death"),
    ("She was [[Mayor]] until her death in 1948.", OFFICE, "Mayor", END, "1948", None),
    ("She was a [[Mayor]] of the 20th century.", OFFICE, "Mayor", START, "1948", "date too vague"),
    ("She won the [[Orby Prize]] in 1950 and the [[Medal]] in 1960.", AWARD, "Orby Prize", WHEN, "1960", CLAUSE),
    ("She won the [[Orby Prize]] in 1950 and the [[Medal]] in 1960.", AWARD, "Orby Prize", WHEN, "1950", None),
    ("She won the 1950 [[Medal]] and the 1960 [[Orby Prize]].", AWARD, "Orby Prize", WHEN, "1950", CLAUSE),
    ("She won the [[Orby Prize]] in 1950, 1955 and 1960.", AWARD, "Orby Prize", WHEN, "1960", None),
    ("She won the [[Orby Prize]], and retired in 1960.", AWARD, "Orby Prize", WHEN, "1960", CLAUSE),
    ("She won the [[Orby Prize]] for Milk (1950).", AWARD, "Orby Prize", WHEN, "1950", CLAUSE),
    ("She won the [[Orby Prize]] with [[Orr]].", AWARD, "Orby Prize", TOGETHER, "Orr", None),
    ("Vey and [[Orr]] won the [[Orby Prize]].", AWARD, "Orby Prize", TOGETHER, "Orr", None),
    ("She won the [[Orby Prize]] from [[Orr]].", AWARD, "Orby Prize", TOGETHER, "Orr", NO_QUALIFIER),
    ("In May she succeeded [[Orr]] as the town's [[Mayor]].", OFFICE, "Mayor", REPLACES, "Orr", None),
    ("In May she succeeded [[Orr]] as the town's [[Mayor]].", OFFICE, "Mayor", REPLACED_BY, "Orr", NO_QUALIFIER),
    ("She quit as [[Mayor]] and was replaced by [[Orr]].", OFFICE, "Mayor", REPLACES, "Orr", NO_QUALIFIER),
    ("She quit as [[Mayor]] and was replaced by [[Orr]].", OFFICE, "Mayor", REPLACED_BY, "Orr", None),
    ("For [[Acme]] she played 64 games and scored 9 goals.", TEAM, "Acme", MATCHES, 64, None),
    ("For [[Acme]] she played 64 games and scored 9 goals.", TEAM, "Acme", MATCHES, 9, NO_QUALIFIER),
    ("For [[Acme]] she played 64 games and scored 9 goals.", TEAM, "Acme", GOALS, 9, None),
    ("She never took up her place at [[Acme]] in 1971.", EMPLOYER, "Acme", START, "1971", DENIED),
    ("Her husband joined [[Acme]] in 1950.", EMPLOYER, "Acme", START, "1950", "said of someone else"),
    ("Despite much praise, Vey did not win the [[Orby Prize]] in 1950.", AWARD, "Orby Prize", WHEN, "1950", DENIED),
    ("In 1950 Vey politely declined the [[Orby Prize]].", AWARD, "Orby Prize", WHEN, "1950", DENIED),
    ("She declined the [[Medal]], but won the [[Orby Prize]] in 1950.", AWARD, "Orby Prize", WHEN, "1950", None),
    ("A lawyer, she was a Green candidate for [[Mayor]] in 1971.", OFFICE, "Mayor", START, "1971", DENIED),
    ("She narrowly lost the vote for [[Mayor]] in 1971.", OFFICE, "Mayor", START, "1971", DENIED),
    ("She became [[Mayor]] in 1971, and lost the office in 1975.", OFFICE, "Mayor", START, "1971", None),
    ("She has been sponsored by [[Acme]] since 1971.", UNSEEN, "Acme", START, "1971", None),
    ("She has been suing [[Acme]] since 1971.", UNSEEN, "Acme", START, "1971", NO_RELATION),
]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("cases"))
    items = {name: world.item(name) for name in ("Veyland", "Acme", "Mayor", "Orby", "Orby Prize", "Medal", "Orr")}
    for number, (text, relation, tail, qualifier, value, _) in enumerate(CASES):
        vey = world.item(f"Vey ({number})", text, gender=FEMALE)
        world.state(vey, relation, items[tail], {qualifier: items.get(value, value)})
    world.entities[NOMINATED] = {"id": NOMINATED, "aliases": {"en": [term("shortlisted for")]}}
    world.entities[PLACE_OF_DEATH] = {"id": PLACE_OF_DEATH, "labels": {"en": term("place of death")}}
    world.entities[UNSEEN] = {"id": UNSEEN, "labels": {"en": term("patron")}, "aliases": {"en": [term("sponsored by")]}}
    return world.build(max_per_statement=0)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{case[0]} {case[3]}={case[4]}" for case in CASES])
def test_each_case_aligns_and_is_dropped_only_if_unstated(cases, number):
    ((score, dropped),) = cases.rows(f"SELECT score, dropped FROM aligned_facts WHERE title = 'Vey ({number})'")
    if reason := CASES[number][-1]:
        assert dropped == f"unstated: {reason}"
    assert (score >= Settings().threshold) == (reason is None)  # which no drop for another reason can hide


@pytest.fixture
def won_and_lost(world):
    prize = world.item("Orby Prize")
    for name, verb in (("Ada", "won"), ("Eva", "did not win"), ("Ida", "mocked")):
        world.state(world.item(name, f"{name} {verb} the [[Orby Prize]] in 1950."), AWARD, prize, {WHEN: "1950"})
    return world


def test_verification_can_be_turned_off(won_and_lost):
    assert "Ida" not in won_and_lost.build().column("SELECT title FROM facts")
    assert len(won_and_lost.build(verify="none").facts("facts")) == 3


def test_export_moves_the_threshold_without_scoring_again(won_and_lost):
    built = won_and_lost.build()
    scores = dict(built.rows("SELECT title, score FROM aligned_facts"))
    assert scores["Ada"] > 0.9 > 0.1 > scores["Eva"]
    assert built.column("SELECT title FROM facts") == ["Ada"]

    scored = built.shard_times["verify"]
    export(built.out, threshold=0)
    assert len(built.facts("facts")) == 3
    assert built.shard_times["verify"] == scored


@pytest.mark.parametrize("given", [{"verify": "rules"}, {"verify": "NLI"}, {"nli_threshold": 0.5}])
def test_a_setting_of_the_rules_or_of_entailment_names_its_successor(given):
    with pytest.raises(BuildError, match="Leave it out, and set threshold"):
        Settings.load(**given)
