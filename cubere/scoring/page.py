"""The file of mistakes: a page in the style of a build's report, whose styles and script it shares, or JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from cubere.data import JSON_LINES
from cubere.scoring.matching import Part, ScoredFact
from cubere.scoring.mistakes import KINDS, Mistake, places
from cubere.storage.files import replacing
from cubere.storage.provenance import Written
from cubere.theme import page_environment

_ROLES = ("head", "tail", "value")


def write_mistakes(path: Path, mistakes: Sequence[Mistake], **heading: object) -> None:
    """Write JSON Lines if the file's name asks for them, and otherwise a page."""
    if path.suffix.lower() in JSON_LINES:
        content = "".join(json.dumps(_record(mistake)) + "\n" for mistake in mistakes)
    else:
        environment = page_environment("cubere.scoring")
        helpers = {"KINDS": KINDS, "pieces": _pieces, "words": _words}
        claims = [claim for mistake in mistakes for claim in mistake.claims]
        content = environment.get_template("errors.html").render(mistakes=mistakes, claims=claims, **helpers, **heading)
    with replacing(path) as partial:
        partial.write_text(content, encoding="utf-8", errors="replace")


def _record(mistake: Mistake) -> dict[str, Any]:
    def described(claim: ScoredFact | None) -> dict[str, Any] | None:
        if claim is None:
            return None
        parts = dict(zip(_ROLES, claim.parts, strict=True))
        spans = {f"{role}_span": None if isinstance(part, str) else part for role, part in parts.items()}
        return claim._asdict() | {role: _words(mistake.sentence, part) for role, part in parts.items()} | spans

    facts = {"predicted": described(mistake.predicted), "gold": described(mistake.gold)}
    return {"kind": mistake.kind, "text": mistake.sentence.text, **facts, "missed": mistake.is_missed}


def _words(sentence: Written, part: Part) -> str:
    return part if isinstance(part, str) else sentence.words(part)


def _pieces(mistake: Mistake) -> Iterator[tuple[str, str | None, str | None]]:
    """Cut the sentence wherever a part begins or ends, and give each piece its role in the gold and the prediction."""
    sentence = mistake.sentence
    gold, predicted = _marks(sentence, mistake.gold), _marks(sentence, mistake.predicted)
    cuts = {0, len(sentence.text)}
    for start, end, _ in gold + predicted:
        cuts.update((start, end))
    for left, right in pairwise(sorted(cuts)):
        yield sentence.text[left:right], _role_at(left, gold), _role_at(left, predicted)


def _role_at(offset: int, marks: list[tuple[int, int, str]]) -> str | None:
    return next((role for start, end, role in marks if start <= offset < end), None)


def _marks(sentence: Written, claim: ScoredFact | None) -> list[tuple[int, int, str]]:
    parts = zip(_ROLES, claim.parts, strict=True) if claim else ()
    return [(*sentence.characters(span), role) for role, part in parts for span in places(sentence, part)]
