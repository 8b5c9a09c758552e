"""Download dumps so that a file has its real name only once it, and every other file of its dump, is verified."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from rich.filesize import decimal

from cubere.console import console, progress_of
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.retries import TRANSPORT_ERRORS, Failure
from hyperred_build.wikimedia.releases import LAYOUTS, UNCOMPRESSED, Layout, Mirror, Release, RemoteFile
from hyperred_build.wikimedia.web import Client, concurrently

PARTIAL = ".part"

_CHUNK = 1 << 16


def choose(mirror: Mirror, layouts: Sequence[Layout], until: date | None, out: Path) -> Release:
    """Return the dump of one wiki to fetch into a folder.

    That is the one already begun there, if any, so that a dump published meanwhile does not restart a day's download.
    """
    wiki = layouts[0].wiki
    names = sorted(path.name.removesuffix(PARTIAL) for path in out.glob("*"))
    present: dict[str, tuple[Layout, date]] = {}
    for layout in LAYOUTS:
        for name in names:
            day = layout.day_of(name)
            if day and layout.wiki == wiki:
                present[name] = layout, day
    if present and until is None:
        begun, until = next(iter(present.values()))
        layouts = [layout for layout in layouts if layout.name == begun.name] or layouts
        console.print(f"{out} holds the {wiki.title()} dump of {until}, or part of it. A newer one needs a new folder.")
    release = mirror.newest(layouts, until, present.keys())
    others = present.keys() - {file.name for file in release.files}
    if others:
        raise BuildError(
            f"{out} holds {min(others)}, which is not of the dump of {release.day}. Choose another folder."
        )
    return release


def download_releases(client: Client, releases: Sequence[Release], out: Path) -> None:
    files = [file for release in releases for file in release.files]
    with _locked(out):
        needed = sum(max(file.size - _size(out / file.name) - _size(_partial(out, file)), 0) for file in files)
        free = shutil.disk_usage(out).free
        if needed > free:
            raise BuildError(f"The download needs {decimal(needed)} more, and {out} has {decimal(free)} free.")
        verified: set[RemoteFile] = set()
        downloaded = dict.fromkeys(files, 0)
        with progress_of("download", sum(file.size for file in files), "bytes") as show_total:

            def show(file: RemoteFile, size: int) -> None:
                downloaded[file] = size
                show_total(sum(downloaded.values()))

            transfers = [_Transfer(client, file, out, partial(show, file)) for file in files]
            for file in concurrently(_Transfer.run, transfers):
                verified.add(file)
                console.print(f"verified {file.name}")
                for release in releases:
                    if file in release.files and verified.issuperset(release.files):
                        _give_real_names(release, out)


@dataclass(frozen=True)
class _Transfer:
    client: Client
    file: RemoteFile
    out: Path
    show: Callable[[int], None]  # takes the number of bytes downloaded so far

    @property
    def path(self) -> Path:
        return _partial(self.out, self.file)

    def run(self) -> RemoteFile:
        finished = self.out / self.file.name
        if finished.exists():
            if self._is_intact(finished):
                self.path.unlink(missing_ok=True)
                return self.file
            finished.replace(self.path)  # another program may have left it half done
        # Bytes from an earlier run may be what is wrong, so they earn a second try without them.
        tries = 2 if _size(self.path) else 1
        for _ in range(tries):
            self.path.touch()
            while _size(self.path) < self.file.size:
                self.client.retrying(self.file.url, self._append)
            if self._is_intact(self.path):
                return self.file
            self.path.unlink()
        raise BuildError(
            f"{self.file.url} does not match its published checksum, so the copy was deleted. "
            "Run the same command again, or try another --mirror."
        )

    def _append(self) -> None:
        """Fetch the rest of the file. A connection that gains some bytes and then drops does not count as a failure."""
        start = _size(self.path)
        headers = UNCOMPRESSED | ({"Range": f"bytes={start}-"} if start else {})
        with self.client.send(self.file.url, headers=headers, stream=True) as response:
            if not response.ok:
                raise BuildError(f"{self.file.url} is no longer there.")
            with self.path.open("ab" if response.status_code == 206 else "wb") as file:
                try:
                    while file.tell() <= self.file.size:
                        chunk = response.raw.read1(_CHUNK, decode_content=False)
                        if not chunk:
                            break
                        self.client.require_open()
                        file.write(chunk)
                        self.show(file.tell())
                except TRANSPORT_ERRORS:
                    if file.tell() <= start:
                        raise
                if file.tell() <= start:
                    raise Failure("it stops before the end of the file")

    def _is_intact(self, path: Path) -> bool:
        """Tell whether a file has its published size and checksum. It is the copy on disk that is hashed."""
        self.show(_size(path))
        if _size(path) != self.file.size:
            return False
        console.print(f"checking {self.file.name}")
        with path.open("rb") as file:
            return hashlib.file_digest(file, self.file.algorithm).hexdigest() == self.file.digest


def _give_real_names(release: Release, out: Path) -> None:
    for file in release.files:
        path = _partial(out, file)
        if path.exists():
            with path.open("rb+") as written:
                os.fsync(written.fileno())
            path.replace(out / file.name)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock").acquire(blocking=False):
            yield
    except Timeout:
        raise BuildError(f"Another download is running in {out}. Wait for it, or stop it.") from None
    except OSError as error:
        raise BuildError(f"Cannot write to {out}: {error.strerror}. Run the same command to resume.") from None


def _partial(out: Path, file: RemoteFile) -> Path:
    return out / (file.name + PARTIAL)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
