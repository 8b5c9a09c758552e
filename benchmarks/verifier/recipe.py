"""How the shipped reader is fitted: three epochs, the mean of the last two, and a calibration."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.numpy import save
from tokenizers import Tokenizer

from benchmarks.verifier import report
from benchmarks.verifier.curriculum import DOMAINS, Curriculum
from benchmarks.verifier.network import Network
from benchmarks.verifier.passages import built_passages
from benchmarks.verifier.training import calibrate, log_odds, train_epoch
from hyperred_build.verifier.facts import AlignedFact, Assessment, Reason, Verifier
from hyperred_build.verifier.reader.base import find_base
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Example
from hyperred_build.verifier.reader.merged import ADAPTER
from hyperred_build.verifier.reader.pieces import load_tokenizer

EPOCHS = (((), 6e-4), ((), 6e-4), (DOMAINS, 5e-4))
"""Each epoch's domains and learning rate. Only the last has finance and medicine, so the others are new to them."""


@dataclass(frozen=True)
class _InTorch(Verifier):
    network: Network
    tokenizer: Tokenizer

    def verify(self, facts: Sequence[AlignedFact]) -> Iterator[Assessment]:
        for fact in facts:
            odds = log_odds(self.network, self.tokenizer, claim_of(fact))
            yield Assessment(odds.sigmoid().prod().item(), Reason.NO_TRIPLET)


def fit_reader(curriculum: Curriculum, work: Path) -> None:
    """Write the adapter. A run that was stopped goes on from its checkpoints in `work`."""
    torch.manual_seed(0)
    base = find_base(None)
    network, tokenizer = Network(base, torch.bfloat16), load_tokenizer(base)
    states = []
    for number, (domains, rate) in enumerate(EPOCHS):
        finished = work / f"epoch-{number}.pt"
        if not finished.exists():
            train_epoch(network, tokenizer, curriculum.epoch(number, domains), work / f"unfinished-{number}.pt", rate)
            torch.save(network.state_dict(), finished)
        states.append(torch.load(finished))
        network.load_state_dict(states[-1])

    *_, without_the_domains, last = states
    # The last epoch begins to learn Wikipedia's labels by heart, which the mean undoes.
    network.load_state_dict({name: (without_the_domains[name] + last[name]) / 2 for name in last})
    calibrate(network, tokenizer, _for_calibration(curriculum, DOMAINS))
    ADAPTER.write_bytes(save(network.fitted_weights()))

    network.load_state_dict(without_the_domains)
    calibrate(network, tokenizer, _for_calibration(curriculum, ()))
    passages = list(built_passages(curriculum.data, "held out", work / "passages"))
    report.print_passages(
        "Other text, before any of its domains was trained on", _InTorch(network, tokenizer), passages
    )


def _for_calibration(curriculum: Curriculum, domains: Sequence[str]) -> list[Example]:
    rng = random.Random(0)
    labelled = curriculum.reference.labelled(curriculum.builds, "tune")
    wikipedia = [Example(claim_of(aligned.fact), verdict) for aligned, verdict in labelled]
    return wikipedia + curriculum.written("tune", domains, rng) + curriculum.passages("tune", domains, rng)
