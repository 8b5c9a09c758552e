"""The stage that reads Wikidata's dumps, a segment to a shard."""

from itertools import chain

from hyperred_build.engine.stage import Output
from hyperred_build.graphs.entities import entity_rows, read_entities
from hyperred_build.rows import Edge, Item, LiteralEdge, PartlyRead, Property, Statement
from hyperred_build.sources.dump_stage import DumpStage
from hyperred_build.sources.segment import Segment


class ReadWikidata(DumpStage):
    name = "wikidata"
    writes = (Item, Property, Edge, LiteralEdge, PartlyRead, Statement)
    must_yield = ("items", "property_records")

    def run(self, inputs: Segment, output: Output) -> None:
        counts = output.counts
        output.add(chain.from_iterable(entity_rows(entity, counts.dropped) for entity in read_entities(inputs, counts)))
