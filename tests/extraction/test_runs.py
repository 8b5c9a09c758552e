import shutil

import pytest

import hyperred
from hyperred.cli import main
from hyperred.extraction import formats
from tests.world import build

TEXT, FACT = "Ada Vey won the Heron Medal in 1960.", "Ada Vey | award | Heron Medal | when | 1960"


def test_a_stopped_run_leaves_the_earlier_output_and_resumes(extract, model, tmp_path, monkeypatch):
    def stop(statements, path):
        path.write_text("half")
        raise KeyboardInterrupt

    (tmp_path / "out.jsonl").write_text("earlier")
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setitem(formats.FORMATS, "jsonl", formats.Format((".jsonl",), stop))
        extract([TEXT], FACT)
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert len(extract([TEXT], FACT)) == 1 and model.calls == 1
    assert {path.name for path in tmp_path.iterdir()} == {"model", "in.jsonl", "out.jsonl"}


def test_other_weights_are_not_taken_for_the_same(extract, model, tmp_path):
    assert extract([TEXT], FACT, work=tmp_path / "work")
    (model.folder / "model.safetensors").write_text("retrained")
    assert not extract([TEXT], work=tmp_path / "work")


def test_no_output_replaces_a_table_that_the_graph_describes(extract, tmp_path):
    (tmp_path / "ada.txt").write_text(TEXT)
    (tmp_path / "prizes.csv").write_text("person,prize,year\nAda Vey,Heron Medal,1960\n")
    described = '[[table]]\nfile = "prizes.csv"\nhead = "person"\nrelation = "award received"\ntail = "prize"\n'
    (tmp_path / "tables.toml").write_text(described)
    own = build(documents=tmp_path / "ada.txt", graph=tmp_path / "tables.toml", out=tmp_path / "own", min_count=1)
    with pytest.raises(hyperred.Error, match="is an input"):
        extract([TEXT], FACT, build=own.out, out="prizes.csv")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"out": "in.jsonl"}, "is an input"),
        ({"out": "model/cubere.json"}, "would lie in"),
        ({"out": "model", "format": "rdf"}, "name of a file"),
        ({"out": "out.xlsx"}, "does not say its format"),
        ({"build": None, "new": True}, "`new` needs a graph"),
        ({"build": None, "input": None}, "Name documents"),
        ({"input": "absent.txt"}, "No such file"),
        ({"min_confidence": 2}, "min_confidence"),
        ({"seed": 1}, "no setting 'seed'"),
    ],
)
def test_a_mistake_is_named_before_the_model_runs(extract, model, settings, message):
    with pytest.raises(hyperred.Error, match=message):
        extract([TEXT], FACT, **settings)
    assert not model.calls


def test_a_build_is_neither_written_over_nor_worked_in(extract, graph):
    with pytest.raises(hyperred.Error, match="would lie in"):
        extract([TEXT], out=str(graph.out / "dataset/train.json"))
    with pytest.raises(hyperred.Error, match="holds a build"):
        extract([TEXT], work=graph.out)


@pytest.mark.parametrize("name", ["", "dataset"])
def test_a_builds_card_is_no_document(extract, graph, name):
    with pytest.raises(hyperred.Error, match="holds a build's results"):
        extract([], input=graph.out / name)


def test_a_build_that_changes_meanwhile_is_named_as_the_cause(extract, model, graph, tmp_path):
    changing = shutil.copytree(graph.out, tmp_path / "changing")
    model.extract = lambda sentences, threshold=None: shutil.rmtree(changing / "tables") or [{}] * len(sentences)
    with pytest.raises(hyperred.Error, match="changed or moved while it was being read"):
        extract([TEXT], build=changing)


def test_what_is_new_does_not_depend_on_the_build_that_gave_the_graph(extract, graph, tmp_path):
    source = shutil.copytree(graph.out, tmp_path / "source")
    (tmp_path / "ada.txt").write_text("Ada Vey was Mayor of Orby from 1950 to 1954.")
    later = build(documents=tmp_path / "ada.txt", graph=source, out=tmp_path / "later", min_count=1)
    shutil.rmtree(source)
    text, fact = (words.replace("Ada Vey", "Nora Quill") for words in (TEXT, FACT))
    assert [statement["known"] for statement in extract([text], fact, build=later.out, new=True)] == ["no"]


def test_the_command_reads_a_folder_and_says_what_it_wrote(model, graph, tmp_path, capsys):
    model.facts = [FACT]
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/ada.md").write_text(f"# Ada\n\n{TEXT}")
    command = ["extract", str(model.folder), f"--input={tmp_path / 'texts'}", f"--build={graph.out}", "--workers=1"]
    assert main([*command, "--new", f"--out={tmp_path / 'new.qs'}"]) == 0
    assert "new.qs: 1." in (said := capsys.readouterr().out) and "lacks qualifier" in said
    assert main([*command, f"--out={tmp_path / 'texts/new.jsonl'}"]) == 1
