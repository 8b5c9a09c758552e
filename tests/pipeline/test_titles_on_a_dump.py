"""`--titles` chooses articles from a dump."""

import pytest

from hyperred_build.engine.errors import BuildError
from tests.world import build

TITLES = "SELECT title FROM articles ORDER BY ALL"


@pytest.fixture
def titles(world):
    world.laureates(5)
    world.page("The Prize", "#REDIRECT [[Orby Prize]]", redirect="Orby Prize")
    world.page("A. Vey", "#REDIRECT [[Ada Vey4]]", redirect="Ada Vey4")
    world.pages[0] = world.pages[0].replace("[[Orby Prize]]", "[[The Prize|Trophy]]")
    return world.folder / "titles.txt"


def test_only_the_listed_articles_are_read_and_links_still_follow_redirects(world, titles, capsys):
    titles.write_text("ada_Vey1\r\n2. Ada Vey2\r\nNobody\r\nA. Vey\r\n", encoding="utf-8-sig")
    built = world.build(titles=titles, verify="none")
    assert built.column(TITLES) == ["Ada Vey1", "Ada Vey2"]
    assert built.column("SELECT tail_text FROM facts ORDER BY title") == ["Trophy", "Orby Prize"]
    assert built.report["stages"]["wikipedia"]["dropped"] == {"not among the titles": 3}
    said = capsys.readouterr().err
    assert "2 of the 4 titles" in said and "Nobody" in said and "list Ada Vey4 instead" in said


@pytest.mark.slow
def test_a_folder_keeps_its_dump_when_titles_come_change_and_go(world, titles):
    out = world.build().out
    for listed in (["Ada Vey2"], ["Ada Vey2", "Ada Vey3"]):
        titles.write_text("\n".join(listed))
        assert build(out=out, titles=titles).column(TITLES) == listed
    assert world.build(limit=1).column(TITLES) == ["Ada Vey2"]
    assert len(build(out=out, titles="", limit="").column(TITLES)) == 5


def test_titles_that_the_dump_lacks_altogether_stop_the_build(world, titles):
    titles.write_text("Nobody")
    with pytest.raises(BuildError, match="1 of the 1 titles"):
        world.build(titles=titles)
