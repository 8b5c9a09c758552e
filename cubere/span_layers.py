"""The span model's layers above the encoder, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

NEVER = -1e4
"""The logit of what cannot be. It is finite so that a row with nothing possible still has a gradient."""

_EXPONENTS = (-30, 60)
"""Beyond these a term of the loss is negligible, and slow on a CPU, or its sum would overflow."""

_WIDTH = 256
_TRIPLE_WIDTH = 96
_HEADS = 4
_SHAPES = 7
_GAPS = (0, 1, 2, 3, 4, 6, 9, 14, 22, 35)
"""The numbers of words between two spans at which a new class of distance starts."""


def word_shape(word: str) -> int:
    """Class a word by its capitals and digits. Class 0 is for padding."""
    if word.isdigit():
        return 1 if len(word) == 4 else 2
    if word[:1].isupper():
        return 3 if word.isupper() else 4
    return 5 if word[:1].isalnum() else 6


class SpanLayer(nn.Module):
    """Represents a span by its first and last words with their neighbours, its mean word and its length."""

    def __init__(self, width: int, longest: int, dropout: float) -> None:
        super().__init__()
        self.shapes = nn.Embedding(_SHAPES, _WIDTH)
        self.narrow = nn.Sequential(nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, _WIDTH))
        self.first, self.last = nn.Linear(2 * _WIDTH, _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)
        self.inside = nn.Linear(_WIDTH, _WIDTH)
        self.lengths = nn.Parameter(torch.zeros(longest, _WIDTH))
        self.roles = nn.Linear(_WIDTH, 3)
        nn.init.normal_(self.shapes.weight, std=0.3)
        nn.init.constant_(self.roles.bias, -2.0)

    def forward(self, words: Tensor, shapes: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Return every span's vector, (rows, spans, width), and its logits as a head, a tail and a value."""
        longest = len(self.lengths)
        words = (self.narrow(words) + self.shapes(shapes)) * (shapes > 0)[..., None]
        padded = functional.pad(words, (0, 0, 1, 1))
        first = self.first(torch.cat([padded[:, :-2], words], -1))
        last = self.last(torch.cat([words, padded[:, 2:]], -1))
        sizes = torch.arange(1, longest + 1, device=words.device)
        mean = _runs(self.inside(words), longest).cumsum(2) / sizes[:, None]
        spans = functional.gelu(first[:, :, None] + _runs(last, longest) + mean + self.lengths).flatten(1, 2)
        ends = (torch.arange(words.shape[1], device=words.device)[:, None] + sizes).flatten()
        return spans, self.roles(spans).float().masked_fill((ends > lengths[:, None])[..., None], NEVER)


class FactLayer(nn.Module):
    """Lets the kept spans attend to each other, then labels their pairs and triples."""

    gaps: Tensor

    def __init__(self, relations: int, qualifiers: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("gaps", torch.tensor(_GAPS), persistent=False)
        self.distances = nn.Embedding(2 * len(_GAPS) + 2, _WIDTH + _HEADS)
        self.enter = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.LayerNorm(_WIDTH))
        self.attention = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.attended = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.Dropout(dropout))
        self.sides = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 4 * _WIDTH))
        self.finish = nn.Sequential(nn.GELU(), nn.LayerNorm(_WIDTH), nn.Dropout(dropout))
        self.relations = nn.Linear(_WIDTH, relations)
        self.edges = nn.Linear(_WIDTH, 3 * _TRIPLE_WIDTH)
        self.qualifiers = nn.Linear(_TRIPLE_WIDTH, qualifiers)
        nn.init.normal_(self.distances.weight, std=0.3)
        for layer in (self.relations, self.qualifiers):
            nn.init.normal_(layer.weight, std=0.02)
            nn.init.constant_(layer.bias, -2.0)

    def forward(self, spans: Tensor, roles: Tensor, starts: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of relations, (rows, k, k, labels), and of qualifiers, (rows, k, k, k, labels).

        They include how likely each span is in its role, so a doubtful boundary makes a doubtful fact.
        """
        distances, nearness = self.distances(self._distance_classes(starts, ends)).split([_WIDTH, _HEADS], -1)
        spans = self.enter(spans)
        queries, keys, values = self.attention(spans).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        likelihood = functional.logsigmoid(roles.detach().logsumexp(-1))[:, None, None]
        weights = queries @ keys.mT / keys.shape[-1] ** 0.5 + nearness.permute(0, 3, 1, 2) + likelihood
        spans = spans + self.attended((weights.softmax(-1) @ values).transpose(1, 2).flatten(2))

        left, right, left_factor, right_factor = self.sides(spans).chunk(4, -1)
        product = left_factor[:, :, None] * right_factor[:, None]
        pairs = self.finish(left[:, :, None] + right[:, None] + product + distances)
        head_tail, head_value, tail_value = self.edges(pairs).chunk(3, -1)
        triples = functional.gelu(head_tail[:, :, :, None] + head_value[:, :, None] + tail_value[:, None])

        head, tail, value = functional.logsigmoid(roles).unbind(-1)
        relations = self.relations(pairs).float() + (head[:, :, None] + tail[:, None])[..., None]
        return relations, self.qualifiers(triples).float() + value[:, None, None, :, None]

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


def _runs(words: Tensor, longest: int) -> Tensor:
    """Give each word the run of words that starts with it: (rows, n, width) to (rows, n, longest, width)."""
    padded = functional.pad(words, (0, 0, 0, longest))
    return torch.stack([padded[:, offset : offset + words.shape[1]] for offset in range(longest)], 2)
