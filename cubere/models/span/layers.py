"""The span model's layers above the encoder, and its loss."""

from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cubere.network.batches import pick

NEVER = -1e4
"""The logit of what cannot be. It is finite so that a row with nothing possible still has a gradient."""

_EXPONENTS = (-30, 60)
"""Beyond these a term of the loss is negligible, and slow on a CPU, or its sum would overflow."""

_FACTORS = (-40, 35)
"""The same for the two exponents of a product."""

_WIDTH = 256
_TRIPLE_WIDTH = 96
_HEADS = 4
_SHAPES = 7
_GAPS = (0, 1, 2, 3, 4, 6, 9, 14, 22, 35)
"""The numbers of words between two spans at which a new class of distance starts."""


@lru_cache(2**17)
def word_shape(word: str) -> int:
    """Class a word by its capitals and digits. Class 0 is for padding."""
    if word.isdigit():
        return 1 if len(word) == 4 else 2
    if word[:1].isupper():
        return 3 if word.isupper() else 4
    return 5 if word[:1].isalnum() else 6


class WordLayer(nn.Module):
    """Adds to each word its shape, and what an LSTM reads on either side. From few sentences that learns word order."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, _WIDTH))
        self.shapes = nn.Embedding(_SHAPES, _WIDTH)
        self.forwards = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True)
        self.backwards = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True)
        nn.init.normal_(self.shapes.weight, std=0.3)

    def forward(self, layers: Tensor, shapes: Tensor, lengths: Tensor) -> Tensor:
        """Turn the encoder's (layers, rows, words, its width) into (rows, words, width), with zeros for padding."""
        words: Tensor = self.narrow(functional.layer_norm(layers, layers.shape[-1:]).sum(0)) + self.shapes(shapes)
        places = torch.arange(words.shape[1], device=words.device)
        mirror = (lengths[:, None] - 1 - places) % len(places)  # reverses the words, and leaves the padding last
        with torch.autocast(words.device.type, enabled=False):  # it would give an LSTM float16, whose gradients vanish
            context = torch.cat([self.forwards(words)[0], pick(self.backwards(pick(words, mirror))[0], mirror)], -1)
        return (words + 2 * context) * (shapes > 0)[..., None]


class SpanLayer(nn.Module):
    """Represents a span by its first and last words with their neighbours, its mean word and its length."""

    def __init__(self, longest: int) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(2 * _WIDTH, _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)
        self.inside = nn.Linear(_WIDTH, _WIDTH)
        self.lengths = nn.Parameter(torch.zeros(longest, _WIDTH))
        self.roles = nn.Linear(_WIDTH, 3)
        nn.init.constant_(self.roles.bias, -2.0)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Return every span's vector, (rows, spans, width), and its logits as a head, a tail and a value."""
        longest = len(self.lengths)
        padded = functional.pad(words, (0, 0, 1, 1))
        first = self.first(torch.cat([padded[:, :-2], words], -1))
        last = self.last(torch.cat([words, padded[:, 2:]], -1))
        sizes = torch.arange(1, longest + 1, device=words.device)
        mean = _runs(self.inside(words), longest).cumsum(2) / sizes[:, None]
        spans = functional.gelu(first[:, :, None] + _runs(last, longest) + mean + self.lengths).flatten(1, 2)
        ends = (torch.arange(words.shape[1], device=words.device)[:, None] + sizes).flatten()
        return spans, self.roles(spans).float().masked_fill((ends > lengths[:, None])[..., None], NEVER)


class Labels(NamedTuple):
    """What each of k kept spans, each pair of them and each triple may be."""

    uses: list[Tensor]
    """Three of (rows, k, label): log probabilities of a head's relation, a tail's, and a value's qualifier."""
    relations: Tensor
    """(rows, head, tail, relation)"""
    qualifiers: Tensor
    """(rows, head, tail, value, qualifier). A fact's logit is its relation's plus its qualifier's."""


class FactLayer(nn.Module):
    """Lets the kept spans attend to each other, then labels them, their pairs and their triples."""

    gaps: Tensor

    def __init__(self, relations: int, qualifiers: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("gaps", torch.tensor(_GAPS), persistent=False)
        self.distances = nn.Embedding(2 * len(_GAPS) + 2, _WIDTH + _HEADS)
        self.enter = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.LayerNorm(_WIDTH))
        self.attention = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.attended = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.Dropout(dropout))
        self.leave, self.dropout = nn.LayerNorm(_WIDTH), nn.Dropout(dropout)
        self.uses = nn.ModuleList(nn.Linear(_WIDTH, labels) for labels in (relations, relations, qualifiers))
        self.sides = nn.Linear(_WIDTH, 4 * _WIDTH)
        self.between = nn.Linear(_WIDTH, _WIDTH)
        self.finish = nn.Sequential(nn.GELU(), nn.LayerNorm(_WIDTH), nn.Dropout(dropout))
        self.relations = nn.Linear(_WIDTH, relations)
        self.edges = nn.Linear(_WIDTH, 3 * _TRIPLE_WIDTH)
        self.qualifiers = nn.Linear(_TRIPLE_WIDTH, qualifiers)
        nn.init.normal_(self.distances.weight, std=0.3)
        for layer in (self.relations, self.qualifiers):
            nn.init.normal_(layer.weight, std=0.02)
            nn.init.constant_(layer.bias, -2.0)

    def forward(self, words: Tensor, spans: Tensor, roles: Tensor, starts: Tensor, ends: Tensor) -> Labels:
        """Return the labels' logits. They include how likely each span is in its role, as a boundary may be wrong."""
        distances, nearness = self.distances(self._distance_classes(starts, ends)).split([_WIDTH, _HEADS], -1)
        spans, likelihood = self.enter(spans), functional.logsigmoid(roles.detach().logsumexp(-1))
        spans = self.leave(spans + self._attend(spans, nearness, likelihood))
        uses = [layer(self.dropout(spans)).float().log_softmax(-1) for layer in self.uses]

        left, right, left_factor, right_factor = self.sides(spans).chunk(4, -1)
        product = left_factor[:, :, None] * right_factor[:, None]
        between = pool_between(self.between(words), starts, ends)
        pairs = self.finish(left[:, :, None] + right[:, None] + product + distances + between)
        head_tail, head_value, tail_value = self.edges(pairs).chunk(3, -1)
        triples = functional.gelu(head_tail[:, :, :, None] + head_value[:, :, None] + tail_value[:, None])

        head, tail, value = (functional.logsigmoid(roles[..., role, None]) + use / 2 for role, use in enumerate(uses))
        relations = self.relations(pairs).float() + (head[:, :, None] + tail[:, None])
        return Labels(uses, relations, self.qualifiers(triples).float() + value[:, None, None])

    def _attend(self, spans: Tensor, nearness: Tensor, likelihood: Tensor) -> Tensor:
        """Attend most to the spans that are near, and likely to be entities at all."""
        queries, keys, values = self.attention(spans).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        weights = queries @ keys.mT / keys.shape[-1] ** 0.5 + nearness.permute(0, 3, 1, 2) + likelihood[:, None, None]
        attended: Tensor = self.attended((weights.softmax(-1) @ values).transpose(1, 2).flatten(2))
        return attended

    def _distance_classes(self, starts: Tensor, ends: Tensor) -> Tensor:
        """Class each pair by which span starts first and by the gap between them. Class 0 or 1 is an overlap."""
        gap = starts[:, None] - ends[:, :, None]
        return 2 * torch.bucketize(gap.maximum(gap.mT), self.gaps, right=True) + (starts[:, None] > starts[:, :, None])


def ranking_loss(logits: Tensor, gold: Tensor) -> Tensor:
    """Push the gold's logits above 0 and all others below, over the last axis (ZLPR: Su et al., 2022).

    Like a softmax, and unlike a sum of binary losses, it is not swamped by thousands of easy negatives.
    """
    errors = torch.where(gold, -logits, logits).clamp(*_EXPONENTS).exp()
    return errors.masked_fill(gold, 0).sum(-1).log1p() + (errors * gold).sum(-1).log1p()


def sum_of_facts(labels: Labels, allowed: Tensor) -> Tensor:
    """Return the log-sum-exp of each triple's facts, (rows, k, k, k). `allowed` is 1 for each pair of labels.

    A fact's exponential is its relation's times its qualifier's, so a matrix product sums them without listing them.
    """
    relations, qualifiers = (logits.clamp(*_FACTORS).exp() for logits in (labels.relations, labels.qualifiers))
    with torch.autocast(allowed.device.type, enabled=False):
        return ((relations @ allowed)[:, :, :, None] * qualifiers).sum(-1).log()


def pool_between(words: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """Sum the words between two spans, over the root of their number: (rows, n, width) to (rows, k, k, width)."""
    places = torch.arange(words.shape[1], device=words.device)
    after_first = (ends[:, :, None, None] <= places) & (places < starts[:, None, :, None])
    between = after_first | after_first.transpose(1, 2)
    weights = between * between.sum(-1, keepdim=True).clamp(min=1).rsqrt()
    return torch.einsum("rhtn,rnw->rhtw", weights, words)


def _runs(words: Tensor, longest: int) -> Tensor:
    """Give each word the run of words that starts with it: (rows, n, width) to (rows, n, longest, width)."""
    padded = functional.pad(words, (0, 0, 0, longest))
    return torch.stack([padded[:, offset : offset + words.shape[1]] for offset in range(longest)], 2)
