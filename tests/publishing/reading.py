"""What a build published, read back."""

import json


def card(built):
    return (built.out / "dataset" / "README.md").read_text(encoding="utf-8")


def provenance(built, split):
    return [json.loads(line) for line in built.exported[f"provenance-{split}.jsonl"].splitlines()]


def page_text(built):
    return (built.out / "report.html").read_text(encoding="utf-8")
