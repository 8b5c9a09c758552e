"""The `cubere score` command."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cubere.data import read_sentences
from cubere.errors import CubeREError
from cubere.scoring import one_label_per_cell
from cubere.scoring.answers import read_predictions
from cubere.scoring.matching import MATCHES, SentenceFacts, cases
from cubere.scoring.mistakes import mistakes
from cubere.scoring.tallies import FIGURES, Tally
from cubere.storage.files import check_output
from cubere.storage.provenance import Written, provenance_of, read_written, require_provenance

_HEADINGS = ("precision", "recall", "F1")


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(command=_score)
    parser.add_argument("predicted", type=Path, help="what `cubere predict --out` writes, or answers in words")
    parser.add_argument("other", type=Path, nargs="?", help="other predictions, to subtract from the first")
    parser.add_argument("gold", type=Path, help="HyperRED JSON Lines")
    ways = "the same tokens (the default), any token in common, the same words, or any mention of the same entity"
    parser.add_argument("--match", choices=MATCHES, default="spans", help=f"a head, tail or value must have {ways}")
    parser.add_argument("--errors", type=Path, metavar="FILE", help="list each mistake in a page, or in a .jsonl file")
    parser.add_argument("--provenance", type=Path, metavar="FILE", help="the gold's; default: the file beside it")
    parser.add_argument("--by-label", action="store_true", help="also list each relation and qualifier")
    parser.add_argument("--one-label-per-cell", action="store_true", help="reduce the gold as the paper did")
    parser.add_argument("--json", action="store_true", help="print all scores as JSON")


def _score(arguments: Namespace) -> None:
    provenance, match = arguments.provenance or provenance_of(arguments.gold), MATCHES[arguments.match]
    check_output(arguments.errors, arguments.predicted, arguments.other, arguments.gold, provenance, option="--errors")
    gold = _read_gold(arguments, provenance)
    first = _read_cases(arguments.predicted, gold, arguments)
    tally = Tally(first, match)
    scores = tally.scores() | {"intervals": tally.intervals()}
    if arguments.other:
        other = Tally(_read_cases(arguments.other, gold, arguments), match)
        scores |= {"other": other.scores() | {"intervals": other.intervals()}, "difference": tally.minus(other)}
    if arguments.errors:
        from cubere.scoring.page import write_mistakes

        found = [mistake for case in first for mistake in mistakes(case, match)]
        names = {"predicted": arguments.predicted.name, "gold": arguments.gold.name, "match": arguments.match}
        write_mistakes(arguments.errors, found, score=scores["fact"], **names)
    print(json.dumps(scores, indent=2) if arguments.json else "\n\n".join(_sections(scores, arguments)))


def _read_gold(arguments: Namespace, provenance: Path | None) -> list[Written]:
    path = arguments.gold
    needs_provenance = arguments.errors or arguments.match == "entities"
    gold = read_written(path, provenance) if needs_provenance else list(map(Written.of, read_sentences(path)))
    if not gold:
        raise CubeREError(f"{path} has no sentences")
    if arguments.match == "entities":
        require_provenance(gold, path, "--match entities")
        if any(sentence.source and sentence.source.entities is None for sentence in gold):
            raise CubeREError(f"{provenance} is of a release that listed no mentions: run hyperred export on its build")
    return list(map(one_label_per_cell, gold)) if arguments.one_label_per_cell else gold


def _read_cases(path: Path, gold: list[Written], arguments: Namespace) -> list[SentenceFacts]:
    predicted = read_predictions(path, gold, arguments.gold, in_words=arguments.match == "words")
    unanswered = {sentence.tokens for sentence in gold} - {answer.tokens for answer in predicted}
    notes = {
        "Gold sentences with no line of predictions, counted as empty": len(unanswered),
        "Facts that lack a part, counted as false": sum("" in fact for answer in predicted for fact in answer.facts),
    }
    for note, count in notes.items():
        if count:
            print(f"{note}: {count:,}" + (f" ({path})" if arguments.other else ""), file=sys.stderr)
    return cases(predicted, gold)


def _sections(scores: Mapping[str, Any], arguments: Namespace) -> Iterator[str]:
    fields = ["category", "relation", "qualifier"] if arguments.by_label else ["category"]
    if not arguments.other:
        yield from _tables(scores, fields)
        return
    first, other = arguments.predicted, arguments.other
    yield str(first)
    yield from _tables(scores, [])
    yield str(other)
    yield from _tables(scores["other"], [])
    yield f"{first} minus {other}"
    yield from _tables(scores["difference"], fields, gold=scores)


def _tables(scores: Mapping[str, Any], fields: list[str], gold: Mapping[str, Any] | None = None) -> Iterator[str]:
    """Lay out scores, or differences, which have signs and take their counts from `gold`."""
    from cubere.console import table

    number = ("{:+.3f}" if gold else "{:.3f}").format
    for title in ("", *fields):
        figures, intervals, counts = scores, scores["intervals"], gold or scores
        names = ["fact", "triplet"]
        if title:
            key = f"by_{title}"
            figures, intervals, counts = figures[key], intervals[key], counts[key]
            names = list(figures)
        rows = [[title, *_HEADINGS, "gold", *(f"{heading}, 95%" for heading in _HEADINGS)]]
        for name in names:
            shares = [number(figures[name][figure]) for figure in FIGURES]
            ranges = [" to ".join(map(number, intervals[name][figure])) for figure in FIGURES]
            rows.append([name, *shares, f"{counts[name]['gold']:,}", *ranges])
        yield table(rows)
