"""How the shipped reader is fitted: three epochs and a short one, a mean of their weights, and a calibration."""

import random
from collections.abc import Callable, Iterator, Sequence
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

    def train(name: str, examples: Callable[[], list[Example]], rate: float) -> dict[str, torch.Tensor]:
        finished = work / f"epoch-{name}.pt"
        if not finished.exists():
            train_epoch(network, tokenizer, examples(), work / f"unfinished-{name}.pt", rate)
            torch.save(network.state_dict(), finished)
        network.load_state_dict(torch.load(finished))
        return torch.load(finished)

    # Finance and medicine come last, so that the weights before them can be measured on text of a new kind.
    train("0", lambda: curriculum.epoch(0, ()), 6e-4)
    without_the_domains = train("1", lambda: curriculum.epoch(1, ()), 6e-4)
    with_the_domains = train("2", lambda: curriculum.epoch(2, DOMAINS), 5e-4)
    # The third epoch begins to learn Wikipedia's labels by heart, which the mean undoes.
    network.load_state_dict(
        {name: (without_the_domains[name] + with_the_domains[name]) / 2 for name in with_the_domains}
    )
    train("3", lambda: curriculum.short_epoch(3), 2.5e-4)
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
