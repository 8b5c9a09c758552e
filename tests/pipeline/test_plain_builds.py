"""Builds with the gazetteer."""

import pytest

from tests.world import AWARD, FEMALE, WHEN, World, build


@pytest.mark.slow
def test_the_linker_follows_the_kind_of_corpus(tmp_path):
    world = World(tmp_path)
    text = "The jury chose Ada Vey. She won the Orby Prize in 1950."
    ada, prize = world.item("Ada Vey", gender=FEMALE), world.item("Orby Prize")
    world.state(ada, AWARD, prize, {WHEN: "1950"})
    world.page("Prizes", text)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/1.txt").write_text(text)
    fact = {("She", "award received", "Orby Prize", "point in time", "1950")}

    assert world.build_tables().facts() == set()
    assert world.build(linker="gazetteer").facts() == fact
    world.page("Ada Vey", "'''Ada Vey''' won the [[Orby Prize]] in 1950.")
    world.build(linker="", overwrite=True)
    assert build(documents=tmp_path / "notes", out=world.out, overwrite=True).facts() == fact
    assert world.build(overwrite=True).column("SELECT DISTINCT title FROM aligned_facts") == ["Ada Vey"]


def test_a_text_without_a_proper_name_gives_its_facts(tmp_path):
    documents, graph = tmp_path / "notes.txt", tmp_path / "graph.csv"
    documents.write_text("Salt dissolves in water at 20 °C. Ethanol boils at 78.4 °C at a pressure of 101.3 kPa.")
    rows = "salt,dissolves in,water,temperature,20", "ethanol,boils at,78.4,pressure,101.3"
    graph.write_text("\n".join(["head,relation,tail,qualifier,value", *rows]))
    assert build(documents=documents, graph=graph, out=tmp_path / "out", min_count=1).facts("facts") == {
        ("Salt", "dissolves in", "water", "temperature", "20"),
        ("Ethanol", "boils at", "78.4", "pressure", "101.3"),
    }
