"""The paper's generative baseline: a sequence-to-sequence model writes facts, which are then found in the sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, product
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from cubere.data import Fact, Sentence
from cubere.extractor import Extractor, Found
from cubere.network.batches import PADDING, Arrays, Batch, SentenceGroup, Window
from cubere.network.encoder import Seq2SeqEncoder, WordEncoder
from cubere.recipe import Recipe
from cubere.scoring import at_least
from cubere.text import Span

_FORMAT = "Head Entity: {}, Relation: {}, Tail Entity: {}, Qualifier: {}, Value: {}."

# Tokenizers do not restore spaces faithfully, so output is read without them.
_OPENING = re.compile("(?=HeadEntity:)", re.IGNORECASE)
_FACT = re.compile(re.escape(_FORMAT.replace(" ", "")).replace(r"\{\}", "(.+?)"), re.IGNORECASE)

_MOST_MENTIONS = 20
"""Of one entity that are tried. Their combinations grow with the cube."""


class Generative(Extractor):
    """Writes each fact in the paper's format, greedily. What cannot be made into a fact is counted in `dropped`."""

    name = "generative"
    encoder_class = Seq2SeqEncoder
    fixed_shapes = False
    gpu_pieces_at_once = 4096

    def __init__(
        self, encoder: WordEncoder, *, relations: list[str], qualifiers: list[str], dropout: float, longest: int
    ) -> None:
        """It writes at most `longest` pieces for a sentence. It has no heads, so `dropout` changes nothing."""
        super().__init__(encoder, relations=relations, qualifiers=qualifiers, dropout=dropout, longest=longest)
        self.longest = min(longest, encoder.positions - 1)
        self._relations = dict(zip(self._as_written(relations), relations, strict=True))
        self._qualifiers = dict(zip(self._as_written(qualifiers), qualifiers, strict=True))

    @classmethod
    def untrained(cls, encoder: WordEncoder, sentences: Sequence[Sentence], **settings: Any) -> Self:
        """Leave room to write twice as much as any of these sentences needs."""
        longest = max(len(encoder.framed(write_facts(sentence))) for sentence in sentences)
        return super().untrained(encoder, sentences, longest=2 * longest, **settings)

    @classmethod
    def adapt(cls, recipe: Recipe) -> Recipe:
        """Give all layers of both halves one rate."""
        return replace(recipe, head_rate=recipe.encoder_rate, dropout=0.0, layer_decay=1.0)

    def cost(self, window: Window, length: int) -> int:
        """Count what is written too, which may be many times the sentence."""
        return length + len(self._target(window))

    def targets(self, group: SentenceGroup, batch: Sequence[Window]) -> Arrays:
        """Return the pieces to write, and their share of all that the batch writes."""
        written = [self._target(window) for window in group.windows]
        labels = np.full((group.rows, max(map(len, written))), PADDING)
        for row, pieces in enumerate(written):
            labels[row, : len(pieces)] = pieces
        share = sum(map(len, written)) / sum(len(self._target(window)) for window in batch)
        return {"labels": labels, "share": np.array(share, np.float32)}

    def loss(self, batch: Batch) -> Tensor:
        """Return the cross-entropy, averaged over the pieces of the whole batch."""
        output = self.encoder.network(
            input_ids=batch["pieces"], attention_mask=batch["attended"], labels=batch["labels"], use_cache=False
        )
        loss: Tensor = output.loss * batch["share"]
        return loss

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each row's likeliest pieces in turn, and their probability."""
        steps = []

        def note_best(_: Tensor, logits: Tensor) -> Tensor:
            steps.append(logits.softmax(-1).amax(-1))  # all the steps' logits would fill the memory
            return logits

        written = self.encoder.network.generate(
            input_ids=batch["pieces"],
            attention_mask=batch["attended"],
            max_new_tokens=self.longest,
            logits_processor=[note_best],
        )[:, 1:]
        padding = written == self.encoder.tokenizer.pad_token_id
        probabilities = torch.stack(steps, 1)[:, : written.shape[1]].masked_fill(padding, 1).prod(1)
        return written, probabilities

    def find(self, group: SentenceGroup, scores: tuple[Tensor, Tensor], threshold: float) -> list[Found]:
        """Parse what was written. The facts of a sentence share the probability of its text equally, as factors."""
        written, probabilities = scores
        found = []
        for window, pieces, probability in zip(group.windows, written.tolist(), probabilities.tolist(), strict=True):
            facts = self.parse(pieces, window.tokens)
            found.append({fact: probability ** (1 / len(facts)) for fact in facts})
        return at_least(found, threshold)

    def parse(self, pieces: list[int], tokens: Sequence[str]) -> list[Fact]:
        """Turn written pieces into facts. Where words recur, the mentions that lie closest together are taken."""
        words, facts = self._as_written(tokens), []
        for text in filter(None, _OPENING.split(self._spell(pieces))):
            parts = _FACT.fullmatch(text)
            if not parts:
                self.dropped["not in the format"] += 1
                continue
            head_text, relation, tail_text, qualifier, value_text = parts.groups()
            mentions = [_mentions(entity, words) for entity in (head_text, tail_text, value_text)]
            if relation not in self._relations or qualifier not in self._qualifiers:
                self.dropped["unknown label"] += 1
            elif not all(mentions):
                self.dropped["words not in the sentence"] += 1
            else:
                head, tail, value = min(product(*mentions), key=_spread)
                facts.append(Fact(head, self._relations[relation], tail, self._qualifiers[qualifier], value))
        return facts

    def _target(self, window: Window) -> list[int]:
        return self.encoder.framed(write_facts(window))[: self.longest]

    def _as_written(self, texts: Sequence[str]) -> list[str]:
        """Spell texts as the model would copy them: a tokenizer may fold case, or lack some letters."""
        return [self._spell(self.encoder.framed(text)) for text in texts]

    def _spell(self, pieces: list[int]) -> str:
        tokenizer = self.encoder.tokenizer
        silent = {tokenizer.bos_token_id, tokenizer.eos_token_id, tokenizer.pad_token_id}
        return "".join(tokenizer.decode([piece for piece in pieces if piece not in silent]).split())


def write_facts(sentence: Sentence | Window) -> str:
    """Put a sentence's facts in the paper's format, in the order of their heads."""
    texts = []
    for fact in sorted(set(sentence.facts)):
        head, tail, value = (" ".join(sentence.tokens[slice(*span)]) for span in fact.spans)
        texts.append(_FORMAT.format(head, fact.relation, tail, fact.qualifier, value))
    return " ".join(texts)


def _mentions(entity: str, words: list[str]) -> list[Span]:
    """Find the runs of whole words that spell an entity."""
    text, offsets = "".join(words), list(accumulate(map(len, words), initial=0))
    starts = {offset: number for number, offset in enumerate(offsets)}
    ends = {offset: number for number, offset in reversed(list(enumerate(offsets)))}
    return [
        (start, ends[offset + len(entity)])
        for offset, start in starts.items()
        if text.startswith(entity, offset) and offset + len(entity) in ends
    ][:_MOST_MENTIONS]


def _spread(spans: Sequence[Span]) -> tuple[bool, int]:
    """Rank a choice of mentions: first those that do not overlap, then by the stretch of text that they cover."""
    (start, first_end), (second_start, second_end), (third_start, end) = sorted(spans)
    return first_end > second_start or second_end > third_start, end - start
