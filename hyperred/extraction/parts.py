"""From the spans that a model gives to the mentions that they stand for."""

from collections.abc import Iterable, Sequence

from hyperred.extraction.graph import Held, Label
from hyperred.extraction.rows import Prediction
from hyperred.extraction.strangers import is_a_stranger, stranger_id
from hyperred_build.engine.errors import Skip
from hyperred_build.english.proper import TITLES
from hyperred_build.english.units import ONE
from hyperred_build.records.rows import Extent, Kind, MentionRow, SentenceRow

_SURE_FROM = 0.9
"""The closeness from which a name in other words is linked though no statement bears it out."""

_MARGINS = frozenset({"the", "a", "an", '"', "“", "”", "'", "’", "(", ")", ",", "."})


class Reading:
    """One sentence's mentions. Where the linker leaves a choice, only the graph's own statements make it."""

    def __init__(self, sentence: SentenceRow, mentions: list[MentionRow]) -> None:
        self.sentence, self.tokens, self.mentions = sentence, sentence.tokens, mentions

    def head(self, prediction: Prediction) -> MentionRow:
        """A model may take "Senator Orr" for the name."""
        start, stop = prediction.head
        titled = (at + 1 for at in range(start, stop - 1) if self.tokens[at].lower() in TITLES)
        readings = [self._item(Extent(first, stop), ()) for first in (start, *titled)]
        return next((each for each in readings if each in self.mentions), readings[0])

    def tail(self, prediction: Prediction, relation: Label, held: Sequence[Held]) -> MentionRow:
        """A statement bears out a name in other words only if the sentence has one of its values too."""
        of_relation = [each for each in held if each.relation_id == relation.id]
        borne_out = {each.tail_id for each in of_relation if self._has(each.value)}
        return self._part(prediction.tail, relation, borne_out, {each.tail_id for each in of_relation})

    def value(self, prediction: Prediction, qualifier: Label, tail: MentionRow, held: Sequence[Held]) -> MentionRow:
        values = {each.value for each in held if (each.tail_id, each.qualifier_id) == (tail.value, qualifier.id)}
        return self._part(prediction.value, qualifier, values)

    def _part(self, span: Extent, label: Label, borne_out: Iterable[str], likely: Iterable[str] = ()) -> MentionRow:
        kind = label.kind
        if kind == "string":
            number = self._literal(span, "quantity", label)
            return number._replace(kind=kind) if number else self._words(span, kind)
        if kind in ("time", "quantity"):
            if literal := self._literal(span, kind, label):
                return literal
            raise Skip(f"words that are no {'date' if kind == 'time' else 'amount'}")
        item = self._item(span, borne_out, likely)
        if kind is None and is_a_stranger(item.value):
            literal = self._literal(span, "time", label) or self._literal(span, "quantity", label)
            if literal and 2 * _shared(literal, span) > span.stop - span.start:
                return literal
        return item

    def _literal(self, span: Extent, kind: Kind, label: Label) -> MentionRow | None:
        """Of a range take the end that is meant, of a date all of it, and a percentage as it is written."""
        return max(
            (mention for mention in self.mentions if mention.kind == kind and _shared(mention, span)),
            key=lambda each: (
                each.role == label.bound,
                _shared(each, span),
                bool({*each.units} - {ONE}),
                len(each.value),
            ),
            default=None,
        )

    def _item(self, span: Extent, borne_out: Iterable[str], likely: Iterable[str] = ()) -> MentionRow:
        core = self._core(span)
        fitting = [each for each in self.mentions if each.kind == "item" and self._fits(each, core)]
        linked = [each for each in fitting if not is_a_stranger(each.value)]
        linked = [each for each in linked if self._core(each) == core] or linked
        certain = [each for each in linked if each.source != "loose"]
        for rivals in (
            [each for each in linked if each.value in borne_out],
            [each for each in certain if each.value in likely],
            certain,
            [each for each in linked if each.closeness >= _SURE_FROM],
        ):
            best = max(rivals, key=lambda each: each.closeness, default=None)
            if best and all(each.value == best.value or each.closeness < best.closeness for each in rivals):
                return best
        return next((each for each in fitting if is_a_stranger(each.value)), None) or self._words(core, "item")

    def _fits(self, mention: MentionRow, core: Extent) -> bool:
        """A model often stops short of a name's end. Words that go beyond it may well name something else."""
        whole = self._core(mention)
        return whole.start <= core.start and core.stop <= whole.stop <= whole.start + 2 * (core.stop - core.start)

    def _core(self, span: Extent | MentionRow) -> Extent:
        start, stop = span.start, span.stop
        if stop - start > 2 and self.tokens[stop - 1] == "s" and self.tokens[stop - 2] in "'’":
            stop -= 2
        while stop - start > 1 and self.tokens[start] in _MARGINS:
            start += 1
        while stop - start > 1 and self.tokens[stop - 1] in _MARGINS - {")", "."}:
            stop -= 1
        return Extent(start, stop)

    def _has(self, value: str) -> bool:
        return any(
            each.value == value
            or (each.kind == "time" and (value.startswith(each.value) or each.value.startswith(value)))
            for each in self.mentions
        )

    def _words(self, span: Extent, kind: Kind) -> MentionRow:
        text = " ".join(self.tokens[span.start : span.stop])
        return MentionRow("", *span, text, kind, stranger_id(text), None, "model", 1.0, [], None, None, None)


def _shared(mention: MentionRow, span: Extent) -> int:
    return max(0, min(mention.stop, span.stop) - max(mention.start, span.start))
