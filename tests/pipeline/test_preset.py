"""The settings by which the paper's preset writes what HyperRED has."""

from tests.world import AWARD, END, FEMALE, START, WHEN, export


def test_only_hyperreds_pronouns_are_entities(world):
    text = "'''Ada Vey''' is a poet. She won the [[Prize]] in 1950. In 1960, she won the Prize. Her Prize came in 1970."
    vey, prize = world.item("Ada Vey", text, gender=FEMALE), world.item("Prize")
    for year in ("1950", "1960", "1970"):
        world.state(vey, AWARD, prize, {WHEN: year})
    built = world.build(pronouns="paper", verify="none")
    assert built.rows("SELECT head_text, value_text FROM aligned_facts") == [("She", "1950")]
    assert built.report["stages"]["tag"]["dropped"] == {"pronoun that HyperRED does not use": 2}


def test_two_terms_can_share_one_entry(world):
    text = "'''Ada Vey''' was [[mayor]] from 1950 to 1955 and from 1960 to 1965."
    vey, mayor = world.item("Ada Vey", text, gender=FEMALE), world.item("Mayor")
    for start, end in (("1950", "1955"), ("1960", "1965")):
        world.state(vey, "P39", mayor, {START: start, END: end})

    def entries(built):
        [sentence] = built.lines("train")
        return [len(entry["qualifiers"]) for entry in sentence["relations"]]

    assert entries(world.build(verify="none")) == [2, 2]
    assert entries(export(world.out, merge_terms=True)) == [4]
