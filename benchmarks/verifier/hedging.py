"""Copies of stated facts with one more word or phrase, which either makes them hearsay or leaves them standing."""

import random
from collections.abc import Iterator, Sequence

from hyperred_build.verifier.reader.claims import Claim, Term
from hyperred_build.verifier.reader.last_layer import Example

_ADVERBS = {
    "invalid triplet": "reportedly|reportedly|allegedly|supposedly|purportedly|possibly|perhaps|never|almost".split(
        "|"
    ),
    "correct": "eventually|finally|also|officially|indeed|famously|duly|quietly|unexpectedly|nevertheless".split("|"),
}
_OPENINGS = {
    "invalid triplet": (
        "It is rumoured that|Unconfirmed reports say that|It is not true that|Few believe that|It is unclear whether|"
        "There is no evidence that|Some claim that|It was wrongly reported that"
    ).split("|"),
    "correct": (
        "Records confirm that|It is now certain that|Nobody disputes that|The rumours were true :|It turned out that|"
        "Despite the doubts ,|The files settle the matter :|It is no secret that"
    ).split("|"),
}
_AUXILIARIES = {"was", "were", "has", "had", "have", "is"}
_PAST_TENSES = {"won", "bought", "sold", "took", "led", "became", "left", "wrote", "built", "paid", "made", "held"}
_LONGEST = 18
"""Tokens of a sentence that is likely to be one clause, all of which the added words then bear on."""


def hedged_copies(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    for claim, verdict in examples:
        is_one_clause = len(claim.tokens) <= _LONGEST and {",", ";", "and", "but"}.isdisjoint(claim.tokens)
        first = min(claim.terms)
        if verdict != "correct" or not is_one_clause or first.start > 0 or first.stop == len(claim.tokens):
            continue
        verb, new_verdict = claim.tokens[first.stop], rng.choice(list(_ADVERBS))
        if rng.random() < 0.3:
            yield Example(_inserted(claim, 0, rng.choice(_OPENINGS[new_verdict])), new_verdict)
        elif verb in _AUXILIARIES:
            yield Example(_inserted(claim, first.stop + 1, rng.choice(_ADVERBS[new_verdict])), new_verdict)
        elif verb.endswith("ed") or verb in _PAST_TENSES:
            yield Example(_inserted(claim, first.stop, rng.choice(_ADVERBS[new_verdict])), new_verdict)


def _inserted(claim: Claim, at: int, words: str) -> Claim:
    added = words.split()

    def moved(term: Term) -> Term:
        shift = len(added) if term.start >= at else 0
        return term._replace(start=term.start + shift, stop=term.stop + shift)

    tokens = (*claim.tokens[:at], *added, *claim.tokens[at:])
    value = claim.value and moved(claim.value)
    return claim._replace(tokens=tokens, head=moved(claim.head), tail=moved(claim.tail), value=value)
