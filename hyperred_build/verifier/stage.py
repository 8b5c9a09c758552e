"""The stage that scores how likely it is that each aligned fact is stated. `Select` acts on the scores."""

from dataclasses import dataclass

from hyperred_build.engine.database import sql
from hyperred_build.engine.progress import TimeLeft
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.records.rows import FactScore
from hyperred_build.verifier.facts import Verifier, read_facts, verify_sentences


@dataclass(frozen=True)
class Verify(TableStage):
    verifier: Verifier

    name = "verify"
    reads_by_part = ("alignments", "sentences", "mentions", "known_items")
    reads_whole = ("lexicon", "properties")
    writes = (FactScore,)
    made_of = (
        "hyperred_build/verifier",
        "hyperred_build/english",
        "hyperred_build/records",
        "cubere/text",
        "cubere/abbreviations.py",
    )
    libraries = ("duckdb", "pystemmer", "onnxruntime", "tokenizers")

    def run(self, inputs: Tables, output: Output) -> None:
        with (
            self.context(inputs, output) as context,
            self.verifier.for_shard(context) as verifier,
            context.connect() as connection,
        ):
            connection.execute(sql("verify/items"))
            time_left = TimeLeft("The verifier", inputs.count("alignments"), "facts")
            for facts, assessed in verify_sentences(verifier, ((facts, facts) for facts in read_facts(connection))):
                output.counts.read["alignments"] += len(facts)
                output.add(FactScore(fact.fact_id, *answer) for fact, answer in zip(facts, assessed, strict=True))
                time_left.advance(len(facts))
