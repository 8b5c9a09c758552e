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
from hyperred_build.verifier.reader.last_layer import Example
from hyperred_build.verifier.reader.pieces import pieces_of

BATCH = 16
RATE = 6e-4
_WARM_UP = 0.04
_SORTED_TOGETHER = 40  # batches, which then need little padding
_STEPS_A_CHECKPOINT = 100


def train_epoch(
    network: Network, tokenizer: Tokenizer, examples: Sequence[Example], checkpoint: Path, rate: float = RATE
) -> None:
    """Pass once over the examples, at a rate that falls to zero. A run goes on from its checkpoint, if there is one."""
    batches = list(_batches(examples, tokenizer))
    optimiser = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = 0
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(state)
    device, losses, started = network.last_layer.device, [], time.monotonic()
    for step, batch in enumerate(batches[done:], start=done + 1):
        progress = step / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP) + 0.01)
        ids = pad_sequence([torch.tensor(pieces) for pieces, _ in batch], batch_first=True)
        lengths = torch.tensor([len(pieces) for pieces, _ in batch])
        loss = _loss(network(ids.to(device), lengths.to(device)), [example for _, example in batch])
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
