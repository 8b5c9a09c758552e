"""Each word list and pattern finds its example, is defined once, and is used."""

import re
from collections import Counter
from pathlib import Path

import pytest

from hyperred_build.english.rules import pattern, rules, words

ROOT = Path(__file__).parents[2]


def finder(name):
    return pattern(name) if "pattern" in rules()[name] else re.compile(rf"(?i)\b(?:{pattern(name).pattern})\b")


@pytest.mark.parametrize("name", rules())
def test_a_rule_finds_its_example(name):
    rule = rules()[name]
    assert rule.keys() <= {"words", "includes", "spellings", "pattern", "example", "counterexample"}
    before, marked, after = re.split("[«»]", rule["example"])
    found = finder(name).search(before + marked + after)
    assert found
    assert (found.start(), found[0]) == (len(before), marked)
    if "counterexample" in rule:
        assert not finder(name).search(rule["counterexample"])


def test_no_rule_is_given_under_two_names():
    assert [given for given, count in Counter(pattern(name).pattern for name in rules()).items() if count > 1] == []


def test_every_rule_is_used():
    files = [path for package in ("hyperred", "hyperred_build") for path in (ROOT / package).rglob("*.py")]
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    used = set(re.findall(r'\b(?:pattern|words|spellings)\("(\w+)"\)', code))
    for rule in rules().values():
        used.update(rule.get("includes", ()), re.findall(r"\{(\w+)\}", "".join(rule.get("pattern", ""))))
    assert rules().keys() - used == set()


def test_a_list_has_the_words_of_those_that_it_includes():
    assert words("months") < words("calendar")
