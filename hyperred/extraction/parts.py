"""From the spans that a model gives to the mentions that they stand for."""

from collections.abc import Iterable, Sequence

from hyperred.extraction.graph import GraphLabel, Held
from hyperred.extraction.rows import Prediction
from hyperred_build.engine.errors import Skip
from hyperred_build.english.proper import TITLES
from hyperred_build.english.rules import pattern
from hyperred_build.english.units import ONE
from hyperred_build.mentions.names.fuzzy import FUZZY
from hyperred_build.mentions.names.unlinked import is_unlinked, unlinked_id
from hyperred_build.records.rows import Extent, Kind, MentionRow, SentenceRow
from hyperred_build.records.values import without_period

_SURE_FROM = 0.9
"""The closeness from which a name in other words is linked though no statement bears it out."""

_MARGIN = pattern("margins_of_a_name")


class TaggedSentence:
    """One sentence's mentions. Where the linker leaves a choice, only the graph's own statements make it."""

    def __init__(self, sentence: SentenceRow, mentions: list[MentionRow]) -> None:
        self.sentence, self.tokens, self.mentions = sentence, sentence.tokens, mentions

    def head(self, prediction: Prediction) -> MentionRow:
        """Return the head's mention. A model may take "Senator Orr" for the name."""
        start, stop = prediction.head
        titled = (at + 1 for at in range(start, stop - 1) if self.tokens[at].lower() in TITLES)
        readings = [self._item(Extent(first, stop), ()) for first in (start, *titled)]
        return next((mention for mention in readings if mention in self.mentions), readings[0])

    def tail(self, prediction: Prediction, relation: GraphLabel, held: Sequence[Held]) -> MentionRow:
        """Return the tail's mention. A statement bears out a fuzzy match only if the sentence has a value of it too."""
        of_relation = [statement for statement in held if statement.relation_id == relation.id]
        borne_out = {statement.tail_id for statement in of_relation if self._has(statement.value)}
        return self._part(prediction.tail, relation, borne_out, {statement.tail_id for statement in of_relation})

    def value(
        self, prediction: Prediction, qualifier: GraphLabel, tail: MentionRow, held: Sequence[Held]
    ) -> MentionRow:
        values = {
            statement.value
            for statement in held
            if (statement.tail_id, statement.qualifier_id) == (tail.value, qualifier.id)
        }
        return self._part(prediction.value, qualifier, values)

    def _part(
        self, span: Extent, label: GraphLabel, borne_out: Iterable[str], likely: Iterable[str] = ()
    ) -> MentionRow:
        kind = label.kind
        if kind == "string":
            number = self._literal(span, "quantity", label)
            return number._replace(kind=kind) if number else self._words(span, kind)
        if kind in ("time", "quantity"):
            literal = self._literal(span, kind, label)
            if literal:
                return literal
            raise Skip(f"words that are no {'date' if kind == 'time' else 'amount'}")
        item = self._item(span, borne_out, likely)
        if kind is None and is_unlinked(item.value):
            literal = self._literal(span, "time", label) or self._literal(span, "quantity", label)
            if literal and 2 * _shared(literal, span) > span.stop - span.start:
                return literal
        return item

    def _literal(self, span: Extent, kind: Kind, label: GraphLabel) -> MentionRow | None:
        """Return a date or a number: of a range the end that is meant, all of a date, and a percentage as written."""
        return max(
            (mention for mention in self.mentions if mention.kind == kind and _shared(mention, span)),
            key=lambda mention: (
                mention.role == label.bound,
                _shared(mention, span),
                bool({*mention.units} - {ONE}),
                len(mention.value),
            ),
            default=None,
        )

    def _item(self, span: Extent, borne_out: Iterable[str], likely: Iterable[str] = ()) -> MentionRow:
        core = self._core(span)
        fitting = [mention for mention in self.mentions if mention.kind == "item" and self._fits(mention, core)]
        linked = [mention for mention in fitting if not is_unlinked(mention.value)]
        linked = [mention for mention in linked if self._core(mention) == core] or linked
        certain = [mention for mention in linked if mention.source != FUZZY]
        for rivals in (
            [mention for mention in linked if mention.value in borne_out],
            [mention for mention in certain if mention.value in likely],
            certain,
            [mention for mention in linked if mention.closeness >= _SURE_FROM],
        ):
            best = max(rivals, key=lambda mention: mention.closeness, default=None)
            if best and all(mention.value == best.value or mention.closeness < best.closeness for mention in rivals):
                return best
        return next((mention for mention in fitting if is_unlinked(mention.value)), None) or self._words(core, "item")

    def _fits(self, mention: MentionRow, core: Extent) -> bool:
        """A model often stops short of a name's end. Words that go beyond it may well name something else."""
        whole = self._core(mention)
        return whole.start <= core.start and core.stop <= whole.stop <= whole.start + 2 * (core.stop - core.start)

    def _core(self, span: Extent | MentionRow) -> Extent:
        start, stop = span.start, span.stop
        if stop - start > 2 and self.tokens[stop - 1] == "s" and self.tokens[stop - 2] in "'’":
            stop -= 2
        while stop - start > 1 and _MARGIN.fullmatch(self.tokens[start]):
            start += 1
        while stop - start > 1 and _MARGIN.fullmatch(self.tokens[stop - 1]) and self.tokens[stop - 1] not in ").":
            stop -= 1
        return Extent(start, stop)

    def _has(self, value: str) -> bool:
        dates = [without_period(mention.value) for mention in self.mentions if mention.kind == "time"]
        is_a_date = any(value.startswith(date) or date.startswith(value) for date in dates)
        return is_a_date or any(mention.value == value for mention in self.mentions)

    def _words(self, span: Extent, kind: Kind) -> MentionRow:
        text = " ".join(self.tokens[span.start : span.stop])
        return MentionRow("", *span, text, kind, unlinked_id(text), None, "model", 1.0, [], None, None, None)


def _shared(mention: MentionRow, span: Extent) -> int:
    return max(0, min(mention.stop, span.stop) - max(mention.start, span.start))
