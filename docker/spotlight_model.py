"""Download Spotlight's English model, whole or not at all: python spotlight_model.py URL FOLDER

Spotlight's image cannot find the model by itself, and takes any FOLDER/en for a whole one.
"""

import gzip
import shutil
import sys
import tarfile
import zlib
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from ssl import SSLError
from urllib.error import HTTPError
from urllib.request import Request, urlopen

TIMEOUT_SECONDS = 120
DAMAGE = (gzip.BadGzipFile, EOFError, ValueError, tarfile.TarError, zlib.error)


def install(url: str, models: Path) -> None:
    model, unfinished, download = models / "en", models / ".unfinished", models / ".download.tar.gz"
    if model.is_dir():
        print(f"The model is already in {model}.")
        return
    print(f"Downloading about 2 GB from {url}", flush=True)
    shutil.rmtree(unfinished, ignore_errors=True)  # left by a run that was killed
    models.mkdir(parents=True, exist_ok=True)
    while not fetch_rest(url, download):
        print(f"The connection dropped. Resuming at {download.stat().st_size:,} bytes.", flush=True)
    try:
        unpack(download, unfinished)
        (unfinished / "en").rename(model)
    except DAMAGE:
        download.unlink()
        raise
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    download.unlink()


def fetch_rest(url: str, download: Path) -> bool:
    """Add to the file, and tell whether it is whole. Raises if the connection gained nothing."""
    start = download.stat().st_size if download.exists() else 0
    try:
        reply = urlopen(Request(url, headers={"Range": f"bytes={start}-"} if start else {}), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # nothing is left
            return True
        raise
    with reply, download.open("ab" if reply.status == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
        with suppress(ConnectionError, TimeoutError, SSLError, HTTPException):
            while chunk := reply.read1(1 << 20):
                file.write(chunk)
            if not reply.length:
                return True
        if file.tell() <= start:
            raise ConnectionError("the server stops before the end of the file")
    return False


def unpack(download: Path, folder: Path) -> None:
    with gzip.open(download) as stream:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            archive.extractall(folder, filter="data")
        stream.read()  # to the checksum: tar alone takes a cut between two files for the end
    if not (folder / "en").is_dir():
        raise ValueError("the archive has no folder named en")


if __name__ == "__main__":
    try:
        install(sys.argv[1], Path(sys.argv[2]))
    except (OSError, HTTPException, *DAMAGE) as error:
        sys.exit(
            f"Spotlight's model could not be installed from {sys.argv[1]}: {error}. "
            "Run the command again, which resumes a cut download, or name another copy in SPOTLIGHT_MODEL_URL."
        )
