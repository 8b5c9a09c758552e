"""The stage that turns live Wikipedia and Wikidata into two small dumps, which the next stages read like any other."""

import filecmp
import uuid
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cubere.console import console, warn
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.stage import Output, Stage
from hyperred_build.engine.store import AnswerStore, open_store
from hyperred_build.engine.tables import Tables
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.contact import usable_contact
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA
from hyperred_build.wikimedia.language import language_at, require_english
from hyperred_build.wikimedia.titles_file import category_title, read_titles, without_number
from hyperred_build.wikimedia.wikipedia.wikitext.templates import load_templates

if TYPE_CHECKING:
    from hyperred_build.wikimedia.live.wikis import Wikis

FORMAT_VERSION = 1
"""Of the fetched answers."""

_TITLES_SHOWN = 10


class Wanted(NamedTuple):
    titles: list[str]
    categories: list[str]

    @property
    def identity(self) -> object:
        """A new value each time, since the store, not the manifest, knows what is left to fetch."""
        return uuid.uuid4().hex


class Fetch(Stage[Wanted]):
    """Fetch the wanted articles and their entities. There is one shard, since all requests share one rate limit."""

    settings: Settings

    name = "fetch"
    made_of = ()  # it runs every time

    def prepare(self) -> None:
        if self.settings.is_live:
            require_english(language_at(self.settings.wikipedia_api), f"The wiki at {self.settings.wikipedia_api}")
        self._wanted()

    def shards(self, tables: Tables) -> Iterable[Wanted]:
        return [self._wanted()] if self.settings.is_live else []

    def run(self, inputs: Wanted, output: Output) -> None:
        with open_store(output.folder.fetched / "answers.sqlite", FORMAT_VERSION) as store:
            self._fetch(inputs, store, output)

    def _wanted(self) -> Wanted:
        titles = read_titles(self.settings.titles) if self.settings.titles else []
        return Wanted(titles, [category_title(written) for written in self.settings.category])

    def _fetch(self, wanted: Wanted, store: AnswerStore, output: Output) -> None:
        # Imported here, so that a build from dumps does not wait for requests.
        from hyperred_build.wikimedia.live.api import Api
        from hyperred_build.wikimedia.live.wikis import Wikis
        from hyperred_build.wikimedia.web import RATE, Client, allowed_rate

        settings = self.settings
        addresses = {"Wikipedia": settings.wikipedia_api, "Wikidata": settings.wikidata_api}
        if not settings.fetches_wikidata:
            del addresses["Wikidata"]
        contact = usable_contact(settings.contact)
        rate = allowed_rate(addresses.values(), contact)
        if rate < RATE:
            console.print(f"Wikimedia allows {rate} requests a minute, and {RATE} with --contact YOUR_EMAIL_OR_URL.")
        with closing(Client(contact, rate)) as client:
            wikipedia, wikidata = Api(client, settings.wikipedia_api), Api(client, settings.wikidata_api)
            wikis = Wikis(wikipedia, wikidata, store, refresh=settings.refresh, whole_articles=settings.reads_sections)
            try:
                self._write_dumps(wanted, wikis, output)
            finally:
                for wiki, address in addresses.items():
                    output.counts.read[f"requests to {wiki}"] = store.add_requests(wiki, client.sent[address])
        sent = " and ".join(f"{client.sent[address]:,} to {wiki}" for wiki, address in addresses.items())
        console.print(f"{'':<22}requests: {sent}")

    def _write_dumps(self, wanted: Wanted, wikis: "Wikis", output: Output) -> None:
        from hyperred_build.wikimedia.live.gathering import WikiExcerpt

        folder, counts = output.folder, output.counts
        excerpt = WikiExcerpt(wikis, counts, plain_facts=self.settings.plain_facts)
        titles = _without_list_numbers(wanted.titles[: self.settings.limit], wikis)
        excerpt.add_articles(titles, wanted.categories, self.settings.depth, self.settings.limit)
        _list_not_found(excerpt.not_found, folder)
        if not excerpt.articles:
            reasons = ", ".join(f"{count:,} as '{reason}'" for reason, count in counts.dropped.most_common())
            raise BuildError(f"No title leads to an article. They were skipped: {reasons}.")
        texts, linked = excerpt.read(load_templates(self.settings.templates), is_whole=self.settings.reads_sections)
        if self.settings.fetches_wikidata:
            excerpt.add_entities(texts, linked)
            if not excerpt.entities:
                raise BuildError(
                    f"{self.settings.wikidata_api} has no item for the articles, or for what they link to."
                )
            _update(folder, folder.fetched / WIKIDATA.fetched_name, excerpt.wikidata_dump())
        else:
            excerpt.add_redirects(linked)
        _update(folder, folder.fetched / WIKIPEDIA.fetched_name, excerpt.wikipedia_dump())
        counts.written.update(
            articles=len(excerpt.articles), redirects=len(excerpt.redirects), entities=len(excerpt.entities)
        )


def _without_list_numbers(titles: list[str], wikis: "Wikis") -> list[str]:
    """Take the number in "1. Marie Curie" for a list's mark, unless there is such a page, as there is "1. FC Köln"."""
    from hyperred_build.wikimedia.live.api import is_title

    numbered = [title for title in titles if without_number(title) != title and is_title(title)]
    pages = {title for title, page in wikis.answers(wikis.articles, numbered) if page}
    return list(dict.fromkeys(title if title in pages else without_number(title) for title in titles))


def _list_not_found(titles: list[str], folder: BuildFolder) -> None:
    path = folder.fetched / "not-found.txt"
    _update(folder, path, (f"{title}\n".encode() for title in titles))
    if titles:
        shown = "".join(f"\n  {title}" for title in titles[:_TITLES_SHOWN])
        warn(f"Wikipedia has no page for {len(titles):,} of the titles, which are listed in {path}:{shown}")


def _update(folder: BuildFolder, path: Path, contents: Iterable[bytes]) -> None:
    """Leave a file alone if it would not change, since a new modification time makes later stages run again."""
    written = folder.scratch_path()
    with written.open("wb") as file:
        file.writelines(contents)
    if not (path.is_file() and filecmp.cmp(written, path, shallow=False)):
        folder.move_in(written, path)
