"""Fitting the reader's adapter and last layer."""

import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from benchmarks.verifier.network import Network
from hyperred_build.verifier.reader.claims import Claim
from hyperred_build.verifier.reader.last_layer import Example
from hyperred_build.verifier.reader.pieces import pieces_of

BATCH = 16
_WARM_UP = 0.04
_SORTED_TOGETHER = 40  # batches, which then need little padding
_STEPS_A_CHECKPOINT = 100


def train_epoch(
    network: Network, tokenizer: Tokenizer, examples: Sequence[Example], checkpoint: Path, rate: float
) -> None:
    """Pass once over the examples, at a rate that falls to zero. A run goes on from its checkpoint, if there is one."""
    batches = list(_batches(examples, tokenizer))
    optimiser = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = 0
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(state)
    losses, started = [], time.monotonic()
    for step, batch in enumerate(batches[done:], start=done + 1):
        progress = step / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP) + 0.01)
        ids = pad_sequence([torch.tensor(pieces) for pieces, _ in batch], batch_first=True)
        lengths = torch.tensor([len(pieces) for pieces, _ in batch])
        loss = _loss(network(ids, lengths), [example for _, example in batch])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % _STEPS_A_CHECKPOINT == 0 or step == len(batches):
            torch.save((network.state_dict(), optimiser.state_dict(), step), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            took = time.monotonic() - started
            print(f"step {step} of {len(batches)}: loss {sum(losses) / len(losses):.3f}, {took:.0f} s", flush=True)
            losses.clear()


def calibrate(network: Network, tokenizer: Tokenizer, examples: Sequence[Example]) -> None:
    """Scale and shift the last layer to fit examples that it was not trained on (Platt scaling)."""
    odds = torch.stack([log_odds(network, tokenizer, example.claim) for example in examples])
    scale, shift = torch.ones(2, requires_grad=True), torch.zeros(2, requires_grad=True)
    optimiser = torch.optim.LBFGS([scale, shift], line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = _loss(odds * scale + shift, examples)
        value.backward()
        return value

    optimiser.step(loss)
    print(f"Calibrated with scales {scale.tolist()} and shifts {shift.tolist()}")
    with torch.no_grad():
        network.last_layer *= scale[:, None]
        network.last_layer[:, -1] += shift


@torch.no_grad()
def log_odds(network: Network, tokenizer: Tokenizer, claim: Claim) -> torch.Tensor:
    pieces = pieces_of(claim, tokenizer)
    return network(torch.tensor([pieces]), torch.tensor([len(pieces)]))[0]


def _batches(examples: Sequence[Example], tokenizer: Tokenizer) -> Iterator[list[tuple[list[int], Example]]]:
    rng = random.Random(len(examples))
    encoded = [(pieces_of(example.claim, tokenizer), example) for example in examples]
    rng.shuffle(encoded)
    for start in range(0, len(encoded), BATCH * _SORTED_TOGETHER):
        group = sorted(encoded[start : start + BATCH * _SORTED_TOGETHER], key=lambda pair: len(pair[0]))
        batches = [group[first : first + BATCH] for first in range(0, len(group), BATCH)]
        yield from rng.sample(batches, len(batches))


def _loss(odds: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
    """Return the mean negative log likelihood of the verdicts."""
    holds, fails = functional.logsigmoid(odds), functional.logsigmoid(-odds)
    likelihoods = []
    for row, (claim, verdict) in enumerate(examples):
        only_the_triplet = holds[row, 0] + fails[row, 1]
        if verdict == "correct":
            likelihoods.append(holds[row].sum() if claim.value else holds[row, 0])
        elif verdict == "invalid triplet":
            likelihoods.append(fails[row, 0])
        elif verdict == "invalid qualifier":
            likelihoods.append(only_the_triplet)
        else:
            likelihoods.append(torch.logaddexp(fails[row, 0], only_the_triplet))
    return -torch.stack(likelihoods).mean()
