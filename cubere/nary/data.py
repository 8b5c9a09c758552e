"""The file format of Wiki-90k and WF-20k, which is that of Peng et al. (2017). Needs no torch."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from cubere.data import SPLITS
from cubere.errors import CubeREError
from cubere.storage.splits import split_files

ARITY = 3
NO_RELATION = "N/A"

_ENDINGS = (".json", "", "_red.json")
"""Ours and WF-20k's, Wiki-90k's, and the name that the authors' settings give WF-20k's."""

Ids = tuple[str, ...]


class Arc(Struct, rename="camel", gc=False):
    label: str
    to_index: int  # negative for the arc above a root


class TokenNode(Struct, rename="camel", kw_only=True, gc=False):
    index: int  # in the whole paragraph
    index_inside_sentence: int = 0
    label: str  # the word
    lemma: str
    postag: str | None = None
    nertag: str | None = None
    arcs: list[Arc]


class ParsedSentence(Struct, kw_only=True):
    root: int | None = None
    nodes: list[TokenNode]


class TupleEntity(Struct):
    id: str
    indices: Annotated[tuple[int, ...], Meta(min_length=1)]
    mention: str = ""


class StoredExample(Struct, rename="camel", kw_only=True):
    """An element of a file. Its sentences stay undecoded, since every tuple of a paragraph repeats them."""

    article: str = ""
    entities: Annotated[list[TupleEntity], Meta(min_length=ARITY, max_length=ARITY)]
    relation_label: str = NO_RELATION
    sentences: Raw


class TupleExample(NamedTuple):
    entities: list[TupleEntity]
    paragraph: int

    @property
    def ids(self) -> Ids:
        return tuple(entity.id for entity in self.entities)


class Split(NamedTuple):
    paragraphs: list[list[TokenNode]]
    examples: list[TupleExample]
    labels: dict[Ids, str]  # of each tuple, which may have several examples

    @property
    def relations(self) -> list[str]:
        return sorted(set(self.labels.values()) - {NO_RELATION})

    def numbered_labels(self, relations: Sequence[str]) -> list[int]:
        """Return each tuple's place among these relations, or -1."""
        return [relations.index(label) if label in relations else -1 for label in self.labels.values()]


def read_splits(folder: Path) -> dict[str, Split]:
    """Read a dataset's folder, or that of the build around it. A missing dev or test is empty."""
    if (folder / "nary").is_dir():
        folder /= "nary"
    files = split_files(folder, _ENDINGS)
    if "train" not in files:
        raise CubeREError(f"{folder} has no train.json. `hyperred nary` writes one from a build")
    return {split: read_split(files[split]) if split in files else Split([], [], {}) for split in SPLITS}


def read_split(path: Path) -> Split:
    split = Split([], [], {})
    numbers: dict[bytes, int] = {}
    try:
        records = msgspec.json.decode(path.read_bytes().removeprefix(codecs.BOM_UTF8), type=list[StoredExample])
    except (ValueError, RecursionError) as error:
        raise CubeREError(f"{path} is not a JSON list in the format of Wiki-90k: {error}") from None
    for place, record in enumerate(records, start=1):
        try:
            number = numbers.setdefault(bytes(record.sentences), len(numbers))
            if number == len(split.paragraphs):
                split.paragraphs.append(_nodes(record.sentences))
            example = TupleExample(record.entities, number)
            _check_indices(record.entities, len(split.paragraphs[number]))
            label = split.labels.setdefault(example.ids, record.relation_label)
            if label != record.relation_label:
                raise ValueError(f"its tuple is labelled both {label} and {record.relation_label}")
        except (ValueError, RecursionError) as error:
            raise CubeREError(f"{path}, example {place}: {error}") from None
        split.examples.append(example)
    return split


def _nodes(sentences: Raw) -> list[TokenNode]:
    nodes = [node for sentence in msgspec.json.decode(sentences, type=list[ParsedSentence]) for node in sentence.nodes]
    if any(arc.to_index >= len(nodes) for node in nodes for arc in node.arcs):
        raise ValueError(f"an arc points beyond its {len(nodes)} tokens")
    return nodes


def _check_indices(entities: Sequence[TupleEntity], length: int) -> None:
    for entity in entities:
        if min(entity.indices) < 0 or max(entity.indices) >= length:
            raise ValueError(f"the indices of {entity.id} lie outside its {length} tokens")
