import json

import pytest

import hyperred
from hyperred.cli import main
from tests.world import AWARD, WHEN, World


def prize_world(folder, texts, without_statement=()):
    folder.mkdir()
    world = World(folder)
    prize = world.item("Orby Prize")
    for name, text in texts.items():
        person = world.item(name, text and f"'''{name}''' {text}")
        if name not in without_statement:
            world.state(person, AWARD, prize, {WHEN: "1950"})
    return world


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder, won = tmp_path_factory.mktemp("diff"), "won the [[Orby Prize]] in 1950."
    same = {"Ada Same": won, "Ben Graph": won, "Cy Gone": won, "Di Doubt": "saw the [[Orby Prize]] denied in 1950."}
    before = same | {"Ed Reworded": won, "Flo Text": "is a poet.", "Gil Cut": won, "Hal New": None}
    after = same | {"Ed Reworded": "is a poet who received the [[Orby Prize]] in 1950.", "Flo Text": won}
    after |= {"Gil Cut": "is a poet.", "Hal New": won}
    first = prize_world(folder / "first", before, without_statement=["Ben Graph"]).build()
    second = prize_world(folder / "second", after, without_statement=["Cy Gone"]).build(threshold=0)
    return first.out, second.out


def documents_by_cause(changes):
    return {change.cause: sorted(fact.document_id for fact in change.examples) for change in changes}


def test_each_fact_has_its_cause_and_a_reworded_one_is_no_change(builds):
    diff = hyperred.diff(*builds)
    assert diff.unchanged == 2
    assert documents_by_cause(diff.gained) == {
        "new in the graph": ["Ben Graph"],
        "new in the text": ["Flo Text", "Hal New"],
        "another verdict": ["Di Doubt"],
    }
    assert documents_by_cause(diff.lost) == {"no longer in the graph": ["Cy Gone"], "no longer stated": ["Gil Cut"]}
    named = [(difference.kind, difference.name) for difference in diff.differences]
    assert named == [("setting", "threshold"), ("input", "wikipedia"), ("input", "wikidata")]


def test_a_build_does_not_differ_from_itself(builds):
    diff = hyperred.diff(builds[0], builds[0])
    assert (diff.differences, diff.unchanged, diff.gained, diff.lost) == ([], 4, [], [])


def test_a_fact_that_selection_dropped_gives_the_reason(tmp_path):
    world = prize_world(tmp_path / "world", {"Ada Vey": "won the [[Orby Prize]] in 1950."})
    world.build_tables(min_count=2)
    (lost,) = hyperred.diff(world.build(out=tmp_path / "first").out, world.out).lost
    assert (lost.cause, lost.examples[0].dropped) == ("another selection", "rare relation")


def test_the_command_prints_text_or_json(builds, tmp_path, capsys):
    assert main(["diff", *map(str, builds)]) == 0
    said = capsys.readouterr().out
    assert "setting threshold: 0.7, and now 0.0" in said and "Facts: 2 in both, 4 gained, 2 lost." in said
    assert "Gil Cut won the Orby Prize in 1950." in said
    assert main(["diff", *map(str, builds), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["gained"][0]["facts"] == 2
    assert main(["diff", str(builds[0]), str(tmp_path)]) == 1
    assert "not a build folder" in capsys.readouterr().err
