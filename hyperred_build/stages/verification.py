"""The stages that ask whether each aligned fact is stated. `Select` acts on their answers."""

from collections.abc import Iterable

from hyperred_build.database import fetch_rows, sql
from hyperred_build.rows import Doubt, Score
from hyperred_build.stage import Output, TableStage
from hyperred_build.tables import Tables
from hyperred_build.verification.entailment import entailment_scores, hypothesis, load_model
from hyperred_build.verification.reading import Placed, Reading, phrases
from hyperred_build.verification.rules import doubt


class Verify(TableStage):
    name = "verify"
    reads_by_part = ("alignments", "sentences", "mentions")
    reads_whole = ("lexicon", "properties")
    writes = (Doubt,)

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output) as connection:
            names = {key: phrases(*listed) for key, *listed in connection.execute(sql("verify/names")).fetchall()}
            for fact_id, tokens, mentions, *fact in fetch_rows(connection.execute(sql("verify/readings"))):
                output.counts.read["alignments"] += 1
                head, tail, value = map(tuple, fact[:3])
                placed = [Placed(**mention) for mention in mentions]
                if reason := doubt(Reading(names, tokens, placed, head, tail, value, *fact[3:])):
                    output.add([Doubt(fact_id, reason)])


class Entail(TableStage):
    name = "entail"
    depends_on = ("nli_model",)
    reads_by_part = ("alignments",)
    reads_whole = ("properties",)
    writes = (Score,)

    def prepare(self) -> None:
        if self.settings.verify == "nli":
            load_model(self.settings.nli_model)

    def shards(self, tables: Tables) -> Iterable[Tables]:
        return super().shards(tables) if self.settings.verify == "nli" else []

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output) as connection:
            facts = connection.execute(sql("verify/worded")).fetchall()
        output.counts.read["alignments"] = len(facts)
        pairs = [(sentence, hypothesis(*fact)) for _, sentence, *fact in facts]
        scores = entailment_scores(pairs, self.settings.nli_model)
        output.add(Score(fact[0], score) for fact, score in zip(facts, scores, strict=True))
