"""A build folder: where things are, who may write there, and how a file gets in whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from cubere.storage.files import move_in
from cubere.storage.swap import finish_swap, newest, swap_in
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.moving import moved_along

FORMAT_VERSION = 3


class InputFile(msgspec.Struct):
    path: str
    size: int


class HashedInput(msgspec.Struct):
    """A file or a folder that a setting names, as the dataset's recipe gives it."""

    setting: str
    name: str
    size: int
    sha256: str
    stamp: str = ""  # of its path, size and time, for as long as which the hash holds


class Derived(msgspec.Struct):
    """Another dataset that was made from a finished build's links. Later runs keep it."""

    made_from: list[str]  # the fingerprints of the build's shards that it followed
    shards: list[str]


class Description(msgspec.Struct, kw_only=True):
    """The contents of `build.json`: what marks a folder as a build, and what its last finished run was made of."""

    hyperred_format: int
    location: str = ""  # where the folder was, which tells whether it has been moved or copied since
    is_sample: bool = False
    has_every_item: bool | None = None  # or only those that a live build fetched. None if unknown.
    settings: dict[str, Any] = {}
    inputs: list[InputFile] = []
    hashed_inputs: list[HashedInput] = []
    versions: dict[str, dict[str, str]] = {}  # of the programs and models that each stage ran
    code: dict[str, str] = {}  # the identity of each stage's code
    shards: dict[str, list[str]] = {}  # the fingerprints of each stage
    derived: dict[str, Derived] = {}  # by the name of its folder and its command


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
    def splits(self) -> Path:
        return self.root / "splits"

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
        """Return what `build.json` says, or will say once the results of a killed run are all in place."""
        try:
            description = msgspec.json.decode(newest(self.description).read_bytes(), type=Description)
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            message = f"{self.root} is not a build folder: it has no build.json from hyperred."
            parent = BuildFolder(self.root.resolve().parent)
            if parent.description.is_file():
                message += f" It lies in the build folder {parent.root}."
            raise BuildError(message) from None
        if description.hyperred_format > FORMAT_VERSION:
            raise BuildError(f"{self.root} was built by a newer hyperred. Upgrade to open it.")
        return self._as_from_here(description)

    def _as_from_here(self, description: Description) -> Description:
        """Return the description with the paths of those inputs that were moved or copied along with the folder."""
        old, new = Path(description.location or self.root.absolute()), self.root.absolute()
        if os.path.realpath(old) == os.path.realpath(new):
            return msgspec.structs.replace(description, location=os.path.normpath(old))
        return msgspec.structs.replace(
            description,
            location=os.path.normpath(new),
            settings={name: moved_along(value, old, new) for name, value in description.settings.items()},
            inputs=[
                InputFile(moved_along(file.path, old.resolve(), new.resolve()), file.size)
                for file in description.inputs
            ],
        )

    def is_finished(self) -> bool:
        try:
            return bool(self.describe().shards)
        except (BuildError, OSError):
            return False

    def require_finished(self) -> Description:
        description = self.describe()
        if not description.shards:
            raise BuildError(f"The build in {self.root} has not finished. Run it again to resume it.")
        return description

    @contextmanager
    def claimed(self, *, for_sample: bool = False) -> Iterator[None]:
        """Hold the folder for one run, creating it if need be. Refuses a folder with other contents."""
        if "?" in str(self.root.resolve()):
            raise BuildError(f"DuckDB cannot write to a path with a question mark, as {self.root} has. Choose another.")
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
                finish_swap(self.root)
                if not self.description.exists():
                    self.write_bytes(
                        self.description, _json(Description(hyperred_format=FORMAT_VERSION, is_sample=for_sample))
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
        move_in(written, destination)

    def write_bytes(self, destination: Path, contents: bytes) -> None:
        written = self.scratch_path()
        written.write_bytes(contents)
        self.move_in(written, destination)

    def save_record(self, stage: str, record: ShardRecord) -> None:
        self.write_bytes(self._record(stage, record.fingerprint), _json(record))

    def finished(self, stage: str, fingerprint: str) -> ShardRecord | None:
        """Return a shard's record, unless it is unfinished or one of its files has since been lost or cut."""
        try:
            record = msgspec.json.decode(self._record(stage, fingerprint).read_bytes(), type=ShardRecord)
            sizes = {table: self.table_file(table, fingerprint).stat().st_size for table in record.files}
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return record if all(sizes[table] == file.size for table, file in record.files.items()) else None

    def records(self, stage: str) -> list[ShardRecord]:
        found = (self.finished(stage, path.stem) for path in sorted(self._record(stage, "").parent.glob("*.json")))
        return list(filter(None, found))

    def require_shards(self, stage: str, fingerprints: Sequence[str]) -> list[ShardRecord]:
        found = (self.finished(stage, fingerprint) for fingerprint in fingerprints)
        records = [record for record in found if record]
        if len(records) < len(fingerprints):
            raise BuildError(f"Files of the {stage} stage in {self.root} are missing or cut. Run the build again.")
        return records

    def rename_shard(self, stage: str, record: ShardRecord, fingerprint: str) -> ShardRecord:
        for table in record.files:
            self.table_file(table, record.fingerprint).replace(self.table_file(table, fingerprint))
        renamed = msgspec.structs.replace(record, fingerprint=fingerprint)
        if renamed != record:
            self.save_record(stage, renamed)
        return renamed

    @contextmanager
    def replacing(self, description: Description | None = None) -> Iterator["BuildFolder"]:
        """Provide an empty folder of the same layout. If all goes well, what it then holds replaces its namesakes here.

        A new description goes with them, and the shards that it does not name are deleted.
        """
        aside = BuildFolder(self.scratch_path())
        aside.root.mkdir()
        yield aside
        if description:
            aside.description.write_bytes(_json(description))
        swap_in(aside.root, self.root)
        if description and description.shards:
            self._delete_other_shards(description)

    def _delete_other_shards(self, description: Description) -> None:
        current = {fingerprint for fingerprints in description.shards.values() for fingerprint in fingerprints}
        current.update(shard for dataset in description.derived.values() for shard in dataset.shards)
        for pattern in ("manifest/**/{}.json", "tables/*/{}.parquet"):
            for path in self.root.glob(pattern.format("[0-9a-f]" * 32)):
                if path.stem not in current:
                    path.unlink()

    @property
    def description(self) -> Path:
        return self.root / "build.json"

    @property
    def _lock(self) -> Path:
        return self.root / ".lock"

    @property
    def _scratch(self) -> Path:
        return self.root / ".unfinished"

    def _record(self, stage: str, fingerprint: str) -> Path:
        return self.root / "manifest" / stage / f"{fingerprint}.json"


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
