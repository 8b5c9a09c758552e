"""Score the linkers and the pronoun resolvers on Wiki-Fair v2 (Bast et al., 2023).

    python benchmarks/linking.py FOLDER [--corenlp-url URL] [--errors]

FOLDER holds the labelled articles and DBpedia Spotlight's predictions on them, as ELEVANT publishes both.
benchmarks/README.md explains the method. Every second article is held out, and `--errors` never shows those.
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hyperred_build.engine.errors import Skip
from hyperred_build.mentions.names.linker import added_to, link_names
from hyperred_build.mentions.references.rules import resolve
from hyperred_build.mentions.services.chains import Chains, chained_pronouns, filled_in, tokenised
from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.records.documents import Document, EditorLink, KnownItem, Mention
from hyperred_build.records.titles import without_disambiguator

PERSON = "Q215627"
LITERALS = ("QUANTITY", "DATETIME")
THIRD_PERSON = frozenset("he him his she her hers it its they them their".split())

Label = dict[str, Any]


@dataclass
class Example:
    article: Document
    labels: list[Label]
    judged: range  # the characters that were labelled
    spotlight: list[Mention]
    is_held_out: bool

    def is_pronoun(self, start: int, stop: int) -> bool:
        return self.article.text[start:stop].lower() in THIRD_PERSON


Tagger = Callable[[Example, list[Mention]], Iterable[Mention]]
Judge = Callable[[Example, Iterable[Mention]], Iterator[tuple[str, int, int]]]


def read_examples(folder: Path) -> Iterator[Example]:
    with next(folder.glob("spotlight-predictions*.jsonl")).open(encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, lines)):
            found = [Mention(*each["span"], "item", each["id"], "spotlight") for each in row["entity_mentions"]]
            yield Example(_article(row), row["labels"], range(*row["evaluation_span"]), found, number % 2 == 1)


def _article(row: dict[str, Any]) -> Document:
    """Stand in for Wikidata: a title leads to the item labelled on its words, or else to the one of that name."""
    labels = [label for label in row["labels"] if _is_item(label)]
    names = {label["entity_id"]: label["name"] for label in labels}
    by_name = {name.lower(): item_id for item_id, name in names.items()}
    by_span = {tuple(label["span"]): label["entity_id"] for label in labels}
    people = {label["entity_id"] for label in labels if label["type"] == PERSON}
    items: dict[str, KnownItem] = {}

    def item_of(title: str, *spans: list[int]) -> str:
        named = (by_name.get(name.lower()) for name in (title, without_disambiguator(title), title.split(",")[0]))
        item_id = next(filter(None, [*(by_span.get(tuple(span)) for span in spans), *named]), title)
        is_human = item_id in people if item_id in names else None
        items.setdefault(item_id, KnownItem(item_id, title, names.get(item_id), is_human=is_human))
        return item_id

    bold = row.get("title_synonyms", [])
    heading = len(row["title"])  # blanked below, since an introduction has none
    if without_disambiguator(row["title"]).lower() not in by_name:  # the label has another form of the name
        by_name |= {row["title"].lower(): each["id"] for each in row["entity_mentions"] if each["span"] == [0, heading]}
    subject = item_of(row["title"], *bold)
    links = []
    for (start, stop), title in row.get("hyperlinks", []):
        stop += len(re.match("[a-z]*", row["text"][stop:])[0])  # as a reader sees [[bus]]es
        links.append(EditorLink(start, stop, item_of(title, [start, stop])))
    text = " " * heading + row["text"][heading:]
    return Document(row["title"], text, subject, links, list(map(tuple, bold)), items=items)


def judge_names(example: Example, found: Iterable[Mention]) -> Iterator[tuple[str, int, int]]:
    """Yield a verdict and a span for each name. A label's children are other ways to cut it, and count as it."""
    labels = {label["id"]: label for label in example.labels}

    def root(label: Label) -> Label:
        return root(labels[label["parent"]]) if "parent" in label else label

    met = set()
    for mention in found:
        there = [label for label in labels.values() if tuple(label["span"]) == mention[:2]]
        right = [root(label)["id"] for label in there if label["entity_id"] == mention.value]
        if mention.start in example.judged:
            met.update(right)
            yield "right" if right else "wrong", *mention[:2]
    for label in labels.values():
        if "parent" not in label and not label["coref"] and _is_required(label):
            yield "found" if label["id"] in met else "missed", *label["span"]


def judge_pronouns(example: Example, found: Iterable[Mention]) -> Iterator[tuple[str, int, int]]:
    """Yield a verdict and a span for each pronoun. Resolving one that has no label is wrong."""
    gold = {(*label["span"], label["entity_id"]) for label in example.labels}
    guessed = {(*each[:2], each.value) for each in found if example.is_pronoun(*each[:2])}
    for start, stop, item_id in sorted(guessed):
        if start in example.judged:
            yield "right" if (start, stop, item_id) in gold else "wrong", start, stop
    for label in example.labels:
        if example.is_pronoun(*label["span"]) and _is_required(label):
            yield "found" if (*label["span"], label["entity_id"]) in guessed else "missed", *label["span"]


def _is_item(label: Label) -> bool:
    return label["entity_id"].startswith("Q") and label["type"] not in LITERALS


def _is_required(label: Label) -> bool:
    return _is_item(label) and not label.get("optional")


def score(
    examples: list[Example], tagged: list[list[Mention]], judge: Judge, *, errors: bool
) -> dict[str, Counter[str]]:
    verdicts: dict[str, Counter[str]] = {"tuning": Counter(), "held out": Counter(), "all": Counter()}
    for example, found in zip(examples, tagged, strict=True):
        for verdict, start, stop in judge(example, found):
            verdicts["held out" if example.is_held_out else "tuning"][verdict] += 1
            verdicts["all"][verdict] += 1
            if errors and not example.is_held_out and verdict in ("wrong", "missed"):
                text = example.article.text
                marked = f"{text[max(0, start - 110) : start]}[{text[start:stop]}]{text[stop : stop + 40]}"
                print(f"    {verdict} in {example.article.title}: {marked!r}")
    return verdicts


def _share(good: int, bad: int) -> str:
    return f"{good / max(1, good + bad):.3f} ({good}/{good + bad})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corenlp-url")
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    examples = list(read_examples(arguments.folder))
    named = {example.article.title: link_names(example.article) for example in examples}
    words = sum(len(tokenised(example.article).split()) for example in examples)  # splits sentences off the clock
    print(f"{len(examples)} articles, {words:,} tokens")

    def report(name: str, judge: Judge, tag: Tagger, clock: Callable[[], float] | None = None) -> None:
        started = clock() if clock else 0
        tagged = [list(tag(example, named[example.article.title])) for example in examples]
        print(name + (f": {len(examples) / (clock() - started):,.2f} articles a second" if clock else ""))
        for part, counts in score(examples, tagged, judge, errors=arguments.errors).items():
            precision, recall = _share(counts["right"], counts["wrong"]), _share(counts["found"], counts["missed"])
            print(f"  {part:<10}precision {precision:<17}recall {recall}")

    report("embedded", judge_names, lambda each, _: link_names(each.article), time.process_time)
    report("the editors' links alone", judge_names, lambda _, names: (name for name in names if name.source == "link"))
    report("spotlight", judge_names, lambda each, names: added_to(names, each.spotlight, each.article, Counter()))
    report("spotlight-only", judge_names, lambda each, _: each.spotlight)
    report("rules", judge_pronouns, lambda each, names: resolve(each.article, names), time.process_time)
    if arguments.corenlp_url:
        server = CoreNLP(arguments.corenlp_url, at_once=1)
        server.prepare()

        @cache
        def chains(text: str) -> Chains:
            try:
                return server.ask(text)
            except Skip as reason:
                print(f"CoreNLP failed on {text[:40]!r}: {reason}")
                return []

        def alone(example: Example, names: list[Mention]) -> Iterable[Mention]:
            return chained_pronouns(example.article, names, chains(tokenised(example.article)), "corenlp")

        def after_the_rules(example: Example, names: list[Mention]) -> Iterable[Mention]:
            article = example.article
            return filled_in(article, names, chains(tokenised(article)), "corenlp", resolve(article, names))

        report("corenlp-only", judge_pronouns, alone, time.monotonic)
        report("corenlp", judge_pronouns, after_the_rules)


if __name__ == "__main__":
    main()
