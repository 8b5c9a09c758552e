"""A build folder: where things are, who may write there, and how a file gets in whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from hyperred_build.errors import BuildError
from hyperred_build.manifest import Record
from hyperred_build.settings import Settings

FORMAT_VERSION = 1


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


class Extension(msgspec.Struct):
    """Further stages that were run on a finished build. Later runs keep what they made."""

    made_from: list[str]  # the fingerprints of the build's shards that they followed
    shards: list[str]
    table: str  # which they add to the database
    table_shards: list[str]


class Description(msgspec.Struct, kw_only=True):
    """The contents of `build.json`: what marks a folder as a build, and what its last finished run was made of."""

    hyperred_format: int
    is_sample: bool = False
    settings: dict[str, Any] = {}
    shards: dict[str, list[str]] = {}  # the fingerprints of each stage
    extension: Extension | None = None


@dataclass(frozen=True)
class BuildFolder:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / "hyperred.duckdb"

    @property
    def dataset(self) -> Path:
        return self.root / "dataset"

    @property
    def nary(self) -> Path:
        return self.root / "nary"

    @property
    def report(self) -> Path:
        return self.root / "report.json"

    @property
    def model(self) -> Path:
        return self.root / "model"

    @property
    def fetched(self) -> Path:
        """What a live build fetched from Wikipedia and Wikidata."""
        return self.root / "fetched"

    @property
    def gzip_indexes(self) -> Path:
        return self.root / "gzip-indexes"

    @property
    def replies(self) -> Path:
        """What services answered for each article, so that no answer is waited for twice."""
        return self.root / "replies"

    @property
    def annotations(self) -> Path:
        return self.root / "annotations"

    def table_file(self, table: str, fingerprint: str) -> Path:
        return self.root / "tables" / table / f"{fingerprint}.parquet"

    def describe(self) -> Description:
        try:
            description = msgspec.json.decode(self._description.read_bytes(), type=Description)
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            raise BuildError(f"{self.root} is not a build folder: it has no build.json from hyperred.") from None
        if description.hyperred_format > FORMAT_VERSION:
            raise BuildError(f"{self.root} was built by a newer hyperred. Upgrade to open it.")
        return description

    def require_finished(self) -> Description:
        description = self.describe()
        if not description.shards:
            raise BuildError(f"The build in {self.root} has not finished. Run it again to resume it.")
        return description

    @contextmanager
    def claimed(self, *, for_sample: bool = False) -> Iterator[None]:
        """Hold the folder for one run, creating it if need be. Refuses a folder with other contents."""
        ours = {self._lock.name, self._scratch.name, ".DS_Store"}
        if self.root.is_file() or (self.root.is_dir() and {path.name for path in self.root.iterdir()} - ours):
            try:
                self.describe()
            except BuildError as error:
                raise BuildError(f"{error} Nothing was changed. Choose a new or empty folder.") from None
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self._lock).acquire(blocking=False)
        except Timeout:
            raise BuildError(f"Another build is running in {self.root}. Wait for it, or stop it.") from None
        with lock:
            try:
                shutil.rmtree(self._scratch, ignore_errors=True)  # what a killed run left may be what fills the disk
                if not self._description.exists():
                    self._write_json(
                        self._description, Description(hyperred_format=FORMAT_VERSION, is_sample=for_sample)
                    )
                elif for_sample and not self.describe().is_sample:
                    raise BuildError(f"No input was named, and the sample would replace the build in {self.root}.")
                yield
            finally:
                shutil.rmtree(self._scratch, ignore_errors=True)

    def scratch_path(self) -> Path:
        """Return an unused path on the folder's own disk, for a file that is then renamed into place."""
        self._scratch.mkdir(exist_ok=True)
        return self._scratch / uuid.uuid4().hex

    def move_in(self, written: Path, destination: Path) -> None:
        flush_to_disk(written)
        destination.parent.mkdir(parents=True, exist_ok=True)
        if destination == self.database:
            # The log of a user's open connection belongs to the old database, and would be replayed on the new one.
            destination.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        written.replace(destination)

    def write_bytes(self, destination: Path, contents: bytes) -> None:
        written = self.scratch_path()
        written.write_bytes(contents)
        self.move_in(written, destination)

    def save_record(self, stage: str, record: Record) -> None:
        self._write_json(self._record(stage, record.fingerprint), record)

    def finished(self, stage: str, fingerprint: str) -> Record | None:
        """Return a shard's record, unless it is unfinished or one of its files has since been lost or cut."""
        try:
            record = msgspec.json.decode(self._record(stage, fingerprint).read_bytes(), type=Record)
            sizes = {table: self.table_file(table, fingerprint).stat().st_size for table in record.files}
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return record if all(sizes[table] == file.size for table, file in record.files.items()) else None

    def require_shards(self, stage: str, fingerprints: Sequence[str]) -> list[Record]:
        records = [record for fingerprint in fingerprints if (record := self.finished(stage, fingerprint))]
        if len(records) < len(fingerprints):
            raise BuildError(f"Files of the {stage} stage in {self.root} are missing or cut. Run the build again.")
        return records

    def conclude(self, settings: Settings, records: Mapping[str, Sequence[Record]]) -> None:
        """Note what the finished build is made of, then delete the shards of earlier settings and inputs."""
        shards = {stage: [record.fingerprint for record in done] for stage, done in records.items()}
        self.redescribe(
            hyperred_format=FORMAT_VERSION, is_sample=settings.is_sample, settings=settings.recorded(), shards=shards
        )

    def redescribe(self, **changes: Any) -> None:
        """Change `build.json`, then delete the shards that it no longer names."""
        description = msgspec.structs.replace(self.describe(), **changes)
        self._write_json(self._description, description)
        current = {fingerprint for fingerprints in description.shards.values() for fingerprint in fingerprints}
        current.update(description.extension.shards if description.extension else ())
        for pattern in ("manifest/**/{}.json", "tables/*/{}.parquet"):
            for path in self.root.glob(pattern.format("[0-9a-f]" * 32)):
                if path.stem not in current:
                    path.unlink()

    @property
    def _description(self) -> Path:
        return self.root / "build.json"

    @property
    def _lock(self) -> Path:
        return self.root / ".lock"

    @property
    def _scratch(self) -> Path:
        return self.root / ".unfinished"

    def _record(self, stage: str, fingerprint: str) -> Path:
        return self.root / "manifest" / stage / f"{fingerprint}.json"

    def _write_json(self, destination: Path, value: object) -> None:
        self.write_bytes(destination, msgspec.json.format(msgspec.json.encode(value)) + b"\n")
