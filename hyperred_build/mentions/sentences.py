"""From an article's character spans to sentences with token spans."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cubere.text import token_spans
from hyperred_build.records.documents import Document, Mention, Role
from hyperred_build.records.rows import MentionRow, SentenceRow

MAX_SENTENCE_TOKENS = 400
MAX_SENTENCE_MENTIONS = 120

_ANOTHER_NAME = re.compile(
    r"\b(?:born|née?|nicknamed|alias|aka|a \. k \. a \.|(?:known|born|styli[sz]ed|credited) (?:\w+ly )?as"
    r"|(?:pen|stage|ring|birth) name|pseudonym|formerly|officially(?: the)?)(?: [\"“])?$",
    re.IGNORECASE,
)


def sentence_rows(
    document: Document, page_id: int, unrendered: Sequence[int], mentions: Iterable[Mention], dropped: Counter[str]
) -> Iterator[SentenceRow | MentionRow]:
    """Yield each sentence, then its mentions. A span loses its spaces, and grows to whole tokens: [[bus]]es."""
    ordered = sorted(mentions, key=lambda mention: (mention.start, mention.stop, mention.kind, mention.value))
    starts = [mention.start for mention in ordered]
    reached = 0
    for start, stop in document.sentences:
        text = document.text[start:stop]
        spans = token_spans(text)
        within = ordered[reached : bisect_left(starts, stop)]
        reached += len(within)
        if len(spans) > MAX_SENTENCE_TOKENS or len(within) > MAX_SENTENCE_MENTIONS:
            dropped["sentence over limit: tokens or mentions"] += 1
            continue

        sentence_id = hashlib.sha256(f"{document.id}\n{start}".encode()).hexdigest()[:16]
        # Something that could not be rendered may have opened the sentence, and left the space before it.
        opening = start - 1 if document.text[start - 1 : start] == " " else start
        incomplete = bisect_right(unrendered, stop) > bisect_left(unrendered, opening)
        tokens = [text[left:right] for left, right in spans]
        begun = bisect_right(document.sections, start, key=lambda section: section.start)
        section = document.sections[begun - 1].heading if begun else None
        yield SentenceRow(sentence_id, page_id, document.title, start, text, tokens, incomplete, document.id, section)

        lefts, rights = zip(*spans, strict=True)
        seen = set()
        for mention in within:
            first, last = bisect_right(rights, mention.start - start), bisect_left(lefts, mention.stop - start)
            if first >= last or document.text[stop : mention.stop].strip():
                dropped["mention not within one sentence"] += 1
                continue
            key = (first, last, mention.kind, mention.value)
            if key not in seen:
                seen.add(key)
                least, most = mention.rounds or (None, None)
                yield MentionRow(
                    sentence_id,
                    first,
                    last,
                    text[lefts[first] : rights[last - 1]],
                    mention.kind,
                    mention.value,
                    mention.role or (_role_of_name(tokens, first, last) if mention.kind == "item" else None),
                    mention.source,
                    mention.closeness,
                    list(mention.units),
                    least,
                    most,
                    None if mention.period is None else bisect_right(rights, mention.period - start),
                )


def _role_of_name(tokens: list[str], first: int, last: int) -> Role | None:
    """Return the role of a name that a reader would not take for the subject: "(Ada Vey)", "Born Ada Orr", "Vey's"."""
    before = tokens[:first]
    if before.count("(") > before.count(")") or _ANOTHER_NAME.search(" ".join(before[-5:])):
        return "aside"
    return "oblique" if tokens[last : last + 2] in (["'", "s"], ["’", "s"]) else None
