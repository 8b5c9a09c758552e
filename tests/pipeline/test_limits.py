"""Hostile and oversized input, under a cap on CPU time and memory, and properties that hold for any text."""

import bz2
import gzip
import random
import resource
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubere.text import sentence_spans
from hyperred_build.engine.errors import Skip
from hyperred_build.mentions.literals import dates_and_numbers
from hyperred_build.wikimedia.wikipedia.wikitext import marks
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from tests.world import AWARD, FOOTER, WHEN, Built, header, page

MARKUP = [
    *"{{ }} [[ ]] [ ] | = '' ''' ''''' <ref> </ref> <!-- --> <b> </b> <br> <nowiki> </nowiki> <math> </math>".split(),
    *"{| |} ( ) ; , . : * # &amp; &#0; &#xD800; &#xF0001; \ufdd0 \U000f0000 /ˈa/ Vey 12 km é File: http://a.b".split(),
    *(f"{{{{{name}|" for name in "convert ushr langx nihongo IPA frac ship harvtxt bda formatnum: lang x".split()),
    *[" ", " ", "\n", "\n\n", "\n== A ==\n"],
]
WORDING = [
    *"May Sept. 3 31 3rd 86 1985 0 1,200 1.5 BC AD century twenty first one million hundred and to from s ٣ ²".split(),
    *[" ", " ", " ", ", ", ". ", "–", "-", "/", "(", ")", "[O.S. "],
]


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(texts(MARKUP))
def test_any_wikitext_is_skipped_or_gives_clean_text_with_its_spans_inside(wikitext):
    try:
        lead = extract_lead(wikitext)
    except Skip:
        return
    assert not marks.ANY.search(lead.text)
    assert all(0 <= start < stop <= len(lead.text) for start, stop, *_ in [*lead.links, *lead.bold])
    assert all(0 <= hole <= len(lead.text) for hole in lead.unrendered)
    assert lead.text.encode().decode() == lead.text


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(texts(WORDING))
def test_any_text_gives_literals_and_sentences_that_lie_inside_it(text):
    assert all(0 <= found.start < found.stop <= len(text) and found.value for found in dates_and_numbers(text))
    assert "".join("".join(text[start:stop].split()) for start, stop in sentence_spans(text)) == "".join(text.split())


def capped(world, seconds=90, **inputs):
    """Build in a process that the kernel kills if it takes more CPU time than linear work could need."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    script = (  # a process's peak memory starts at its parent's, so a small one stands between pytest and the build
        "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
    )
    arguments = [word for word in world.arguments() if word[2:].partition("=")[0] not in inputs]
    arguments += [f"--{name}={path}" for name, path in inputs.items()]
    command = [sys.executable, "-c", script, sys.executable, "-m", "hyperred", *arguments, "--workers=1"]
    result = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)
    assert result.returncode in (0, 1, 3)
    assert "Traceback" not in result.stderr
    return result


@pytest.mark.slow
def test_repeated_and_unclosed_markup_takes_no_more_than_linear_time(world):
    """Quadratic work on any one of these pages would take minutes."""
    world.laureates(1)
    rng = random.Random(0)
    units = [*MARKUP, *WORDING, *("".join(rng.choices(MARKUP + WORDING, k=3)) for _ in range(60))]
    for number, unit in enumerate(units):
        for size in (45_000, 400_000):
            text = f"Tom won the [[Orby Prize]] in 1950. {unit * (size // len(unit))}"
            world.state(world.item(f"Tom ({number} {size})", text), AWARD, "Q1000", {WHEN: "1950"})
    assert capped(world).returncode == 0
    assert "Ada Vey1" in Built(world.out).column("SELECT title FROM facts")


@pytest.mark.slow
def test_no_opening_or_page_makes_a_readers_pattern_backtrack(world):
    world.laureates(1)
    for number, opening in enumerate(["#redirect", "#redirect:", "{{"]):
        world.page(f"Blank {number}", opening + " " * 1_000_000 + "x")
    comments = "<!-- a comment -->\n" * 4_000
    commented, other = world.folder / "commented.xml", world.folder / "other.xml"
    commented.write_text(comments + world.write()["wikipedia"].read_text())
    other.write_text(comments + "<html/>")
    assert capped(world, wikipedia=commented).returncode == 0
    assert "not a Wikipedia XML dump" in capped(world, wikipedia=other).stderr


@pytest.mark.slow
def test_pages_and_sentences_past_a_limit_are_skipped_and_counted(world):
    world.laureates(1)
    world.page("Giant line", "word " * 5_000_000)
    world.page("Long lead", "Word. " * 10_000)
    world.page("Deep", "{{nowrap|" * 100 + "x" + "}}" * 100)
    world.page("Long sentence", "[[Ada Vey1]] won the [[Orby Prize]] in 1101" + ", yes" * 300 + ".")
    world.page("Crowded", "[[Ada Vey1]] won the [[Orby Prize]] in" + " 1101" * 130 + ".")
    world.entities["Q1"] = {"id": "Q1", "labels": {"en": {"value": "x" * 25_000_000}}}
    stages = world.build().report["stages"]
    assert stages["wikipedia"]["dropped"] == {
        "over limit: page size": 1,
        "over limit: introduction length": 1,
        "over limit: nesting": 1,
    }
    assert stages["wikidata"]["dropped"] == {"over limit: entity size": 1}
    assert stages["tag"]["dropped"] == {"sentence over limit: tokens or mentions": 2}


def test_xml_entities_are_never_expanded(world, tmp_path):
    world.laureates(1)
    entities = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 12))
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY e0 "ha">{entities}]>'
    laughing = page(9, "Laughs", "X").replace("X<", "&e11;<")
    path = tmp_path / "laughs.xml"
    path.write_text(doctype + header() + laughing + FOOTER)
    assert "not a Wikipedia XML dump" in capped(world, wikipedia=path).stderr

    path.write_text(header() + doctype + laughing + world.pages[0] + FOOTER)
    assert capped(world, wikipedia=path).returncode == 0
    assert Built(world.out).report["stages"]["wikipedia"]["dropped"] == {"malformed page: XML": 1}


@pytest.mark.slow
@pytest.mark.parametrize(("compress", "filling"), [(gzip.compress, b"x"), (gzip.compress, b"\n"), (bz2.compress, b"x")])
def test_a_decompression_bomb_is_refused(world, tmp_path, compress, filling):
    world.laureates(1)
    path = tmp_path / "bomb"
    path.write_bytes(
        compress(b'{"id": "Q1"}\n') + compress(filling * 10_000_000) * (200 if compress is gzip.compress else 10_000)
    )
    result = capped(world, wikidata=path)
    assert "decompression bomb" in result.stderr
    assert int(result.stdout) < 1_000_000 * (1024 if sys.platform == "darwin" else 1)  # a gigabyte
