"""The flows' parameters as Prefect's UI shows them, and what its boxes send."""

from itertools import groupby
from pathlib import Path

import pytest

import hyperred
from hyperred import parameters
from hyperred.flows.build import build_hyperred, extract_hyperred, nary_hyperred, train_cubere
from hyperred.flows.parameters import from_form
from hyperred_build.settings import GROUPS
from hyperred_build.settings.types import OwnClass


@pytest.mark.parametrize(
    ("flow", "required"),
    [(build_hyperred, []), (train_cubere, []), (nary_hyperred, ["out"]), (extract_hyperred, ["model", "out"])],
)
def test_only_what_a_flow_can_do_without_is_optional_and_all_is_described(flow, required):
    assert flow.parameters.required == required
    assert all(field["description"] for field in flow.parameters.properties.values())


def test_the_form_has_the_settings_together_under_their_groups_headings():
    fields = sorted(build_hyperred.parameters.properties.values(), key=lambda field: field["position"])
    titles = [field["title"] for field in fields[1:]]
    assert len(list(groupby(title.partition(" › ")[0] for title in titles))) == len(GROUPS)
    assert [title.partition(" › ")[2] for title in titles] == list(parameters.BUILD)


@pytest.mark.parametrize(
    ("name", "sent", "meant"),
    [
        ("out", "out/my wiki\n", "out/my wiki"),
        ("config", " build.toml\r\n", "build.toml"),
        ("out", "\n", None),
        ("out", Path("out"), Path("out")),
        ("limit", "", ""),
        ("documents", "notes\n\nnews.csv\n", ["notes", "news.csv"]),
        ("documents", ["notes\n", "\n", Path("news.csv")], ["notes", Path("news.csv")]),
        ("documents", [""], [""]),
        ("sources", "Our minutes.\nOur register.", "Our minutes. Our register."),
    ],
)
def test_enter_is_no_part_of_a_value(name, sent, meant):
    assert from_form(name, sent, parameters.BUILD) == meant


def test_an_object_passes_and_two_lines_for_one_path_are_refused():
    linker = OwnClass.of(object())
    assert from_form("linker", linker, parameters.BUILD) is linker
    with pytest.raises(hyperred.Error, match="`out` takes one line"):
        from_form("out", "out/\nwiki", parameters.BUILD)
