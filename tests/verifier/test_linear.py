"""The linear model's weights: their file, and fitting them afresh or from the shipped ones."""

import pytest

from hyperred_build.verifier.facts import AlignedFact, Label, Part, Placed, Reason
from hyperred_build.verifier.features import features
from hyperred_build.verifier.fitting import LinearExample, fit
from hyperred_build.verifier.linear import WEIGHTS, QuickVerifier, read_weights, write_weights


def fact(verb):
    tokens = ["Vey", verb, "the", "Prize", "in", "1950", "."]
    mentions = [Placed(0, 1, "item", "Q1"), Placed(3, 4, "item", "Q2"), Placed(5, 6, "time", "1950")]
    head, tail, value = (Part(mention, mention.value) for mention in mentions)
    return AlignedFact(
        verb, tokens, mentions, head, Label("P166", ("award received",), "P166"), tail, Label("P585", (), "P585"), value
    )


def examples(verb, stated, articles=10):
    return [LinearExample(features(fact(verb)), stated, f"{verb} {number}") for number in range(articles)]


def verdict(weights, verb):
    return next(QuickVerifier(weights).verify([fact(verb)]))


def test_the_shipped_weights_are_small_and_survive_being_written(tmp_path):
    write_weights(read_weights(WEIGHTS), tmp_path / "weights.tsv")
    assert read_weights(tmp_path / "weights.tsv") == read_weights(WEIGHTS)
    assert WEIGHTS.stat().st_size < 400_000


def test_a_fitted_score_is_the_share_of_like_facts_that_are_stated():
    weights = fit([*examples("won", True, 300), *examples("won", False, 100)])
    assert verdict(weights, "won").score == pytest.approx(0.75, abs=0.05)


def test_a_wrong_fact_is_blamed_on_the_reason_that_its_example_suspects():
    wrong = [example._replace(suspects=[Reason.RELATION]) for example in examples("mocked", False)]
    found = verdict(fit([*examples("won", True), *wrong]), "mocked")
    assert (found.score < 0.5, found.reason) == (True, Reason.RELATION)


def test_no_weight_remembers_a_single_article():
    alone = [example._replace(group="Vey") for example in examples("mocked", False)]
    weights = fit([*examples("won", True), *alone])
    assert not [name for section in weights.values() for name in section if "mock" in name]


def test_fitting_from_the_shipped_weights_learns_new_wording_and_keeps_the_old():
    shipped = read_weights(WEIGHTS)
    refitted = fit(examples("bagged", True, 30), start=shipped)
    assert verdict(shipped, "bagged").score < 0.7 < verdict(refitted, "bagged").score
    assert verdict(refitted, "declined").score < 0.3
