"""The sentences of invented.txt, as labelled facts."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

from cubere.text import token_spans
from hyperred_build.mentions.literals import find_literals
from hyperred_build.records.documents import Document, KnownItem
from hyperred_build.verifier.facts import AlignedFact, Label, Part, Placed, Reason
from hyperred_build.verifier.features import REASONS

INVENTED = Path(__file__).with_name("invented.txt")

_CHOICE = re.compile(r"\{([^}]*)\}")
_MARKED = re.compile(r"\[([htvsx]) ([^]]+)\]")


def invented_facts(labels: Mapping[str, Label]) -> Iterator[tuple[AlignedFact, Reason | None]]:
    """Yield each fact, with the reason why it is not stated, or None."""
    for line in INVENTED.read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            _, relations, *verdicts = line.split()
        elif line and not line.startswith("#"):
            for sentence in _sentences(line):
                tokens, mentions, (head, tail, value) = _tagged(sentence)
                for relation, verdict in product(relations.split(","), verdicts):
                    qualifier, answer = verdict.split("=")
                    reason = None if answer == "yes" else next(why for why in REASONS if answer in why.split())
                    yield (
                        AlignedFact(line, tokens, mentions, head, labels[relation], tail, labels[qualifier], value),
                        reason,
                    )


def _sentences(line: str) -> Iterator[str]:
    """Yield as few sentences as use every choice."""
    pieces = [piece.split("|") for piece in _CHOICE.split(line)]
    for number in range(max(map(len, pieces))):
        yield "".join(choices[number % len(choices)] for choices in pieces)


def _tagged(sentence: str) -> tuple[list[str], list[Placed], list[Part]]:
    text = _MARKED.sub(r"\2", sentence)
    spans = token_spans(text)

    def in_tokens(start: int, stop: int) -> tuple[int, int]:
        return sum(right <= start for _, right in spans), sum(left < stop for left, _ in spans)

    article = Document("", text, "Q1", items={"Q1": KnownItem("Q1", is_human=True)})
    literals = [
        Placed(*in_tokens(found.start, found.stop), found.kind, found.value, found.role)
        for found in find_literals(article)
    ]
    mentions, parts = list(literals), {}
    for number, match in enumerate(_MARKED.finditer(sentence)):
        start = match.start() - number * len("[h ]")
        span, mark = in_tokens(start, start + len(match[2])), match[1]
        mention = next((literal for literal in literals if (literal.start, literal.stop) == span), None)
        if not mention:
            mention = Placed(*span, "item", {"s": "h", "x": match[2]}.get(mark, mark))
            mentions.append(mention)
        parts[mark] = Part(mention, mention.value)
    return [text[left:right] for left, right in spans], mentions, [parts[mark] for mark in "htv"]
