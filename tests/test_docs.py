import re
import runpy
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import hyperred
from hyperred.cli import main

PROJECT = Path(__file__).parents[1]
DOCS = PROJECT / "docs"


def local_links(page):
    """Return the file and the anchor of each link or image that names no host."""
    tokens = [child for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) for child in token.children or []]
    targets = [token.attrGet("href") or token.attrGet("src") for token in tokens]
    parts = [target.partition("#") for target in targets if target and "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_reference_is_current(sample_build):
    pages = runpy.run_path(DOCS / "reference.py")["current_pages"](sample_build.out)
    stale = [page.name for page, text in pages.items() if page.read_text(encoding="utf-8") != text]
    assert not stale, "run `make reference`"


def test_every_table_says_what_it_holds(sample_build):
    assert not hyperred.sql(sample_build.out, "SELECT table_name FROM duckdb_tables() WHERE comment IS NULL").fetchall()


def test_the_navigation_has_every_page_once():
    listed = re.findall(r"[\w-]+\.md", str(tomllib.loads((PROJECT / "zensical.toml").read_text())["project"]["nav"]))
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))


def test_no_page_of_the_site_links_to_a_file_that_the_site_lacks():
    """`make docs` checks links to pages, images and anchors, but not those to other files."""
    links = [(page.name, path) for page in DOCS.glob("*.md") for path, _ in local_links(page)]
    assert not [(name, path) for name, path in links if DOCS not in path.parents or path.suffix == ".py"]


def test_the_links_of_the_pages_outside_the_site_lead_somewhere():
    pages = [*PROJECT.glob("*.md"), *PROJECT.glob("benchmarks/**/*.md"), *PROJECT.glob("examples/*.md")]
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in pages
        for path, anchor in local_links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_the_changelog_has_the_current_version():
    assert f"\n## {hyperred.__version__}" in (PROJECT / "CHANGELOG.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["build", "extract"])
def test_the_help_of_the_linker_gives_one_default(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    help_text = capsys.readouterr().out.rpartition("--linker ")[2].partition("--coref ")[0]
    assert help_text.count("default") == 1 and "(default:" not in help_text
