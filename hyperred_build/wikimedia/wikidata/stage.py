"""The stage that reads Wikidata's dumps, a segment to a shard."""

from itertools import chain

from hyperred_build.engine.stage import Output
from hyperred_build.records.inputs import Graph
from hyperred_build.records.rows import Edge, Item, LiteralEdge, PartlyRead, Property, Statement
from hyperred_build.wikimedia.dumps.segment import Segment
from hyperred_build.wikimedia.dumps.stage import DumpStage
from hyperred_build.wikimedia.wikidata.entities import entity_rows, read_entities


class ReadWikidata(DumpStage, Graph[Segment]):
    name = "wikidata"
    made_of = (
        "hyperred_build/wikimedia/wikidata",
        "hyperred_build/wikimedia/dumps",
        "hyperred_build/records/values.py",
        "hyperred_build/records/vocabulary.py",
    )
    writes = (Item, Property, Edge, LiteralEdge, PartlyRead, Statement)
    must_yield = ("items", "property_records")

    def has_every_item(self) -> bool:
        return not self.settings.fetches_wikidata

    def run(self, inputs: Segment, output: Output) -> None:
        counts = output.counts
        output.add(chain.from_iterable(entity_rows(entity, counts.dropped) for entity in read_entities(inputs, counts)))
