"""Download Spotlight's English model, whole or not at all: python spotlight_model.py URL FOLDER

Spotlight's image cannot find the model by itself, and takes any FOLDER/en for a whole one.
"""

import gzip
import shutil
import sys
import tarfile
import zlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

TIMEOUT_SECONDS = 120


def install(url: str, models: Path) -> None:
    model, unfinished = models / "en", models / ".unfinished"
    if model.is_dir():
        print(f"The model is already in {model}.")
        return
    print(f"Downloading about 2 GB from {url}", flush=True)
    shutil.rmtree(unfinished, ignore_errors=True)  # left by a run that was killed
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as reply, gzip.open(reply) as stream:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                archive.extractall(unfinished, filter="data")
            stream.read()  # to the checksum: tar alone takes a cut between two files for the end
        if not (unfinished / "en").is_dir():
            raise ValueError("the archive has no folder named en")
        (unfinished / "en").rename(model)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


if __name__ == "__main__":
    try:
        install(sys.argv[1], Path(sys.argv[2]))
    except (OSError, EOFError, ValueError, HTTPException, tarfile.TarError, zlib.error) as error:
        sys.exit(
            f"Spotlight's model could not be installed from {sys.argv[1]}: {error}. Nothing was kept. "
            "Run `docker compose up` again, or name another copy in SPOTLIGHT_MODEL_URL."
        )
