"""Run the `sh` blocks of docs/tutorial.md as they stand. Its `bash` block installs, which CI has done already."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.annotation.test_browser import press, sign_in
from tests.publishing.browser import chromium

TUTORIAL = Path(__file__).parents[1] / "docs/tutorial.md"


def run(command):
    finished = subprocess.run(["bash", "-e", "-c", command], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def review_every_fact_as_correct(command):
    on_a_free_port = f"exec {command.strip()} --port 0"
    with subprocess.Popen(["bash", "-c", on_a_free_port], stdout=subprocess.PIPE, text=True) as server:
        try:
            announcement = server.stdout.readline()
            sentences = int(re.search(r"(\d+) sentences", announcement)[1])
            with chromium() as visit:
                page = sign_in(visit(announcement.split()[-1]), "Ada")
                for done in range(sentences):
                    expect(page.locator("#mine")).to_have_text(f"{done} of {sentences} sentences")
                    press(page, *["1"] * page.locator(".fact").count(), "Enter")
                expect(page.locator("#finished")).to_be_visible()
        finally:
            server.send_signal(signal.SIGINT)
        return announcement + server.stdout.read()


def lines(output):
    """Return the lines without their spacing, and without a model's scores, which depend on the processor."""
    return [re.sub(r"\b\d\.\d{3}\b", "SCORE", " ".join(line.split())) for line in output.splitlines() if line.strip()]


@pytest.mark.slow
def test_the_commands_of_the_tutorial_print_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HYPERRED_DEFAULTS")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    page = TUTORIAL.read_text(encoding="utf-8")
    steps = re.findall(r"^```sh\n(.*?)^```.*?^```text\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(steps) == page.count("```sh") > 0

    untrue = []
    for command, shown in steps:
        printed = review_every_fact_as_correct(command) if command.startswith("hyperred annotate") else run(command)
        print(command, printed)  # which a failure shows, for pasting into the page
        untrue += [line for line in lines(shown) if line not in lines(printed)]
        if command.startswith("cubere train"):
            assert float(re.search(r"test fact +\S+ +\S+ +(\S+)", printed)[1]) > 0.6
    assert not untrue
