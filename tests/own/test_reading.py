"""The reader of documents, apart from any build."""

import io
import time
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubere.prediction.passages import read_passages
from cubere.reading import read_document, read_text
from cubere.reading.blocks import Unreadable
from cubere.text import token_spans


def written(prose, words):
    start = prose.text.index(words)
    return prose.traced.span(start, start + len(words))


@pytest.mark.parametrize(
    ("ending", "marked", "words"),
    [
        (".md", "# Ada Vey\n\n**«Ada Vey»** won.", "Ada Vey"),
        (".md", "---\r\ntitle: Orby\r\n---\r\n> - [Ada](http://x.test/ 'in Orby') in «Orby»", "Orby"),
        (".md", "![Acme](Acme.png)«Acme»[^1] won.", "Acme"),
        (".md", "| a | b |\n|---|---|\n| x \\| y | «Pike &amp; Sorrel» |", "Pike & Sorrel"),
        (".md", "[[Acme Ltd|«Acme»]] won.", "Acme"),
        (".md", "1. She was «treas-\n   urer».", "treasurer"),
        (".html", '<nav>Acme</nav>\r\n<p title="Acme">AT&T and «Acme» won.', "Acme"),
        (".html", "<p>In 2021<sup>1</sup> «Zo&euml;\n <b>Vey»</b> won.", "Zoë Vey"),
        (".txt", unicodedata.normalize("NFD", "Zoë and\n«Vögel», too."), "Vögel"),
    ],
)
def test_words_keep_their_place_in_the_source(ending, marked, words):
    prose = read_document(marked.replace("«", "").replace("»", "").encode(), ending)
    assert written(prose, words) == (marked.index("«"), marked.index("»") - 1)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from([".txt", ".md", ".html"]),
    st.lists(
        st.sampled_from([*"*_`[]()<>&#|-\\\n\t ", "\r\n", "\n\n", "<p>", "</p>", "<br>", "&amp;", " Ada ", " 1960 "])
    ),
)
def test_each_word_of_the_prose_is_found_in_its_source(ending, pieces):
    prose = read_document("".join(pieces).encode(), ending)
    for start, stop in token_spans(prose.text):
        if prose.text[start:stop] in ("Ada", "1960"):
            assert prose.source[slice(*prose.traced.span(start, stop))] == prose.text[start:stop]


def test_offsets_in_a_long_document_take_no_search():
    source = "**Ada Vey** won the [Heron Medal](http://x.test/) in\n1960.\n\n" * 2_000
    started = time.process_time()
    prose = read_document(source.encode(), ".md")
    assert prose.traced.span(len(prose.text) - 5, len(prose.text)) == (len(source) - 7, len(source) - 2)
    assert time.process_time() - started < 5


def test_prediction_reads_markdown_as_a_build_does(tmp_path):
    (path := tmp_path / "a.md").write_text("# Life\n\nShe won the [Orby **Prize**](http://x.test).\n")
    ((origin, passage),) = read_passages(path)
    assert (origin["line"], passage.tokens) == (3, ("She", "won", "the", "Orby", "Prize", "."))


@pytest.mark.parametrize(
    ("text", "mended"),
    {
        "The may-\nor is well-\nknown.": "The mayor is well-known.",
        "She took pem-\nbrolizumab at Rolls-\nRoyce.": "She took pembrolizumab at Rolls-Royce.",
        "He re-\nsigned with Orby.": "He re-signed with Orby.",
        "The treas-\nurer re-\nsigned.": "The treasurer resigned.",
        "Van-\ntree bought Vantree Labs.": "Vantree bought Vantree Labs.",
        "Its on-\nline and on-line sales rose.": "Its on-line and on-line sales rose.",
        "It had pre-\nand post-war debts.": "It had pre- and post-war debts.",
    }.items(),
)
def test_a_hyphen_at_a_lines_end_goes_only_from_a_broken_word(text, mended):
    assert read_text(text).text == mended


@pytest.mark.parametrize(
    "marked",
    [
        "She joined in 2011.«14» Her paper followed.",
        "He works for Crake Biologics.«12» In 2009 it closed.",
        "It lowered mortality.«3,4» Patients did well (see below).«5–7»",
        "He is a chemist.«[3][4]» He left.«²» Orr came.",
        "It rose 3.5 Points at No.10 Downing Street, under Art.5 GDPR and in Fig.2 Left.",
        "It shipped Ubuntu 2024.04 LTS and v1.2 The Beta, and cost 1999.99",
        "It paid $.57 Canadian for 0.25 In all.",
    ],
)
def test_a_citations_number_after_a_full_stop_is_no_prose(marked):
    pieces = marked.replace("»", "«").split("«")
    assert read_text("".join(pieces)).text == "".join(pieces[::2])


def test_a_web_page_gives_its_content_alone():
    page = """<!DOCTYPE html><html><head><meta charset=windows-1252><title>Acme | News</title>
    <meta name="subject" content="Pike &amp; Sorrel"><link rel=canonical href="https://x.test/?a=1&amp;b=2">
    <script>if (a < b) document.write("<p>Ad")</script></head><body class="menu">
    <a href="#main">Skip to content</a><header><h1>Acme</h1><ul><li>Home<li>About</ul></header>
    <div class="top navbar"><div>Jobs</div>Shop</div><div style="DISPLAY: none">0001234</div>
    <article><header><h1>Zoë joins</h1></header><p hidden>Draft<p>She came in
    2004<a href="#n1">[1]</a>.<span style="vertical-align:super">2</span> See Table <a href="#t">2</a>.
    <h2>Later<a href="#later">¶</a></h2><pre><code>x = 1</code></pre>
    <pre>She left for\nOrby.\n\nTom came.</pre></article>
    <aside>Read next</aside><footer>© 2024</footer>"""
    prose = read_document(page.encode("cp1252"), ".html")
    assert prose.text == "She came in 2004. See Table 2.\nShe left for Orby.\nTom came."
    assert prose.sections == [(prose.text.index("She left"), "Later")]
    assert prose.fields == {"title": "Zoë joins", "subject": "Pike & Sorrel", "url": "https://x.test/?a=1&b=2"}


@pytest.mark.parametrize("ending", [".pdf", ".docx"])
@pytest.mark.parametrize("content", [b"", b"Ada.", b"%PDF-1.4\n1 0 obj", b"PK\x03\x04"])
def test_a_damaged_file_has_a_reason(ending, content):
    with pytest.raises(Unreadable, match="damaged"):
        read_document(content, ending)


def test_a_docx_that_expands_without_bound_is_not_unpacked():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 30_000_000)
    with pytest.raises(Unreadable, match="over limit"):
        read_document(file.getvalue(), ".docx")


@pytest.mark.parametrize("unended", ["<a ", "<!--", "<![x "])
def test_a_page_that_breaks_off_in_a_tag_is_read_quickly(unended):
    started = time.process_time()
    assert read_document(f"<p>Ada left.</p>{unended * 30_000}".encode(), ".html").text == "Ada left."
    assert time.process_time() - started < 2


def test_prediction_names_a_damaged_file_and_goes_on(tmp_path, capsys):
    (path := tmp_path / "a.pdf").write_bytes(b"%PDF")
    assert not list(read_passages(path))
    assert "a.pdf as 'PDF that is damaged" in capsys.readouterr().err
