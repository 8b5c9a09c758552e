import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.wikimedia.titles_file import category_title, read_titles


@pytest.fixture
def read(tmp_path):
    def read_contents(contents):
        path = tmp_path / "titles.txt"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_titles(path)

    return read_contents


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("  ada_Vey\t", "Ada Vey"),
        ("Z%C3%BCrich", "Zürich"),
        ("100% Vey", "100% Vey"),
        ("Who Is Vey?", "Who Is Vey?"),
        ("https://en.wikipedia.org/wiki/C%2B%2B#History", "C++"),
        ("https://en.m.wikipedia.org/wiki/AC/DC?wprov=sfla1", "AC/DC"),
        ("en.wikipedia.org/wiki/C++", "C++"),
        ("https://en.wikipedia.org/w/index.php?title=AT%26T&oldid=5", "AT&T"),
        ("* [[Ada Vey|Vey]]", "Ada Vey"),
        *((f"{mark}ada Vey", "Ada Vey") for mark in ["- ", "* ", "** ", "• ", "•\t", "12) ", "3.\t", "- [x] "]),
        *((f"{mark}[[Ada Vey]]", "Ada Vey") for mark in ["# ", "#", "## ", "#* ", ": ", "- ", "1. "]),
        ("# '''[[Ada Vey|Vey]]''' (1901), of [[Orby]]", "Ada Vey"),
        ("2. https://simple.wikipedia.org/wiki/Ada_Vey", "Ada Vey"),
        ("- [Vey](https://en.wikipedia.org/wiki/Vey_(mayor))", "Vey (mayor)"),
        *((title, title) for title in ["1. FC Köln", "- (album)", "-30-", "*NSYNC", "+44 (band)", "(15760) Albion"]),
        ('"Orby, Veyland"', "Orby, Veyland"),
        ('"""Weird"" Vey"', '"Weird" Vey'),
        ('"Heroes"', '"Heroes"'),
    ],
)
def test_a_line(read, line, title):
    assert read(f"Orby\n{line}\n") == ["Orby", title]


@pytest.mark.parametrize(
    "contents",
    ["\ufeffOrby\r\n\r\nAda Vey\r\norby\r\n", "Orby\rAda Vey", "title\nOrby\n# people\nAda Vey", '"Orby"\n"Ada Vey"'],
)
def test_a_file(read, contents):
    assert read(contents) == ["Orby", "Ada Vey"]


@pytest.mark.parametrize(
    "comment", ["# see [[Ada Vey]]", "# * [[Ada Vey]]", "# - Ada Vey", "# 1. Ada Vey", "## People"]
)
def test_a_comment(read, comment):
    assert read(f"Orby\n{comment}") == ["Orby"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("\n \n", "holds no titles"),
        ("Orby".encode("utf-16"), "Save it as UTF-8"),
        ("Orby".encode("utf-16-le"), "Save it as UTF-8"),
        ("Orby\nhttps://de.wikipedia.org/wiki/Rom", "line 2: .* not on the English Wikipedia"),
        ("https://en.wikipedia.org/?curid=5", "line 1: .* no title"),
        ("Orby\t5", "several columns"),
    ],
)
def test_a_bad_file(read, contents, message):
    with pytest.raises(BuildError, match=message):
        read(contents)


@pytest.mark.parametrize(
    "written", ["orby mayors", "category: Orby_mayors", "https://en.wikipedia.org/wiki/Category%3AOrby_mayors"]
)
def test_a_category(written):
    assert category_title(written) == "Category:Orby mayors"
