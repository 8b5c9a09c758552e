"""The build against its peers, at scale, and projected to the full dumps. `make bench` runs it."""

import gzip
import os
import shutil
import statistics
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from isal import igzip

from benchmarks import multiply, peers
from benchmarks.full_size import SERIAL, run_full_size
from benchmarks.measuring import Cost, disk_of, least_cpu, measured, run_module, show
from benchmarks.multiply import ARTICLES, ENTITIES
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.query import open_build
from hyperred_build.engine.stage import Shard
from hyperred_build.engine.tables import Tables
from hyperred_build.pipeline import building
from hyperred_build.pipeline.plan import Plan
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps import cuts
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA, find_dumps
from hyperred_build.wikimedia.dumps.stage import DumpStage
from hyperred_build.wikimedia.wikidata.stage import ReadWikidata
from hyperred_build.wikimedia.wikipedia.stage import ReadWikipedia

SECTIONS = ("peers", "stages", "scale", "projection")
_TAG_EVERY = 10
_IN_THE_MIX = 20_000


class Benchmark:
    def __init__(self, options: Namespace, work: Path) -> None:
        self.options, self.work = options, work
        self.wikipedia, self.wikidata = find_dumps(options.wikipedia, WIKIPEDIA), find_dumps(options.wikidata, WIKIDATA)

    @cached_property
    def pages(self) -> list:
        return multiply.load_pages(self.wikipedia)

    @cached_property
    def mix(self) -> Path:
        entities = multiply.true_mix(multiply.load_entities(self.options.real_entities), _IN_THE_MIX)
        path = multiply.write_wikidata(self.work / "mix.json.gz", entities)
        show("The mix of entities", f"{path.stat().st_size / _IN_THE_MIX:,.0f} compressed bytes an entity", "1,300")
        return path

    def build(self, wikipedia: Sequence[Path], wikidata: Sequence[Path], *options: object) -> Cost:
        out = self.work / "build"
        shutil.rmtree(out, ignore_errors=True)
        return run_module(
            "hyperred", "build", "--wikipedia", *wikipedia, "--wikidata", *wikidata, "--out", out, *options
        )

    def peers(self) -> None:
        """The pages are stripped half before the build and half after, since a busy machine's speed drifts."""
        with measured() as reading:
            pages = list(peers.wikitexts(self.wikipedia))
            peers.read_with_qwikidata(self.wikidata)
        stripping = least_cpu(partial(peers.strip_code, pages[::2]), 1)
        ours = self.build(self.wikipedia, self.wikidata, "--workers", 1).cpu
        stripping += least_cpu(partial(peers.strip_code, pages[1::2]), 1)
        for name, arguments, target in (
            ("`hyperred --help`", ["--help"], "under 0.3 s"),
            ("A query", ["query", self.work / "build", "labels"], "under 1 s"),
        ):
            show(name, f"{statistics.median(run_module('hyperred', *arguments).cpu for _ in range(5)):.2f} s", target)

        with open_build(self.work / "build") as database:
            leads = [text for (text,) in database.execute("SELECT text FROM articles").fetchall()]
        tagging = _TAG_EVERY * least_cpu(partial(peers.spacy_tagger(), leads[::_TAG_EVERY]), 1)
        show("The build against the plain way", _faster(ours, reading.cpu + stripping + tagging), "10 times")
        show("The build against `strip_code`", f"{ours / stripping:.2f} of its {stripping:.1f} s", "0.55")

    def stages(self) -> None:
        whole = list(multiply.page_copies([page for page in self.pages if multiply.is_whole(page)], 5))
        dump = multiply.write_wikipedia(self.work / "whole.xml.bz2", whole)
        theirs = run_module("wikiextractor.WikiExtractor", dump, "-q", "--no-templates", "-o", self.work / "extracted")
        if not any(path.stat().st_size for path in self.work.glob("extracted/*/*")):
            raise SystemExit("wikiextractor extracted nothing, so there is nothing to compare with.")
        ours = self._stage_seconds(ReadWikipedia, dump)
        show(
            f"Wikipedia stage against wikiextractor, {len(whole):,} whole articles",
            _faster(ours, theirs.cpu),
            "5 times",
        )

        with measured() as theirs:
            peers.read_with_qwikidata([self.mix])
        ours = self._stage_seconds(ReadWikidata, self.mix)
        show("Wikidata stage against qwikidata", _faster(ours, theirs.cpu), "8 times")
        for library in (igzip, gzip):
            bare = least_cpu(partial(peers.decompress, library, self.mix))
            show(f"Wikidata stage against `{library.__name__}`", f"{ours / bare:.1f} times its {bare:.2f} s", "2.5")

    def scale(self) -> None:
        entities = multiply.load_entities(self.wikidata)
        for copies in self.options.copies:
            wikipedia = multiply.write_wikipedia(self.work / "pages.xml.gz", multiply.page_copies(self.pages, copies))
            wikidata = multiply.write_wikidata(self.work / "items.json.gz", multiply.entity_copies(entities, copies))
            two = self.build([wikipedia], [wikidata], "--workers", 2)
            result = f"{two.cpu / copies:.1f} s of CPU a corpus, {two.wall:.0f} s in all, {two.memory / 1e9:.1f} GB"
            show(f"{copies} times the corpus", result, "linear, under 4 GB")
            if copies == self.options.copies[0]:
                one = self.build([wikipedia], [wikidata], "--workers", 1)
                show(f"Two workers against one, {copies} times the corpus", _faster(two.wall, one.wall), "1.7 times")

    def projection(self) -> None:
        """The corpus's work grows with the articles, and the mix's with the entities. SQL on whole tables is added."""
        pages = multiply.page_copies(self.pages, 1, whole=True)
        filled = multiply.write_wikipedia(self.work / "filled.xml.bz2", pages)
        settings = Settings.load(wikipedia=filled, wikidata=self.wikidata, out=self.work / "filled", workers=1)
        seconds: Counter[str] = Counter()

        def timed(shards: Sequence[Shard]) -> Iterator[ShardRecord]:
            for shard in shards:
                with measured() as cost:
                    record = shard.run()
                seconds[shard.stage.name] += cost.cpu
                yield record

        building.build(Plan.for_build(out=self.work / "sample", or_sample=True))  # imports, off the clock
        with _in_one_segment():
            building.build(Plan(settings), timed)
        growth = ARTICLES / sum(not page.redirect for page in self.pages)
        seconds = Counter({stage: cpu * growth for stage, cpu in seconds.items() if stage not in SERIAL})
        seconds["wikidata"] = self._stage_seconds(ReadWikidata, self.mix) * ENTITIES / _IN_THE_MIX
        disk = disk_of(settings.folder) * growth + disk_of(self.work / "wikidata") * ENTITIES / _IN_THE_MIX
        with TemporaryDirectory(dir=self.work) as directory:
            on_whole_tables = run_full_size(Path(directory), self.options.sql_scale)

        hours = {stage: cpu / 3600 for stage, cpu in (seconds + Counter(on_whole_tables)).items()}
        for stage, cpu in hours.items():
            of_whole = on_whole_tables.get(stage, 0) / 3600
            show(f"Projected: `{stage}`", f"{cpu:.2f} CPU hours, {of_whole:.2f} of them on whole tables")
        show("Projected: all stages", f"{sum(hours.values()):.1f} CPU hours", "5")
        serial = sum(hours[stage] for stage in SERIAL)
        for cores in (2, 16, 64):
            show(f"Projected: {cores} cores", f"{(sum(hours.values()) - serial) / cores + serial / 2:.1f} hours")
        show("Projected: the build folder", f"{disk / 1e9:.0f} GB")

    def _stage_seconds(self, kind: type[DumpStage], dump: Path) -> float:
        stage = kind(Settings.load(out=self.work / kind.name, **{kind.name: dump}))
        folder = BuildFolder(stage.settings.folder)
        shutil.rmtree(folder.root, ignore_errors=True)
        with folder.claimed(), _in_one_segment():
            (segment,) = stage.shards(Tables({}))
            return least_cpu(Shard(stage, segment, folder).run)


def _in_one_segment() -> AbstractContextManager:
    """A small file is cut finely, and what each shard costs to start would be scaled up with it."""
    return patch.multiple(cuts, _SMALLEST_SEGMENT=WIKIDATA.largest_segment, _PARTS_A_FILE=1)


def _faster(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.2f} times faster: {ours:.1f} s against {theirs:.1f} s"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--wikipedia", type=Path, nargs="+", required=True, help="A corpus with some whole articles.")
    parser.add_argument("--wikidata", type=Path, nargs="+", required=True)
    parser.add_argument("--real-entities", type=Path, nargs="+", help="Unedited entities. (default: --wikidata)")
    parser.add_argument("--copies", type=int, nargs="+", default=[10, 100])
    parser.add_argument("--sql-scale", type=float, default=1, help="The generated tables' share of the full size.")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    options = parser.parse_args()
    options.real_entities = options.real_entities or options.wikidata
    os.environ.pop("PREFECT_API_URL", None)

    show("Measure", "Result", "Target")
    show("---", "---", "---")
    with TemporaryDirectory() as directory:
        benchmark = Benchmark(options, Path(directory))
        for section in options.only:
            getattr(benchmark, section)()


if __name__ == "__main__":
    main()
