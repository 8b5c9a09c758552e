import pytest
import yaml

from hyperred_build.records.titles import article_url
from tests.publishing.reading import card, provenance
from tests.world import AWARD, WHEN, export, term


@pytest.fixture
def load(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda built, *name: datasets.load_dataset(str(built.out / "dataset"), *name, cache_dir=tmp_path / "cache")


def front_matter(built):
    return yaml.safe_load(card(built).split("---\n")[1])


def test_the_hubs_loader_reads_the_splits_and_their_provenance(sample_build, load):
    dataset, sources = load(sample_build), load(sample_build, "provenance")
    for split, hub_name in (("train", "train"), ("dev", "validation"), ("test", "test")):
        assert dataset[hub_name].to_list() == sample_build.lines(split) != []
        assert sources[hub_name].to_list() == provenance(sample_build, split)


def test_the_hubs_loader_reads_negatives_and_leaves_out_an_empty_split(world, load):
    prize, _ = world.item("Orby Prize"), world.item("Veyland")
    for name in ("Ada Vey", "Ben Orr", "Tom Ash"):
        text = f"{name} lives in [[Veyland]]. {name} won the [[Orby Prize]] in 1950."
        world.state(world.item(name, text), AWARD, prize, {WHEN: "1950"})
    built = world.build(negatives=1)
    assert built.lines("dev") == []

    dataset = load(built)
    assert list(dataset) == list(load(built, "provenance")) == ["train"]
    assert [(row["entities"], row["relations"]) for row in dataset["train"].to_list()[::2]] == [([], [])] * 3
    assert built.rows("SELECT count(*) FROM negatives") == [(3,)]
    assert built.report["splits"]["train"]["negatives"] == 3
    negative = provenance(built, "train")[0]
    assert negative["facts"] == [] and negative["articles"][0]["url"].endswith("/wiki/Ada_Vey")


def test_provenance_credits_each_line_and_identifies_each_fact(world):
    prize, person = world.item("Orby Prize"), world.item("Zoë Vey")
    world.page("Zoë Vey", "'''Zoë Vey''' won the [[Orby Prize]] in 1950.", revision=4_000_000_077)
    world.state(person, AWARD, prize, {WHEN: "1950"})
    built = world.build()
    assert provenance(built, "train") == [
        {
            "text": "Zoë Vey won the Orby Prize in 1950.",
            "articles": [
                {"title": "Zoë Vey", "url": "https://en.wikipedia.org/wiki/Zo%C3%AB_Vey", "revision_id": 4_000_000_077}
            ],
            "facts": [
                {
                    "fact_id": built.column("SELECT fact_id FROM facts")[0],
                    "statement_id": f"{person}$P166-0",
                    "head_id": person,
                    "relation_id": AWARD,
                    "tail_id": prize,
                    "qualifier_id": WHEN,
                    "value": "1950",
                    "head_span": [0, 2],
                    "tail_span": [4, 6],
                    "value_span": [7, 8],
                }
            ],
            "entities": [
                {"id": person, "mentions": [{"span": [0, 2], "start": 0, "end": 7}]},
                {"id": prize, "mentions": [{"span": [4, 6], "start": 16, "end": 26}]},
                {"id": "1950", "mentions": [{"span": [7, 8], "start": 30, "end": 34}]},
            ],
            "incomplete": False,
        }
    ]
    assert front_matter(built)["license"] == "cc-by-sa-4.0"


def test_provenance_runs_line_for_line_with_its_split(sample_build):
    for split in ("train", "dev", "test"):
        for line, source in zip(sample_build.lines(split), provenance(sample_build, split), strict=True):
            assert "".join(line["tokens"]) == source["text"].replace(" ", "")
            assert sum(len(relation["qualifiers"]) for relation in line["relations"]) == len(source["facts"])


def test_a_title_cannot_end_its_address_early():
    assert article_url("Who? #1 (100% AC/DC)").endswith("/wiki/Who%3F_%231_(100%25_AC/DC)")


def test_the_sample_is_not_credited_to_wikipedia(sample_build):
    assert front_matter(sample_build)["license"] == "mit"
    assert {article["url"] for line in provenance(sample_build, "train") for article in line["articles"]} == {None}


def test_the_card_gives_figures_and_taggers_and_owns_up_to_distant_supervision(world):
    world.laureates(20)
    text = card(world.build(coref="none", seed=7))
    assert "| test | 4 | 4 | 4 | 9 | 1 | 1 | 9.00 | 1.67 |" in text
    assert "| award received | 14 | 2 | 4 |" in text
    assert "| Coreference | Not done |" in text
    assert "| `seed` | 7 |" in text
    assert "all distantly supervised" in text


def test_nothing_published_holds_a_local_path_or_a_password(world, monkeypatch):
    world.laureates(2)
    (world.folder / "machine.toml").write_text("spotlight_url = 'http://ada:hunter2@127.0.0.1:2222'")
    monkeypatch.setenv("HYPERRED_DEFAULTS", str(world.folder / "machine.toml"))
    built = world.build()
    published = b"".join([*built.exported.values(), (built.out / "report.html").read_bytes()]).decode()
    assert "pages.xml" in published
    assert str(world.folder) not in published and "hunter2" not in published


def test_a_labels_name_stays_text_in_the_card(world):
    world.entities["P9999"] = {"type": "property", "id": "P9999", "labels": {"en": term("a | <b>*c*")}}
    prize = world.item("Orby Prize")
    world.state(world.item("Ada Vey", "Ada Vey won the [[Orby Prize]] in 1950."), "P9999", prize, {WHEN: "1950"})
    assert r"| a \| \<b\>\*c\* | 1 | 0 | 0 |" in card(world.build(verify="none"))


def test_a_failure_while_publishing_leaves_every_earlier_file(world, monkeypatch):
    world.laureates(20)
    built = world.build()
    before = built.exported, built.report, (built.out / "report.html").read_bytes()
    monkeypatch.setattr("hyperred_build.dataset.publish.report_page", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        export(built.out, seed=1, resplit=True)
    assert (built.exported, built.report, (built.out / "report.html").read_bytes()) == before
