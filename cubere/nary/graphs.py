"""A split as whole document graphs: a matrix of tuples by relations, in which links example is a textual relation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cubere.nary.data import ARITY, Split
from cubere.nary.sparse import Integers, Matrix, Ragged, number_of
from cubere.nary.vocabulary import ENTITY, UNKNOWN


class Joined(NamedTuple):
    """Several examples as one graph, of which links is a component."""

    words: Integers  # of links node
    labels: Integers  # of links arc...
    sources: Integers
    targets: Integers
    mentions: Integers  # the nodes of links example's three entities in turn...
    mention_starts: Integers  # ...and where links entity's begin


@dataclass(frozen=True)
class Graphs:
    split: Split
    matrix: Matrix
    labels: Integers  # of links tuple: its relation's number, or -1
    words: Ragged  # of links paragraph, as are the next three
    arc_labels: Ragged
    sources: Ragged
    targets: Ragged
    paragraph_of: Integers  # for links textual relation
    positions: Ragged  # of links textual relation's three entities in turn

    def joined(self, textual: Integers) -> Joined:
        """Return the graphs of these textual relations, in which all entities' words are one placeholder."""
        paragraphs = self.paragraph_of[textual]
        sizes = self.words.lengths[paragraphs]
        first_nodes = sizes.cumsum() - sizes
        entities = (textual[:, None] * ARITY + np.arange(ARITY)).ravel()
        counts = self.positions.lengths[entities]
        mentions = self.positions.flat(entities) + first_nodes.repeat(ARITY).repeat(counts)
        words = self.words.flat(paragraphs)
        words[mentions] = ENTITY
        shifts = first_nodes.repeat(self.sources.lengths[paragraphs])
        sources, targets = (ends.flat(paragraphs) + shifts for ends in (self.sources, self.targets))
        return Joined(words, self.arc_labels.flat(paragraphs), sources, targets, mentions, counts.cumsum() - counts)


def whole_graphs(
    split: Split,
    *,
    words: Sequence[str],
    arcs: Sequence[str],
    relations: Sequence[str],
    with_labels: bool,
    of_tuples: Sequence[Sequence[int]],
) -> Graphs:
    """Number a split's lemmas, arcs and examples. Only training may have `with_labels`, which adds the known facts."""
    word_numbers = {word: number for number, word in enumerate(words)}
    arc_numbers = {arc: number for number, arc in enumerate(arcs)}
    rows = {ids: row for row, ids in enumerate(split.labels)}
    texts: dict[tuple[int, tuple[tuple[int, ...], ...]], int] = {}
    labels = split.numbered_labels(relations if with_labels else ())
    facts = {(row, label) for row, label in enumerate(labels) if label >= 0}
    for example in split.examples:
        text = example.paragraph, tuple(entity.indices for entity in example.entities)
        facts.add((rows[example.ids], len(relations) + number_of(texts, text)))
    links_by_paragraph = [
        [(index, arc) for index, node in enumerate(nodes) for arc in node.arcs if arc.to_index >= 0]
        for nodes in split.paragraphs
    ]
    return Graphs(
        split=split,
        matrix=Matrix(facts, of_tuples=of_tuples),
        labels=np.array(labels, np.int64),
        words=Ragged([word_numbers.get(node.lemma.lower(), UNKNOWN) for node in nodes] for nodes in split.paragraphs),
        arc_labels=Ragged([arc_numbers.get(arc.label, UNKNOWN) for _, arc in links] for links in links_by_paragraph),
        sources=Ragged([index for index, _ in links] for links in links_by_paragraph),
        targets=Ragged([arc.to_index for _, arc in links] for links in links_by_paragraph),
        paragraph_of=np.array([paragraph for paragraph, _ in texts], np.int64),
        positions=Ragged(indices for _, entities in texts for indices in entities),
    )
