"""Find the newest complete dumps on dumps.wikimedia.org, or on a mirror with the same layout."""

import re
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

import msgspec

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.retries import Failure
from hyperred_build.wikimedia.web import Client

UNCOMPRESSED = {"Accept-Encoding": "identity"}  # so that lengths and ranges count the file's own bytes

_DATED_FOLDER = re.compile(r"""href=["']?(?:[^"'>\s]{0,300}/)?(\d{4}-?\d\d-?\d\d)/?["'>\s]""", re.IGNORECASE)
_SAFE_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_SLIP = timedelta(days=7)  # a Wikidata file bears the day on which its script ran, which may not be its folder's


class RemoteFile(NamedTuple):
    name: str
    url: str
    size: int
    algorithm: str
    digest: str


class Release(NamedTuple):
    """The files of one dump, which are of use only together."""

    layout: "Layout"
    day: date
    files: list[RemoteFile]


class Layout(NamedTuple):
    """One way in which dumps are published: a folder that holds a folder for each date."""

    wiki: str
    name: str
    folder: str
    file_name: re.Pattern[str]  # captures the date
    algorithm: str
    checksum_list: str  # within a date's folder, beside the files; {date} is any that the folder lists
    read_checksums: Callable[[str], Iterable[dict[str, str]]]  # for each form in which the dump is offered

    def day_of(self, name: str) -> date | None:
        """Return a file's date, or None if it is no file of this layout."""
        match = self.file_name.fullmatch(name)
        if not match:
            return None
        try:
            return date.fromisoformat(match[1])
        except ValueError:
            return None


class _Offer(NamedTuple):
    """The files that a checksum list names for one day. They may not all be there."""

    day: date
    address: str  # of their folder
    digests: dict[str, str]


class _JobFile(msgspec.Struct):
    sha1: str = ""


class _Job(msgspec.Struct):
    status: str = ""
    files: dict[str, _JobFile] = {}


class _Status(msgspec.Struct):
    jobs: dict[str, _Job] = {}


def _finished_multistream(dumpstatus: str) -> Iterator[dict[str, str]]:
    """Offer the single file with its index, and then the numbered parts that it is joined from."""
    with suppress(msgspec.DecodeError):
        jobs = msgspec.json.decode(dumpstatus, type=_Status).jobs
        for job_name in ("articlesmultistreamdumprecombine", "articlesmultistreamdump"):
            job = jobs.get(job_name, _Job())
            if job.status == "done" and job.files and all(file.sha1 for file in job.files.values()):
                yield {name: file.sha1 for name, file in job.files.items()}


def _sums(text: str) -> Iterator[dict[str, str]]:
    yield {name: digest.lower() for digest, name in re.findall(r"(?m)^([0-9a-fA-F]+) [ *]?(?:\S*/)?(\S+)", text)}


_MULTISTREAM = re.compile(r"enwiki-(\d{8})-pages-articles-multistream.*\.bz2")
_SHARD = re.compile(r"enwiki-(\d{4}-\d\d-\d\d)-p.*\.xml\.bz2")
_ENTITIES = re.compile(r"wikidata-(\d{8})-all\.json\.gz")

LAYOUTS = (  # of two dumps of one date, the earlier layout is taken
    Layout("wikipedia", "multistream", "enwiki", _MULTISTREAM, "sha1", "dumpstatus.json", _finished_multistream),
    Layout(
        "wikipedia",
        "sharded",
        "other/mediawiki_content_current/enwiki",
        _SHARD,
        "sha256",
        "xml/bzip2/SHA256SUMS",
        _sums,
    ),
    *(
        Layout("wikidata", "JSON", folder, _ENTITIES, "sha1", "wikidata-{date}-sha1sums.txt", _sums)
        for folder in ("wikidatawiki/entities", "other/wikibase/wikidatawiki")
    ),
)


class Mirror(NamedTuple):
    client: Client
    address: str

    def newest(self, layouts: Iterable[Layout], until: date | None, begun: Set[str]) -> Release:
        """Return the newest dump, up to a date, whose checksums are published and whose files are all there.

        Of a dump's forms, that is the one that has the `begun` files, or else the first.
        """
        layouts, last = list(layouts), until or date.max
        dated = [(day, layout, folder) for layout in layouts for day, folder in self._dated_folders(layout)]
        for day, layout, folder in sorted(dated, key=lambda entry: entry[0], reverse=True):
            offers = self._offers(layout, folder) if day - last <= _SLIP else []
            for offer in sorted(offers, key=lambda offer: (begun <= offer.digests.keys(), offer.day), reverse=True):
                files = self._files(layout, offer) if offer.day <= last else []
                if files:
                    return Release(layout, offer.day, files)
        days = ", ".join(sorted({str(day) for day, _, _ in dated}))
        up_to = f" up to {until}" if until else ""
        listed = f"It has folders for {days}." if days else f"It lists no dates under {layouts[0].folder}/."
        raise BuildError(f"{self.address} has no complete {layouts[0].wiki.title()} dump{up_to}. {listed}")

    def _dated_folders(self, layout: Layout) -> Iterator[tuple[date, str]]:
        for folder in set(_DATED_FOLDER.findall(self._text(f"{self.address}/{layout.folder}/"))):
            with suppress(ValueError):
                yield date.fromisoformat(folder), folder

    def _offers(self, layout: Layout, folder: str) -> Iterator[_Offer]:
        address = f"{self.address}/{layout.folder}/{folder}"
        lists = {layout.checksum_list.format(date=folder)}
        if "{date}" in layout.checksum_list:
            lists.update(re.findall(layout.checksum_list.format(date=r"\d{8}"), self._text(f"{address}/")))
        for url in sorted(f"{address}/{name}" for name in lists):
            for digests in layout.read_checksums(self._text(url)):
                by_day: dict[date, dict[str, str]] = {}
                for name in filter(_SAFE_NAME.fullmatch, digests):
                    day = layout.day_of(name)
                    if day:
                        by_day.setdefault(day, {})[name] = digests[name]
                yield from (_Offer(day, url.rpartition("/")[0], files) for day, files in by_day.items())

    def _files(self, layout: Layout, offer: _Offer) -> list[RemoteFile]:
        files = []
        for name, digest in sorted(offer.digests.items()):
            url = f"{offer.address}/{name}"
            size = self._size(url)
            if size is None:  # a mirror may copy the checksums before the files
                return []
            files.append(RemoteFile(name, url, size, layout.algorithm, digest))
        return files

    def _text(self, url: str) -> str:
        response = self.client.retrying(url, lambda: self.client.send(url))
        return response.text if response.ok else ""

    def _size(self, url: str) -> int | None:
        def attempt() -> int | None:
            response = self.client.send(url, "HEAD", headers=UNCOMPRESSED)
            if not response.ok:
                return None
            length = response.headers.get("Content-Length", "")
            if not length.isdecimal():
                raise Failure("it does not tell the file's size")
            return int(length)

        return self.client.retrying(url, attempt)
