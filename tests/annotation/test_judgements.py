import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hyperred_build.engine.database import sql
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import LABELS, Judgement, Options, Subject

CORRECT, TRIPLET, QUALIFIER = LABELS
SUBJECT = Subject.of("abc", [0, 2], [4, 6], [7, 8])


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ([("ada", CORRECT)], None),
        ([("ada", CORRECT), ("ada", CORRECT)], None),
        ([("ada", CORRECT), ("bo", CORRECT)], CORRECT),
        ([("ada", TRIPLET), ("bo", QUALIFIER)], None),
        ([("ada", TRIPLET), ("bo", QUALIFIER), ("cy", CORRECT, True)], CORRECT),
        ([("ada", TRIPLET), ("bo", CORRECT), ("cy", TRIPLET)], TRIPLET),
        ([("ada", TRIPLET), ("bo", QUALIFIER), ("cy", CORRECT)], None),
        ([("ada", TRIPLET), ("bo", QUALIFIER), ("cy", CORRECT), ("cy", TRIPLET, True)], TRIPLET),
        ([("ada", TRIPLET), ("bo", CORRECT), ("cy", TRIPLET), ("di", CORRECT)], None),
        ([("ada", TRIPLET), ("bo", CORRECT), ("cy", CORRECT, True), ("cy", TRIPLET)], CORRECT),
        ([("ada", TRIPLET), ("bo", CORRECT), ("cy", TRIPLET), ("di", CORRECT, True)], CORRECT),
        ([("ada", TRIPLET), ("bo", TRIPLET), ("cy", CORRECT, True)], TRIPLET),
        ([("ada", CORRECT), ("cy", CORRECT, True)], None),
    ],
)
def test_two_who_agree_or_an_adjudicator_or_a_majority_settle_a_fact(tmp_path, given, verdict):
    folder = BuildFolder(tmp_path)
    JudgementLog(folder).add(Judgement(SUBJECT, *judgement) for judgement in given)
    assert JudgementLog(folder).read().case(SUBJECT).verdict == verdict


def test_one_answer_settles_a_fact_for_someone_alone_but_not_a_dispute(tmp_path):
    store = JudgementLog(BuildFolder(tmp_path))
    store.remember(Options(annotators=1))
    store.add([Judgement(SUBJECT, "ada", TRIPLET)])
    assert store.read().case(SUBJECT).verdict == TRIPLET
    store.add([Judgement(SUBJECT, "bo", CORRECT)])
    assert store.read().case(SUBJECT).is_disputed


def test_every_verdict_of_format_version_1_stands(tmp_path):
    def verdict_then(given):
        pair = [each for each in given if not each.adjudicates][:2]
        if len(pair) == 2 and pair[0].label == pair[1].label:
            return pair[0].label
        others = [each for each in given if each not in pair and len(pair) == 2]
        return max(others, key=lambda each: each.adjudicates).label if others else None

    generator, store = random.Random(0), JudgementLog(BuildFolder(tmp_path))
    cases = [
        [
            Judgement(Subject(f"{number:x}", SUBJECT.spans), name, generator.choice(LABELS), generator.random() < 0.2)
            for name in ("ada", "bo", "'@cy", "di", "eve")[: generator.randint(1, 5)]
        ]
        for number in range(300)
    ]
    store.path.parent.mkdir()
    with closing(sqlite3.connect(store.path)) as database, database:
        database.executescript(sql("annotate/judgements_version_1"))
        database.executemany(
            "INSERT INTO judgements (fact_id, spans, annotator, label, adjudicates) VALUES (?, ?, ?, ?, ?)",
            [(*each.subject, *each[1:4]) for case in cases for each in case],
        )
    record = store.read()
    assert [record.case(case[0].subject).verdict for case in cases] == list(map(verdict_then, cases))
    assert len(record.judgements) == sum(map(len, cases))
    assert {each.annotator for each in record.judgements} == {"ada", "bo", "@cy", "di", "eve"}


def test_reading_leaves_an_unjudged_build_as_it_is(tmp_path):
    assert JudgementLog(BuildFolder(tmp_path)).read().judgements == []
    assert list(tmp_path.iterdir()) == []


def test_writers_at_once_lose_nothing(tmp_path):
    store = JudgementLog(BuildFolder(tmp_path))
    given = [Judgement(SUBJECT, f"person {number}", CORRECT) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda judgement: store.add([judgement]), given))
    assert sorted(store.read().judgements) == sorted(given)


def test_an_interrupted_batch_stores_nothing(tmp_path):
    def interrupted():
        yield Judgement(SUBJECT, "ada", CORRECT)
        raise KeyboardInterrupt

    store = JudgementLog(BuildFolder(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        store.add(interrupted())
    assert store.read().judgements == []


def test_a_newer_or_damaged_store_is_refused_and_left_alone(tmp_path):
    store, path = JudgementLog(BuildFolder(tmp_path)), tmp_path / "annotations" / "judgements.sqlite"
    store.add([])
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(BuildError, match="newer hyperred"):
        store.read()
    path.write_text("damaged " * 100)
    with pytest.raises(BuildError, match="cannot be used"):
        store.add([Judgement(SUBJECT, "ada", CORRECT)])
    assert path.read_text() == "damaged " * 100
