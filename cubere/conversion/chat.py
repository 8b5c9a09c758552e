"""Instruction data: a conversation for each sentence, whose replies are answers in words."""

import json
import random
from collections.abc import Iterator, Sequence

from cubere.data import Fact
from cubere.storage.provenance import Written

_INSTRUCTION = """\
Extract the facts that the user's sentence states. A fact has a head, a relation, a tail, a qualifier and the \
qualifier's value. Write a fact for each qualifier, and none for a relation that has no qualifier. Copy the head, the \
tail and the value from the sentence exactly, pronouns included.

Reply with JSON alone, in this form, with an empty list if there are no facts:
{"facts": [{"head": "...", "relation": "...", "tail": "...", "qualifier": "...", "value": "..."}]}"""
_WITH_PLAIN_FACTS = _INSTRUCTION.replace(
    "none for a relation that has no qualifier", "one with an empty qualifier and value for a relation that has none"
)


def chat(sentences: Sequence[Written], examples: Sequence[Written], *, shots: int, seed: int) -> Iterator[str]:
    """Yield a line for each sentence, with examples drawn anew for it. It is never its own example."""
    facts = [fact for sentence in (*sentences, *examples) for fact in sentence.facts]
    labels = {"Relations": {fact.relation for fact in facts}, "Qualifiers": {fact.qualifier for fact in facts} - {""}}
    lists = (f"{kind}: {json.dumps(sorted(names), ensure_ascii=False)}" for kind, names in labels.items())
    instruction = _WITH_PLAIN_FACTS if any(fact.is_plain for fact in facts) else _INSTRUCTION
    system = {"role": "system", "content": "\n\n".join([instruction, *lists])}
    pool = list({example.tokens: example for example in examples}.values())
    for sentence in sentences:
        drawn = random.Random(f"{seed} {sentence.text}").sample(pool, min(shots + 1, len(pool)))
        shown = [example for example in drawn if example.tokens != sentence.tokens][:shots]
        messages = [system]
        for example in shown:
            messages += _turns(example)
        yield json.dumps({"messages": messages + _turns(sentence)}) + "\n"


def _turns(sentence: Written) -> list[dict[str, str]]:
    """Return the user's turn and the reply, in which the facts of one term of office stay next to each other."""

    def order(entered: tuple[int, Fact]) -> tuple[object, ...]:
        entry, fact = entered
        return fact.triplet, entry, fact.value

    in_words = []
    for _, fact in sorted(sentence.entered_facts, key=order):
        head, tail = sentence.words(fact.head), sentence.words(fact.tail)
        value = "" if fact.is_plain else sentence.words(fact.value)
        in_words.append((head, fact.relation, tail, fact.qualifier, value))
    facts = [dict(zip(Fact._fields, fact, strict=True)) for fact in dict.fromkeys(in_words)]
    reply = json.dumps({"facts": facts}, ensure_ascii=False)
    return [{"role": "user", "content": sentence.text}, {"role": "assistant", "content": reply}]
