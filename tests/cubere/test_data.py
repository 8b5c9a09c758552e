import json

import pytest

from cubere.data import SPLITS, DataError, Fact, Sentence, read_sentences
from cubere.errors import CubeREError
from cubere.storage.splits import read_splits

QUALIFIER = {"span": [2, 3], "label": "point in time"}
RELATION = {"head": [0, 1], "tail": [1, 2], "label": "award received", "qualifiers": [QUALIFIER]}


def line_with(**changes):
    return json.dumps({"tokens": ["She", "Medal", "1950"], "relations": [RELATION | changes]})


def test_a_build_folder_reads_back_as_written(data_folder, sentences):
    splits = read_splits(data_folder)
    assert [sentence for split in SPLITS for sentence in splits[split]] == sentences
    assert read_splits(data_folder / "dataset") == splits


def test_further_datasets_add_to_train_what_no_split_has_yet(data_folder, sentences, tmp_path):
    facts = sentences[0].facts
    new = Sentence((*sentences[0].tokens, "again"), facts)
    copy_of_test = Sentence((*map(str.upper, sentences[-1].tokens), "!"), sentences[-1].facts)
    (tmp_path / "train.json").write_text("".join(line.to_line() for line in (sentences[0], copy_of_test, new)))
    (tmp_path / "dev.json").write_text(sentences[1].to_line())
    alone = read_splits(data_folder)
    assert read_splits([data_folder]) == alone
    assert read_splits([data_folder, tmp_path]) == alone | {"train": [*alone["train"], new]}


def test_two_terms_of_office_are_two_entries_and_stay_so():
    def term(*years):
        return [Fact((0, 1), "position held", (1, 2), name, (n, n + 1)) for name, n in zip("ab", years, strict=True)]

    def entries(sentence):
        return [[each["span"][0] for each in entry["qualifiers"]] for entry in sentence.to_record()["relations"]]

    sentence = Sentence.from_groups(["She", "mayor", "1950", "1955", "1960"], [term(2, 3), term(2, 4)])
    assert entries(sentence) == [[2, 3], [2, 4]]
    assert Sentence.from_record(json.loads(sentence.to_line())) == sentence
    assert entries(Sentence(sentence.tokens, sentence.facts)) == [[2, 3, 4]]
    assert Sentence.from_groups(sentence.tokens, [term(2, 3)]) == Sentence(sentence.tokens, tuple(term(2, 3)))


def test_only_the_train_split_must_exist_and_a_sentence_may_lack_facts(tmp_path, sentences):
    train = [sentences[0], Sentence(("Nothing", "here"))]
    (tmp_path / "train.jsonl").write_text("".join(sentence.to_line() for sentence in train))
    assert read_splits(tmp_path) == {"train": train, "dev": [], "test": []}


@pytest.mark.parametrize("names", ["train.json validation.json test.jsonl", "Train.JSONL val.ndjson testing.json"])
def test_splits_are_found_under_their_usual_names(tmp_path, sentences, names):
    for name, sentence in zip(names.split(), sentences, strict=False):
        (tmp_path / name).write_text(sentence.to_line())
    assert read_splits(tmp_path) == {"train": sentences[:1], "dev": sentences[1:2], "test": sentences[2:3]}
    (tmp_path / "dev.jsonl").touch()
    with pytest.raises(CubeREError, match=rf"both dev\.jsonl and {names.split()[1]}: keep only one as the dev split"):
        read_splits(tmp_path)


def test_a_bom_crlf_and_blank_rows_change_nothing(tmp_path, sentences):
    path = tmp_path / "dev.json"
    path.write_text("\n".join(sentence.to_line() for sentence in sentences[:3]), "utf-8-sig", newline="\r\n")
    assert read_sentences(path) == sentences[:3]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (line_with()[:-5], "one JSON object a line"),
        (f"[{line_with()}]", 'expected an object with "tokens"'),
        ('{"tokens": "She won", "relations": []}', '"tokens" must be a list'),
        ('{"tokens": ["In", 1950], "relations": []}', "one or more strings"),
        ('{"tokens": ["She"]}', '"relations" is missing'),
        (line_with(tail=[1, 4]), r'"tail" is \[1, 4\].* 3 tokens'),
        (line_with(head=[1, 1]), r'"head" is \[1, 1\]'),
        (line_with(head=[-1, 1]), r'"head" is \[-1, 1\]'),
        (line_with(qualifiers=[QUALIFIER | {"span": ["2", "3"]}]), '"span" is'),
        ('{"tokens": ["\\ud83d"], "relations": []}', "lone surrogate"),
        (line_with(label="\ud83d"), "lone surrogate"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ('{"tokens": ["né"], "relations": []}', "not UTF-8"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "train.json"
    path.write_text(f"{line_with()}\n\n{line}\n", "latin-1")
    with pytest.raises(DataError, match=rf"train\.json, line 3: .*{message}"):
        read_splits(tmp_path)


def test_a_folder_with_nothing_to_learn_is_refused(tmp_path):
    with pytest.raises(CubeREError, match="is not a folder"):
        read_splits(tmp_path / "absent")
    with pytest.raises(CubeREError, match=r"neither train\.json nor"):
        read_splits(tmp_path)
    (tmp_path / "train.json").write_text(Sentence(("Hello",)).to_line())
    with pytest.raises(CubeREError, match="no facts"):
        read_splits(tmp_path)


def test_a_hub_dataset_is_read_from_a_local_copy(tmp_path, monkeypatch, data_folder):
    import datasets

    expected = read_splits(data_folder)
    for split, name in zip(SPLITS, ("train", "validation", "test"), strict=True):
        rows = datasets.Dataset.from_list([json.loads(sentence.to_line()) for sentence in expected[split]])
        rows.to_parquet(tmp_path / "declare-lab/HyperRED/data" / f"{name}-00000-of-00001.parquet")
    load = datasets.load_dataset
    monkeypatch.setattr(datasets, "load_dataset", lambda name: load(str(tmp_path / name), cache_dir=tmp_path / "cache"))
    assert read_splits("declare-lab/HyperRED") == expected
    with pytest.raises(CubeREError, match="neither a folder nor a dataset on the Hub"):
        read_splits("declare-lab/absent")
