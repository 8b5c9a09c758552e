"""Any Hugging Face encoder, as a function from words to vectors (equation 1)."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from cubere.data import Sentence
from cubere.errors import CubeREError, first_line
from cubere.network.batches import LENGTH_STEP, Batch, Integers, Window, pick, ranges
from cubere.network.pieces import WordPieces
from cubere.network.precision import bfloat16_copy
from cubere.storage.files import writing

_LONGEST_WINDOW = 256
"""In pieces. The table grows with its square, and one HyperRED sentence in 5,000 is longer."""

_USUAL_POSITIONS = 1024
"""For a network that states no limit of its own."""

_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
"""All but cuDNN's kernel, which is compiled anew for every shape."""

_BERT_LIKE = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")


class WordEncoder(nn.Module):
    """A transformer and its tokenizer. Each word is tokenised alone and stands for its first piece."""

    def __init__(self, source: str | Path, *, pretrained: bool = True) -> None:
        """Load from the Hub or a folder. Unless `pretrained`, the weights are random and need not be there."""
        super().__init__()
        try:
            self.config = AutoConfig.from_pretrained(source)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(source)
            self.network = self._load(source if pretrained else None).float()
        except (OSError, ValueError) as error:
            raise CubeREError(f"cannot load the encoder {source}: {first_line(error)}") from None
        for parameter in self.network.parameters():  # a fused optimiser pairs weights and gradients by address
            parameter.data = parameter.data.contiguous()
        self.width: int = self.config.hidden_size
        self.is_bert_like: bool = self.config.model_type in _BERT_LIKE
        """Such a network takes any positions and any mask, so its rows can be packed, and a CUDA graph can record it.

        Others may score relative positions, or compute on the host as they run, as MPNet does.
        """
        self.predicts_in_bfloat16 = False
        """Whether prediction runs on a rounded copy of the weights, which then need no converting between layers."""

        probe = self.tokenizer("a", return_special_tokens_mask=True)
        ordinary = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening: list[int] = probe.input_ids[: ordinary[0]]
        self._closing: list[int] = probe.input_ids[ordinary[-1] + 1 :]
        self._mask: int = self.tokenizer.mask_token_id or self.tokenizer.unk_token_id or 0
        positions = getattr(self.config, "max_position_embeddings", _USUAL_POSITIONS)
        self.positions: int = positions - positions % LENGTH_STEP
        self._room = min(_LONGEST_WINDOW, self.positions) - len(self._opening) - len(self._closing)
        self._word_pieces = WordPieces(self.tokenizer, most=self._room // 4)  # leaves room for a word's neighbours

    def _load(self, source: str | Path | None) -> Any:
        network = AutoModel.from_pretrained(source) if source else AutoModel.from_config(self.config)
        return network.get_encoder() if self.config.is_encoder_decoder else network

    def save(self, folder: Path) -> None:
        """Write the configuration and the tokenizer. The weights are saved with the model that holds them."""
        folder.mkdir(parents=True, exist_ok=True)
        with writing(folder), TemporaryDirectory(dir=folder, prefix=".") as partial:
            self.config.save_pretrained(partial)
            self.tokenizer.save_pretrained(partial)
            for file in Path(partial).iterdir():
                file.replace(folder / file.name)

    def forward(self, batch: Batch) -> Tensor:
        """Return the vector of each word: (rows, words, width)."""
        return _first_pieces(self._read(batch).last_hidden_state, batch).float()

    def top_layers(self, batch: Batch, count: int) -> Tensor:
        """Return each word's vectors from the last few layers: (layers, rows, words, width)."""
        layers = self._read(batch, output_hidden_states=True).hidden_states[-count:]
        return torch.stack([_first_pieces(states, batch) for states in layers]).float()

    def _read(self, batch: Batch, **options: Any) -> Any:
        if "owners" in batch:  # packed: a piece attends to its own window, whose positions start afresh
            owners = batch["owners"]
            options["attention_mask"] = owners[:, None, :, None] == owners[:, None, None, :]
            first_position = getattr(self.network.embeddings, "padding_idx", -1) + 1  # RoBERTa's is not 0
            options["position_ids"] = batch["positions"] + first_position
        else:
            options["attention_mask"] = batch["attended"]
        with sdpa_kernel(_ATTENTION):
            if self.training or torch.is_grad_enabled() or not self.predicts_in_bfloat16:
                return self.network(input_ids=batch["pieces"], **options)
            with torch.autocast(self.network.device.type, enabled=False):
                return self._rounded(input_ids=batch["pieces"], **options)

    @cached_property
    def _rounded(self) -> nn.Module:
        """No submodule, so that only the exact weights are saved or trained."""
        return bfloat16_copy(self.network)

    def train(self, mode: bool = True) -> Self:
        """Forget the rounded weights, which training would outdate."""
        if mode:
            vars(self).pop("_rounded", None)
        return super().train(mode)

    def _apply(self, *arguments: Any, **options: Any) -> Any:
        """Forget them too when the model moves to another device."""
        vars(self).pop("_rounded", None)
        return super()._apply(*arguments, **options)  # type: ignore[no-untyped-call]

    def layers_above(self, parameter_name: str) -> int:
        """Count the layers above a parameter's own. Embeddings belong to no layer and get 0."""
        layer = re.search(r"\.(\d+)\.", parameter_name)
        return self.config.num_hidden_layers - 1 - int(layer[1]) if layer else 0

    def windows(self, sentences: Sequence[Sentence]) -> list[Window]:
        """Cut sentences into pieces. One that is too long becomes several windows, which overlap by half."""
        pieces, counts = self._word_pieces(list(chain.from_iterable(sentence.tokens for sentence in sentences)))
        pieces_before = np.concatenate([[0], counts.cumsum()])
        numbers, offsets, starts, ends = self._cuts(sentences, pieces_before)

        # All the windows' pieces are framed in one array, and all their words located in another.
        opening, closing = len(self._opening), len(self._closing)
        sizes = pieces_before[ends] - pieces_before[starts]
        piece_bounds = np.concatenate([[0], (opening + sizes + closing).cumsum()])
        framed = np.empty(piece_bounds[-1], np.int64)
        framed[piece_bounds[:-1, None] + np.arange(opening)] = self._opening
        framed[ranges(piece_bounds[:-1] + opening, sizes)] = pieces[ranges(pieces_before[starts], sizes)]
        framed[piece_bounds[1:, None] + np.arange(-closing, 0)] = self._closing
        words = ends - starts
        first_pieces = pieces_before[ranges(starts, words)] - (pieces_before[starts] - opening).repeat(words)

        windows = []
        bounds = pairwise(piece_bounds.tolist()), pairwise([0, *words.cumsum().tolist()])
        for number, offset, (first, last), (start, end) in zip(
            numbers.tolist(), offsets.tolist(), *bounds, strict=True
        ):
            tokens, facts = sentences[number].tokens, sentences[number].facts
            if end - start < len(tokens):
                tokens = tokens[offset : offset + end - start]
                facts = tuple(fact.shifted(-offset) for fact in facts if fact.lies_within(offset, offset + len(tokens)))
            windows.append(Window(number, offset, framed[first:last], first_pieces[start:end], facts, tokens))
        return windows

    def framed(self, text: str) -> list[int]:
        """Return a text's pieces, between the tokenizer's opening and closing ones."""
        pieces = self.tokenizer(f" {text}".rstrip(), add_special_tokens=False, verbose=False).input_ids
        return [*self._opening, *pieces, *self._closing]

    def followed_by(self, window: Window, text: str) -> Window:
        """Let the encoder read a second text after a window's words, as far as its positions reach."""
        pieces = np.array([*window.pieces.tolist(), *self.framed(text)[len(self._opening) :]], np.int64)
        return window._replace(pieces=pieces[: self.positions])

    def masked(self, window: Window, share: float, rng: Random) -> Window:
        """Hide about this share of the words' pieces, so that a model must learn from their context too."""
        places = range(len(self._opening), len(window.pieces) - len(self._closing))
        pieces = window.pieces.copy()
        pieces[[place for place in places if rng.random() < share]] = self._mask
        return window._replace(pieces=pieces)

    def _cuts(self, sentences: Sequence[Sentence], pieces_before: Integers) -> Integers:
        """Return four rows with a column for each window: its sentence, its offset there, and its span of all words."""
        bounds = np.array(list(accumulate((len(sentence.tokens) for sentence in sentences), initial=0)))
        sizes = np.diff(pieces_before[bounds])
        whole = np.flatnonzero((sizes > 0) & (sizes <= self._room))
        parts = []
        for number in np.flatnonzero(sizes > self._room):
            first, last = bounds[number], bounds[number + 1]
            start = end = first
            while end < last:
                end = min(last, pieces_before.searchsorted(pieces_before[start] + self._room, "right") - 1)
                parts.append((number, start - first, start, end))
                start = pieces_before.searchsorted(pieces_before[start] + self._room // 2)
        cuts = np.stack([whole, np.zeros_like(whole), bounds[whole], bounds[whole + 1]])
        cuts = np.concatenate([cuts, np.array(parts, np.int64).reshape(-1, 4).T], axis=1)
        return cuts[:, cuts[0].argsort(kind="stable")]


class Seq2SeqEncoder(WordEncoder):
    """Reads words in the same way, but its network also has the decoder."""

    def _load(self, source: str | Path | None) -> Any:
        if not self.config.is_encoder_decoder:
            raise ValueError("this model needs a sequence-to-sequence one, such as facebook/bart-base")
        kind = AutoModelForSeq2SeqLM
        network = kind.from_pretrained(source) if source else kind.from_config(self.config)
        # A checkpoint's own settings, such as BART's ban on repeated trigrams, would break the format of facts.
        marks = ("decoder_start_token_id", "eos_token_id", "pad_token_id")
        network.generation_config = GenerationConfig(**{mark: getattr(self.config, mark) for mark in marks})
        # Flan-T5's output layer has its own weights, though a network built from its configuration shares them.
        output = network.get_output_embeddings()
        if source:
            self.config.separate_output = output.weight is not network.get_input_embeddings().weight
        elif self.config.separate_output:
            output.weight = nn.Parameter(output.weight.detach().clone())
        return network


def _first_pieces(states: Tensor, batch: Batch) -> Tensor:
    """Return the vector of each word's first piece, with a row for each window."""
    if "starts" in batch:
        return functional.embedding(batch["starts"][:, None] + batch["first_pieces"], states.flatten(0, 1))
    return pick(states, batch["first_pieces"])
