import numpy as np

from hyperred_build.verifier.facts import QUALIFIER_REASONS, AlignedFact, Label, Part, Placed, Reason
from hyperred_build.verifier.features import features
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.linear import QuickVerifier
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Example, LastLayer
from tests.world import AWARD


def plain_fact(sentence):
    tokens = sentence.split()
    head, tail = Placed(0, 1, "item", "Q1"), Placed(len(tokens) - 2, len(tokens), "item", "Q2")
    award = Label(AWARD, ("award received",), AWARD)
    return AlignedFact("", tokens, [head, tail], Part(head, "Q1"), award, Part(tail, "Q2"))


WON, DENIED = plain_fact("Ada won the Orby Prize"), plain_fact("Ada did not win the Orby Prize")


def test_the_linear_model_weighs_only_the_triplet():
    assert QUALIFIER_REASONS.isdisjoint(features(WON))
    won, denied = QuickVerifier().verify([WON, DENIED])
    assert won.score > 0.7 > denied.score
    assert denied.reason == Reason.DENIAL


def test_the_reader_reads_a_plain_fact_however_sure_the_linear_model_is(tiny_reader, reads):
    alone = LearnedVerifier(base=tiny_reader["reader_base"])
    sure = LearnedVerifier(QuickVerifier(), unsettled=(0.5, 0.5), base=alone.base)
    answers = list(sure.verify([WON, DENIED]))
    assert len(reads) == 2
    assert answers == list(alone.verify([WON, DENIED]))
    assert {answer.reason for answer in answers} == {Reason.NO_TRIPLET}


def test_a_verdict_on_a_plain_fact_teaches_nothing_of_qualifiers():
    layer, encodings = LastLayer(np.zeros((2, 3))), list(np.eye(2, dtype=np.float16))
    taught = layer.taught(encodings, [Example(claim_of(WON), "correct"), Example(claim_of(DENIED), "invalid triplet")])
    won, denied = (taught.assess(encoding, is_plain=True).score for encoding in encodings)
    assert won > 0.5 > denied
    assert not taught.weights[1].any()
