"""DocRED's, REBEL's and StarE's formats. Each yields its file in pieces, and counts what it has no place for."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any
from urllib.parse import quote

from cubere.data import CATEGORIES
from cubere.storage.provenance import Written
from cubere.text import Span

_DOCRED_TYPES = {"Time": "TIME", "Quantity": "NUM"}
_REBEL_MARK = re.compile(r"<(?:triplet|subj|obj|/?s|pad)>")
_STARE_SEPARATOR = re.compile(r"[%,\r\n]")  # and the sign that escapes them


def docred(sentences: Sequence[Written], dropped: Counter[str]) -> Iterator[str]:
    """Yield one JSON array, with a document for each sentence."""
    has_ids = all(sentence.source for sentence in sentences)  # one file must not name a relation in two ways
    yield "["
    for index, (number, sentence) in enumerate(_with_facts(sentences, dropped)):
        yield ("," if index else "") + "\n" + json.dumps(_document(number, sentence, has_ids=has_ids))
    yield "\n]\n"


def rebel(sentences: Sequence[Written], dropped: Counter[str]) -> Iterator[str]:
    """Yield the rows that REBEL's loaders give its trainer: heads in order, each followed by its tails in order."""
    for number, sentence in _with_facts(sentences, dropped):
        facts = sorted(set(sentence.facts), key=lambda fact: (fact.head, fact.tail, fact.relation))
        triplets = dict.fromkeys(
            (sentence.words(fact.head), sentence.words(fact.tail), fact.relation) for fact in facts
        )
        if any(_REBEL_MARK.search(part) for triplet in triplets for part in triplet):
            dropped["sentences with one of REBEL's marks in a fact"] += 1
            continue
        dropped["qualifiers, which REBEL has no place for"] += sum(not fact.is_plain for fact in facts)
        pieces = []
        for head, group in groupby(triplets, lambda triplet: triplet[0]):
            pieces.append(f"<triplet> {head}")
            pieces += [f"<subj> {tail} <obj> {relation}" for _, tail, relation in group]
        linear = " ".join(pieces)
        row = {"id": str(number), "title": sentence.title, "context": sentence.text, "triplets": linear}
        yield json.dumps(row) + "\n"


def stare(sentences: Sequence[Written], dropped: Counter[str]) -> Iterator[str]:
    """Yield a line for each statement, with the qualifiers that any of the sentences states."""
    statements: defaultdict[tuple[str, str, str, str], set[tuple[str, str]]] = defaultdict(set)
    for _, sentence in _with_facts(sentences, dropped):
        linked = set()
        for fact, spans in sentence.linked_facts:
            is_plain = len(spans) == 2
            if fact.head and fact.relation and fact.tail and (is_plain or (fact.qualifier and fact.value)):
                linked.add(spans)
                statement, head, relation, tail, qualifier, value = map(_stare_field, fact)
                statements[statement, head, relation, tail].update([] if is_plain else [(qualifier, value)])
        dropped["facts that lack an id"] += sum(fact.spans not in linked for fact in sentence.facts)
    lines = []
    for (_, head, relation, tail), qualifiers in statements.items():
        fields = [head, relation, tail]
        for qualifier, value in sorted(qualifiers):
            fields += [qualifier, value]
        lines.append(",".join(fields) + "\n")
    yield from dict.fromkeys(lines)


def _stare_field(text: str | None) -> str:
    return _STARE_SEPARATOR.sub(lambda mark: quote(mark[0]), text or "")


def _with_facts(sentences: Sequence[Written], dropped: Counter[str]) -> Iterator[tuple[int, Written]]:
    dropped["sentences without facts"] += sum(not sentence.facts for sentence in sentences)
    return ((number, sentence) for number, sentence in enumerate(sentences, start=1) if sentence.facts)


def _document(number: int, sentence: Written, *, has_ids: bool) -> dict[str, Any]:
    """Return a sentence as a document. DocRED's scorer tells those apart by title, so the title has its number."""
    entities = sorted({sentence.mentions(span) for fact in sentence.facts for span in fact.spans})
    vertex = {span: index for index, mentions in enumerate(entities) for span in mentions}
    qualified = [fact for fact in sentence.facts if not fact.is_plain]
    types = {vertex[fact.value]: _DOCRED_TYPES.get(CATEGORIES.get(fact.qualifier, "")) for fact in qualified}
    terms: defaultdict[tuple[int, int, str], defaultdict[object, list[dict[str, Any]]]]
    terms = defaultdict(lambda: defaultdict(list))
    for term, relation, qualifier, (head, tail, *values) in _labelled(sentence, has_ids=has_ids):
        terms[vertex[head], vertex[tail], relation][term] += [{"r": qualifier, "t": vertex[value]} for value in values]
    return {
        "title": f"{sentence.title} #{number}".strip(),
        "sents": [sentence.tokens],
        "vertexSet": [
            [
                {"name": sentence.words(span), "sent_id": 0, "pos": span, "type": types.get(index) or "MISC"}
                for span in spans
            ]
            for index, spans in enumerate(entities)
        ],
        "labels": [
            {
                "h": head,
                "t": tail,
                "r": relation,
                "evidence": [0],
                "qualifiers": list(filter(None, qualifiers.values())),
            }
            for (head, tail, relation), qualifiers in terms.items()
        ],
    }


def _labelled(sentence: Written, *, has_ids: bool) -> list[tuple[object, str, str, tuple[Span, ...]]]:
    """List each fact's term, relation, qualifier and spans: by ids where they are known, as DocRED's own are."""
    linked = sentence.linked_facts if has_ids else []
    by_id = [
        (fact.statement, fact.relation, fact.qualifier or "", spans)
        for fact, spans in linked
        if fact.relation and (fact.qualifier or len(spans) == 2)
    ]
    known = {spans for *_, spans in by_id}
    facts = sentence.entered_facts
    by_name = [(term, fact.relation, fact.qualifier, fact.spans) for term, fact in facts if fact.spans not in known]
    return list(dict.fromkeys([*by_id, *by_name]))
