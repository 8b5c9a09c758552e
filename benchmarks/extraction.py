"""The figures of extraction in docs/quality.md.

python -m benchmarks.extraction ids MODEL BUILD WORK      # how often ids agree with the build's
python -m benchmarks.extraction new MODEL BUILD WORK      # 200 statements that the graph lacks, to be labelled
python -m benchmarks.extraction denials MODEL BUILD WORK  # near misses, and their true counterparts
python -m benchmarks.extraction speed MODEL BUILD WORK    # against `cubere predict`, and on ten times the documents
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import hyperred
from benchmarks.verifier.splits import split_of_article

SAMPLE = 200

_ARTICLES = """
SELECT document_id AS id, title, item_id AS subject, text FROM articles
WHERE document_id IN (SELECT document_id FROM facts WHERE split = $1) ORDER BY md5(document_id)
"""
_OUTSIDE_THE_SPLITS = """
SELECT document_id AS id, title, item_id AS subject, text FROM articles
ANTI JOIN facts USING (document_id) ANTI JOIN negatives USING (document_id) ORDER BY md5(document_id)
"""
_FACTS = """
SELECT document_id, sentence, relation, tail_text, qualifier, value_text, head_id, tail_id, value, tail_kind, value_kind
FROM facts WHERE split = $1
"""


def write_documents(path, documents, fields):
    path.write_text("".join(json.dumps({name: row[name] for name in fields}) + "\n" for row in documents))
    return path


def extracted(options, documents, fields, **settings):
    name = options.work / options.measure.__name__
    source, out = write_documents(name.with_suffix(".in.jsonl"), documents, fields), name.with_suffix(".jsonl")
    hyperred.extract(options.model, input=source, build=options.build, out=out, work=name, workers=1, **settings)
    return [json.loads(line) for line in out.read_text().splitlines()]


def articles(options, query, *arguments):
    return hyperred.sql(options.build, query, *arguments).arrow().to_pylist()


def ids(options):
    """Both find a fact if its sentence and labels are the same, and the words of its tail and of its value overlap."""
    found = defaultdict(list)
    for statement in extracted(options, articles(options, _ARTICLES, options.split), ["id", "text", *options.fields]):
        for qualifier in statement["qualifiers"]:
            key = statement["document"], statement["sentence"], statement["relation"]["name"], qualifier["name"]
            found[key].append((statement, qualifier))
    outcomes = Counter()
    for document, sentence, relation, tail, qualifier, value, *theirs, tail_kind, value_kind in hyperred.sql(
        options.build, _FACTS, options.split
    ):
        outcomes["facts of the build"] += 1
        for statement, its in found[document, " ".join(sentence.split()), relation, qualifier]:
            if _overlap(tail, statement["tail"]["text"]) and _overlap(value, its["text"]):
                outcomes["found by both"] += 1
                ours = statement["head"]["id"], statement["tail"]["id"], its["value"]
                for kind, one, other in zip(("item", tail_kind, value_kind), ours, theirs, strict=True):
                    if kind == "item":
                        outcomes["null ids" if one is None else "same ids" if one == other else "other ids"] += 1
                break
    print(dict(outcomes))
    print(f"Of the ids given, {outcomes['same ids'] / (outcomes['same ids'] + outcomes['other ids']):.3f} agree.")


def _overlap(one, other):
    return one in other or other in one


def new(options):
    """Print the statements, and what a sample of them says, from articles that neither model has learned from."""
    held_out = "held out" if options.split == "test" else "tune"
    documents = articles(options, _ARTICLES, "test") + articles(options, _OUTSIDE_THE_SPLITS)
    documents = [document for document in documents if split_of_article(document["title"]) == held_out]
    settings = {"new": True, "verify": options.verify, "threshold": options.threshold}
    statements = extracted(options, documents, ["id", "text", "title", "subject"], **settings)
    print(f"{len(statements)} statements from {len(documents)} articles")
    for number, statement in enumerate(random.Random(0).sample(statements, min(SAMPLE, len(statements))), start=1):
        head, tail = (f"{statement[part]['name']} [{statement[part]['id']}]" for part in ("head", "tail"))
        qualifiers = "; ".join(f"{value['name']}: {value['value_name']}" for value in statement["qualifiers"])
        print(f"{number}. {statement['sentence']}\n   {head} | {statement['relation']['name']} | {tail} | {qualifiers}")


def denials(options):
    """A line has a relation, words of its tail, a near miss and its true counterpart."""
    lines = Path(__file__).with_name(f"near_misses_{options.split}.txt").read_text().splitlines()
    cases = [line.split(" | ") for line in lines if not line.startswith("#")]
    documents = [{"id": f"{n} {side}", "text": case[2 + side]} for n, case in enumerate(cases) for side in (0, 1)]
    for verify in ("none", "learned"):
        hits = set()
        for statement in extracted(options, documents, ["id", "text"], verify=verify, progress=False):
            relation, tail, *_ = cases[int(statement["document"].split()[0])]
            if statement["relation"]["name"] == relation and _overlap(tail, statement["tail"]["text"]):
                hits.add(statement["document"])
        false, true = (sorted(int(hit.split()[0]) for hit in hits if hit.endswith(side)) for side in (" 0", " 1"))
        print(f"verify={verify}: of {len(cases)}, {len(false)} give the false fact and {len(true)} the true one")
    print("\n".join(f"  believed: {cases[number][2]}" for number in false))
    print("\n".join(f"  missed: {case[3]}" for number, case in enumerate(cases) if number not in true))


def speed(options):
    documents = articles(options, _OUTSIDE_THE_SPLITS)[: options.documents]
    copies = [row | {"id": f"{copy} {row['id']}"} for copy in range(10) for row in documents]
    few, many = (
        write_documents(options.work / f"{len(rows)}.jsonl", rows, ["id", "text"]) for rows in (documents, copies)
    )
    out = options.work / "speed.jsonl"
    extract = ["hyperred", "extract", options.model, "--build", options.build, "--workers=1", "--quiet", "--out", out]
    predict = ["cubere", "predict", options.model, "--out", out]
    runs = {
        "extract": [*extract, "--input", few],
        "predict": [*predict, "--input", few],
        "extract, ten times the documents": [*extract, "--input", many],
        "predict, ten times the documents": [*predict, "--input", many],
    }
    for name, command in runs.items():
        process = subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{name} failed")
        print(f"{name}: {usage.ru_utime + usage.ru_stime:.1f} CPU seconds, {usage.ru_maxrss / 2**10:,.0f} MiB")


def main():
    measures = {measure.__name__: measure for measure in (ids, new, denials, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", type=measures.get, metavar="|".join(measures))
    for name in ("model", "build", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--split", default="test", help="dev, while rules are still being changed")
    parser.add_argument("--verify", default="learned", help="for `new`")
    parser.add_argument("--threshold", type=float, help="for `new`")
    parser.add_argument("--fields", nargs="*", default=[], help="what `ids` gives besides the text: title, subject")
    parser.add_argument("--documents", type=int, default=40, help="for `speed`")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.measure(options)


if __name__ == "__main__":
    main()
