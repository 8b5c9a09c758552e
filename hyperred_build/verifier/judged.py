"""The facts of a build that its reviewers have settled, as a verifier sees them."""

from hyperred_build.engine.database import sql
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.query import open_build
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Subject
from hyperred_build.verifier.facts import read_facts
from hyperred_build.verifier.linear import is_too_vague
from hyperred_build.verifier.teaching import Judged


def judged_facts(folder: BuildFolder) -> tuple[list[Judged], list[Judged]]:
    """Return the settled facts of train, and those of the sample of dev and test."""
    record = JudgementLog(folder).read()
    train: list[Judged] = []
    held_out: list[Judged] = []
    with open_build(folder.root) as database:
        database.execute(sql("annotate/judged_sentences"), {"judged": [subject.fact_id for subject in record.cases]})
        query = "SELECT fact_id, document_id, offered.split = 'train' FROM alignments JOIN offered USING (fact_id)"
        places = {fact_id: rest for fact_id, *rest in database.execute(query).fetchall()}
        for fact in (fact for facts in read_facts(database) for fact in facts):
            if fact.fact_id not in places or is_too_vague(fact):
                continue
            document, teaches = places[fact.fact_id]
            spans = [(part.mention.start, part.mention.stop) for part in fact.parts]
            case = record.case(Subject.of(fact.fact_id, *spans), teaches=teaches)
            if case.verdict and (teaches or not all(judgement.teaches for judgement in case.judgements)):
                (train if teaches else held_out).append(Judged(fact, case.verdict, document))
    return train, held_out
