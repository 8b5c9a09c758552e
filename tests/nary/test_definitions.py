import pytest

from hyperred.cli import main
from hyperred_build.engine.errors import BuildError
from hyperred_build.nary.definitions import SHIPPED, read_patterns
from tests.world import build


def definition(*statements, arguments=("a", "b", "c")):
    return f"[Mine]\narguments = {list(arguments)}\nstatements = {list(statements)}\n"


def test_the_shipped_definitions_are_valid():
    counts = {name: len({pattern.relation for pattern in read_patterns(name)}) for name in SHIPPED}
    assert counts == {"honours": 3, "wf-20k": 17, "wiki-90k": 4}


def test_case_spaces_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    (clean := tmp_path / "clean.toml").write_text(definition("a P1 b P2 c"))
    saved = definition(" A  p1 b\tp2 C ".expandtabs(), arguments="aBc").replace("statements", "Statements")
    (path := tmp_path / "saved.toml").write_text(saved, encoding="utf-8-sig", newline="\r\n")
    assert read_patterns(str(path)) == read_patterns(str(clean)) == [("Mine", 0, "P1", "P2", [1, 2, 3])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "defines no relation"),
        ("[Mine", "not TOML"),
        ("name = 'Mine'", "a relation is a table"),
        (definition("a P1 b P2 c") + "colour = 1", "unknown field `colour`"),
        (definition("a P1 b", arguments="aba"), "three different arguments"),
        (definition(), "no statement has the argument 'a'"),
        (definition("a director b", "a P2 c"), "neither like"),
        (definition("a P1 a P2 c"), "names an item twice"),
        (definition("a P1 b P2 c", "a P31 Q5"), "an item's id"),
        (definition("a P1 b", "b P2 c", "c P3 a"), "share one item"),
        (definition("a P1 b P2 c", "a P3 typo"), "no argument: typo"),
    ],
)
def test_a_faulty_definition_is_explained(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(BuildError, match=message):
        read_patterns(str(path))


def test_a_folder_that_is_no_build_is_left_alone(tmp_path, capsys):
    assert main(["nary", str(tmp_path)]) == 1
    assert "not a build folder" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_graph_of_ones_own_is_offered_a_definition_that_finds_its_facts(tmp_path, parser, capsys):
    people = [f"Ada Vey{number}" for number in range(10)]
    documents, graph, mine = tmp_path / "documents.csv", tmp_path / "graph.csv", tmp_path / "mine.toml"
    documents.write_text("id,text\n" + "".join(f"{name},{name} joined Acme in Orby.\n" for name in people))
    rows = "".join(f"{name},Works for,Acme,work place,Orby\n" for name in people)
    graph.write_text(f"head,relation,tail,qualifier,value\n{rows}")
    built = build(documents=documents, graph=graph, out=tmp_path / "build", verify="none", min_count=1)
    nary = ["nary", str(built.out), f"--parser={parser}", "--workers=1"]
    assert main(nary) == 3
    mine.write_text(capsys.readouterr().err.partition("give that to --relations:")[2])
    assert main([*nary, f"--relations={mine}"]) == 0
    assert built.rows("SELECT count(*) FROM nary_examples WHERE relation IS NOT NULL") == [(10,)]
