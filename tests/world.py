"""Small dumps in the true formats, written by the tests that need them, and builds of them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import duckdb

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.executors import process_pool
from hyperred_build.pipeline import building
from hyperred_build.pipeline.plan import Plan

HUMAN, MALE, FEMALE = "Q5", "Q6581097", "Q6581072"
AWARD, OFFICE, EMPLOYER = "P166", "P39", "P108"
START, END, WHEN, ORDINAL = "P580", "P582", "P585", "P1545"
FOOTER = "</mediawiki>\n"


def header(version="0.11"):
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" version="{version}">\n'


def page(number, title, text, namespace=0, redirect=None, revision=1):
    redirect = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>{redirect}\n"
        f'<revision><id>{revision}</id><text xml:space="preserve">{escape(text)}</text></revision></page>\n'
    )


def snak(property_id, value):
    """ "Q1" is an item, "1967" or "1967-05-03" a time, a number a quantity, None unknown, and the rest a string."""
    if value is None:
        return {"snaktype": "somevalue", "property": property_id}
    if not isinstance(value, str):
        data = {"type": "quantity", "value": {"amount": f"{value:+}", "unit": "1"}}
    elif re.fullmatch(r"Q\d+", value):
        data = {"type": "wikibase-entityid", "value": {"entity-type": "item", "id": value}}
    elif re.fullmatch(r"\d{4}(-\d\d){0,2}", value):
        time = {"time": f"+{(value + '-00-00')[:10]}T00:00:00Z", "precision": 9 + value.count("-")}
        data = {"type": "time", "value": {**time, "calendarmodel": "http://www.wikidata.org/entity/Q1985727"}}
    else:
        data = {"type": "string", "value": value}
    return {"snaktype": "value", "property": property_id, "datavalue": data}


def term(text):
    return {"language": "en", "value": text}


@dataclass
class Built:
    out: Path

    def rows(self, query):
        with duckdb.connect(self.out / "hyperred.duckdb", read_only=True) as database:
            return database.execute(query).fetchall()

    def column(self, query):
        return [row[0] for row in self.rows(query)]

    def facts(self, table="aligned_facts"):
        return set(self.rows(f"SELECT head_text, relation, tail_text, qualifier, value_text FROM {table}"))

    def lines(self, split):
        return [json.loads(line) for line in (self.out / "dataset" / f"{split}.json").read_text().splitlines()]

    @property
    def report(self):
        return json.loads((self.out / "report.json").read_text())

    @property
    def exported(self):
        """The dataset's files but for its recipe, which tells apart folders that have the same facts."""
        paths = sorted((self.out / "dataset").iterdir())
        return {path.name: path.read_bytes() for path in paths if not path.name.startswith("recipe")}

    @property
    def shard_times(self):
        """When each finished shard was recorded, by stage."""
        stages = (self.out / "manifest").iterdir()
        return {stage.name: sorted(path.stat().st_mtime_ns for path in stage.iterdir()) for stage in stages}


def build(**given):
    plan = Plan.for_build(or_sample=True, **{"workers": 1} | given)
    with process_pool(plan.settings.worker_count) as execute:
        building.build(plan, execute)
    return Built(plan.settings.folder)


def export(out, **given):
    building.export(Plan.for_export(out, **given))
    return Built(out)


class World:
    """A Wikipedia and a Wikidata under construction."""

    def __init__(self, folder):
        self.folder = folder
        self.wikipedia, self.wikidata, self.out = folder / "pages.xml", folder / "entities.json", folder / "build"
        self.pages = []
        self.entities = {}

    def item(self, name, text=None, *, aliases=(), gender=None, has_article=True):
        """Add an item, and its article if there is a text. Return its id."""
        item_id = f"Q{1000 + len(self.entities)}"
        self.entities[item_id] = {
            "type": "item",
            "id": item_id,
            "labels": {"en": term(name)},
            "aliases": {"en": [term(alias) for alias in aliases]},
            "claims": {},
            "sitelinks": {"enwiki": {"site": "enwiki", "title": name}} if has_article else {},
        }
        if gender:
            self.state(item_id, "P31", HUMAN)
            self.state(item_id, "P21", gender)
        if text is not None:
            self.page(name, text)
        return item_id

    def page(self, title, text, **options):
        self.pages.append(page(len(self.pages) + 1, title, text, **options))

    def state(self, head, relation, tail, qualifiers=None, rank="normal"):
        statements = self.entities[head]["claims"].setdefault(relation, [])
        statement = {"id": f"{head}${relation}-{len(statements)}", "mainsnak": snak(relation, tail), "rank": rank}
        if qualifiers:
            statement["qualifiers"] = {key: [snak(key, value)] for key, value in qualifiers.items()}
        statements.append(statement)

    def laureates(self, count, prize="Orby Prize"):
        """Add people who each won the prize, in sentences that all differ."""
        prize_id = self.item(prize)
        for _ in range(count):
            number = len(self.entities)
            name, year = f"Ada Vey{number}", 1100 + number % 900
            person = self.item(name, f"'''{name}''' won the [[{prize}]] in {year}.", gender=FEMALE)
            self.state(person, AWARD, prize_id, {WHEN: str(year)})

    def spread(self, shards):
        """Pad the pages below their introductions until the dump has this many shards."""
        padding = "\n== More ==\n" + "x" * (shards * 290_000 // len(self.pages))
        self.pages = [text.replace("</text>", f"{padding}</text>") for text in self.pages]

    def write(self):
        dumps = {
            self.wikipedia: header() + "".join(self.pages) + FOOTER,
            self.wikidata: "[\n" + ",\n".join(map(json.dumps, self.entities.values())) + "\n]\n",
        }
        for path, text in dumps.items():
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.write_text(text, encoding="utf-8")
        return {"wikipedia": self.wikipedia, "wikidata": self.wikidata, "out": self.out, "min_count": 1}

    def arguments(self):
        return ["build", *(f"--{name.replace('_', '-')}={value}" for name, value in self.write().items())]

    def build(self, **settings):
        return build(**self.write() | settings)

    def build_tables(self, **settings):
        """Build for the tables' sake. They are written even if the dataset is empty, which fails the build."""
        try:
            return self.build(**settings)
        except BuildError as error:
            if "show what was found" not in str(error):
                raise
            return Built(self.out)
