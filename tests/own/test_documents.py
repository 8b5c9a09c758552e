import gzip
import json
import os
import sys
import textwrap
from collections import Counter

import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.own.documents import stage as own
from hyperred_build.own.documents.files import RawDocument, read_documents
from hyperred_build.settings import Settings

PARAGRAPH = (
    "Ada Vey, a well-known engineer, worked for Norrin Systems from 2004 to 2011. She then moved to Orby "
    "University, where Dr. Tom Hale made her the vice-chancellor on 3 May 2012. Hale left in 2015."
)


def page(text, is_markdown=False):
    document = RawDocument("a", text.encode(), ".md" if is_markdown else ".txt")
    return own.page_of(document, own.prose_of(document, Counter()))


@pytest.mark.parametrize("is_markdown", [False, True])
@pytest.mark.parametrize("width", range(40, 101, 6))
def test_wrapping_changes_nothing(width, is_markdown):
    wrapped = "\r\n".join(textwrap.wrap(PARAGRAPH, width))
    assert page(f"{wrapped}\r\n\r\n{wrapped}\r\n", is_markdown=is_markdown).text == f"{PARAGRAPH}\n{PARAGRAPH}"


def test_markdown_leaves_no_marks():
    read = page(
        '---\nsubject: "p1"\ntags: [a]\n---\n# Ada *Vey*\n\n'
        "**Vey** joined [Acme](https://acme.example) &amp; `Co`[^1].\n\n"
        "![logo](a.png)\n\n<!-- draft -->\n\n```\nx = 1\n```\n\n## Later\n\n> - She <b>left</b> [[Acme Ltd|Acme]].\n",
        is_markdown=True,
    )
    assert (read.title, read.subject, read.text) == ("Ada Vey", "p1", "Vey joined Acme & Co.\nShe left Acme.")
    assert read.sections == [(read.text.index("She"), "Later")]


@pytest.mark.parametrize(
    ("markdown", "text"),
    {
        "She left in 2021<sup>1</sup> for Orby<SUP>[a]</SUP>.": "She left in 2021 for Orby.",
        '<p>In 2021<sup id="r"><a href="#n">1, 2</a></sup> Acme<sup>TM</sup> won.</p>': "In 2021 Acme won.",
        "On 21<sup>st</sup> May, 5 km<sup>2</sup> gave CO<sub>2</sub>.": "On 21st May, 5 km² gave CO2.",
        "It paid $5m<sup>2</sup> for 10<sup>6</sup> on May 10<sup>1</sup>.": "It paid $5m for 10⁶ on May 10.",
        "In 2021<sup>see below</sup> it won.": "In 2021 see below it won.",
        "<p>Ada left</p><p>Tom came</p>": "Ada left\nTom came",
        "Ada left</p><p>Tom came": "Ada left\nTom came",
        '<table><tr><td title="a > b">Ada</td><td>2004</td></tr></table>': "Ada\n2004",
        "| Staff |\n|---|\n| <ul><li>Ada</li><li>Tom</li></ul> |": "Staff\nAda\nTom",
        "Ada<BR>Vey <b>le</b>ft.": "Ada Vey left.",
        "<div>Ada<br/>Tom</div>": "Ada\nTom",
        "<div>Ada<style>p {}</style><!-- a > b --><script>x</script>Tom</div>": "Ada\nTom",
        "<!-- draft --> Ada left.": "Ada left.",
        "<div>1 < 2 and 3 > 2</div>": "1 < 2 and 3 > 2",
        "Write `<p>` or &amp;lt;.": "Write <p> or &lt;.",
    }.items(),
)
def test_html_in_markdown_reads_as_a_browser_shows_it(markdown, text):
    assert page(markdown, is_markdown=True).text == text


def test_html_headings_give_the_title_and_the_sections():
    read = page('<h1 align="center">Ada\nVey</h1><p>She came.</p><h2>Later</h2>She left.', is_markdown=True)
    assert (read.title, read.text, read.sections) == ("Ada Vey", "She came.\nShe left.", [(10, "Later")])


def test_a_linked_folder_is_read_once(tmp_path):
    for name in ("notes/own/a.txt", "archive/b.txt", "private.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Ada.")
    links = {"old": "../archive", "old/back": "../notes", "alias": "own", "up": "..", "gone.txt": "nowhere"}
    for link, target in links.items():
        (tmp_path / "notes" / link).symlink_to(target)
    dropped = Counter()
    assert [document.id for document in read_documents([tmp_path / "notes"], dropped)] == ["old/b.txt", "own/a.txt"]
    assert dropped == {"folder not read: link that would repeat documents": 3, "file without documents: .txt": 1}


@pytest.mark.parametrize(
    "table",
    [b"", b"ids,total\n1,2\n", b"id,id,name\n", b"name\nZo\xeb\n", "a,b\n".encode("utf-16"), b'"a" b,c\n1,2\n'],
)
def test_an_unrelated_table_in_a_folder_is_passed_over(tmp_path, table):
    (tmp_path / "a.txt").write_text("Ada.")
    (tmp_path / "budget.csv").write_bytes(table)
    dropped = Counter()
    assert len(list(read_documents([tmp_path], dropped))) == 1
    assert dropped == {"file without documents: .csv": 1}


@pytest.mark.parametrize(("table", "cause"), [(b"id,text\n1,Zo\xeb\n", "UTF-8"), (b"id,text,titel\n", "Is it 'title'")])
def test_a_faulty_table_of_documents_in_a_folder_is_not_passed_over(tmp_path, table, cause):
    (tmp_path / "a.txt").write_text("Ada.")
    (tmp_path / "more.csv").write_bytes(table)
    with pytest.raises(BuildError, match=cause):
        list(read_documents([tmp_path], Counter()))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such names")
def test_a_name_that_is_not_utf8_gives_an_id_with_escapes(tmp_path):
    files = {b"caf\xe9.txt": "Ada.", b"caf\xe8.txt": "Tom.", b"\xe9.csv": "id,text\n7,Eva.", b"scan.\xe9": ""}
    for name, text in files.items():
        (tmp_path / os.fsdecode(name)).write_text(text)
    dropped = Counter()
    assert [document.id for document in read_documents([tmp_path], dropped)] == [r"caf\xe8.txt", r"caf\xe9.txt", "7"]
    assert dropped == {r"file without documents: .\xe9": 1}
    with pytest.raises(BuildError, match=r"caf.xe9.txt is not UTF-8. Rename it"):
        own.ReadDocuments(Settings(documents=[tmp_path / os.fsdecode(b"caf\xe9.txt")])).prepare()


def test_a_compressed_file_is_read_unless_it_is_a_bomb(tmp_path):
    (path := tmp_path / "documents.jsonl.GZ").write_bytes(gzip.compress(b'{"id": "a", "text": "Ada."}\n'))
    assert [document.content for document in read_documents([path], Counter())] == [b"Ada."]
    path.write_bytes(gzip.compress(b" " * 10_000_000) * 100)
    with pytest.raises(BuildError, match="more than 200 times its size"):
        list(read_documents([path], Counter()))


def test_a_folder_gives_its_documents_and_counts_the_rest(tmp_path):
    files = {
        "hr/ada.TXT": "\ufeffAda.",
        "more.jsonl": '{"id": 7, "text": "Tom."}',
        "~$open.docx": "",
        "graph.csv": "head,relation,tail\n",
        "scan.png": "",
        "broken.xlsx": "",
        ".git/note.txt": "",
        "out/build.json": '{"hyperred_format": 2}',
        "out/dataset/README.md": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    dropped = Counter()
    read = {document.id: own.prose_of(document, Counter()).text for document in read_documents([tmp_path], dropped)}
    assert read == {"hr/ada.TXT": "Ada.", "7": "Tom."}
    assert dropped == {f"file without documents: {ending}": 1 for ending in (".csv", ".png", ".xlsx")}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (json.dumps({"id": "a", "text": "B."}), "line 2 repeats the id 'a'"),
        (json.dumps({"id": None, "text": "B."}), "line 2 has no id"),
        (json.dumps({"id": "b", "body": "B."}), "line 2 has no column 'text'"),
        ('{"id": "b", ', "line 2: .* one whole object a line"),
        ('{"id": "b", "text": "Zoë"}', "not text in UTF-8"),
    ],
)
def test_a_bad_line_is_named(tmp_path, second, message):
    (path := tmp_path / "documents.jsonl").write_text('{"id": "a", "text": "A."}\n' + second, encoding="latin-1")
    with pytest.raises(BuildError, match=message):
        list(read_documents([path], Counter()))


def test_an_added_document_leaves_most_batches_as_they_were():
    documents = [RawDocument(str(number), b"x" * 5_000) for number in range(20_000)]
    before = set(map(tuple, own.batched(documents)))
    after = set(map(tuple, own.batched([*documents[:100], RawDocument("new", b"x" * 5_000), *documents[100:]])))
    assert len(before) > 20 and 1 <= len(after - before) <= 2
