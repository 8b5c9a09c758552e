"""A paragraph's document graph (Quirk and Poon, 2017)."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from cubere.nary.data import Arc, ParsedSentence, TokenNode, TupleEntity
from cubere.text import token_spans
from hyperred_build.engine.errors import BuildError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span


class ParsedMention(NamedTuple):
    """A mention, in the parser's tokens."""

    indices: range
    head: int
    text: str


class DocumentGraph(NamedTuple):
    sentences: list[ParsedSentence]
    mentions: dict[str, list[ParsedMention]]  # by item

    def entities(self, item_ids: Sequence[str]) -> list[TupleEntity]:
        """Return a tuple's entities. Words that could name two of them count for one that has no other mention."""
        entities = []
        for item_id in item_ids:
            taken = {index for other in item_ids if other != item_id for index in _indices(self.mentions[other])}
            mentions = [mention for mention in self.mentions[item_id] if taken.isdisjoint(mention.indices)]
            mentions = mentions or self.mentions[item_id]
            entities.append(
                TupleEntity(item_id, _indices(mentions), max((mention.text for mention in mentions), key=len))
            )
        return entities


@cache
def load_parser(name: str) -> "Language":
    import spacy

    try:
        parser = spacy.load(name)
    except OSError:
        raise BuildError(f"spaCy has no pipeline '{name}'. Install it: python -m spacy download {name}") from None
    if not any("token.dep" in parser.get_pipe_meta(component).assigns for component in parser.pipe_names):
        raise BuildError(f"The spaCy pipeline '{name}' has no dependency parser.")
    return parser


def document_graph(sentences: Sequence[Mapping[str, Any]], parser: "Language") -> DocumentGraph:
    """Parse a paragraph's sentences, each a `text` with its `mentions`, and link them.

    The parser keeps its own tokens, on which it was trained, so mentions are carried over by their characters.
    """
    graph = DocumentGraph([], {})
    nodes: list[TokenNode] = []
    roots = []
    parsed = parser.pipe(_one_sentence(sentence["text"], parser) for sentence in sentences)
    for sentence, words in zip(sentences, parsed, strict=True):
        offset, spans = len(nodes), token_spans(sentence["text"])
        nodes += (
            TokenNode(
                index=offset + word.i,
                index_inside_sentence=word.i,
                label=word.text,
                lemma=word.lemma_ or word.lower_,
                postag=word.tag_,
                nertag=word.ent_type_ or "O",
                arcs=[],
            )
            for word in words
        )
        for word in words:
            if word.head != word:
                _link(nodes, [(offset + word.head.i, offset + word.i)], f"deparc:{word.dep_}", f"depinv:{word.dep_}")
        roots.append(offset + words[:].root.i)
        graph.sentences.append(ParsedSentence(root=roots[-1], nodes=nodes[offset:]))
        for mention in sentence["mentions"]:
            start, _ = spans[mention["start"]]
            _, stop = spans[mention["stop"] - 1]
            span = cast("Span", words.char_span(start, stop, alignment_mode="expand"))
            parsed_mention = ParsedMention(
                range(offset + span.start, offset + span.end), offset + span.root.i, words.text[start:stop]
            )
            graph.mentions.setdefault(mention["item_id"], []).append(parsed_mention)

    _link(nodes, pairwise(range(len(nodes))), "adjtok:next", "adjtok:prev")
    _link(nodes, pairwise(roots), "adjsent:next", "adjsent:prev")
    for mentions in graph.mentions.values():
        _link(nodes, pairwise(sorted({mention.head for mention in mentions})), "coref:next", "coref:prev")
    return graph


def _one_sentence(text: str, parser: "Language") -> "Doc":
    """Return tokens that the parser must join in one tree. A no-break space would otherwise be a token."""
    words = parser.make_doc(re.sub(r"\s", " ", text))
    for word in words:
        word.is_sent_start = word.i == 0
    return words


def _link(nodes: Sequence[TokenNode], pairs: Iterable[tuple[int, int]], forward: str, backward: str) -> None:
    for source, target in pairs:
        nodes[source].arcs.append(Arc(forward, target))
        nodes[target].arcs.append(Arc(backward, source))


def _indices(mentions: Iterable[ParsedMention]) -> tuple[int, ...]:
    return tuple(sorted({index for mention in mentions for index in mention.indices}))
