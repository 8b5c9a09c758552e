"""One text gives the same facts whichever kind of file holds it."""

import html
import textwrap
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cubere.reading import read_document
from cubere.text import sentence_spans
from hyperred_build.engine.errors import BuildError
from hyperred_build.own.documents import stage
from hyperred_build.own.documents.files import RawDocument
from tests.publishing.reading import card
from tests.world import build

COMPANY = Path(__file__).parents[2] / "examples/company"
SAVED = Path(__file__).with_name("saved")
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def as_text(path, paragraphs):
    path.write_text("\n\n".join(textwrap.fill(paragraph, 60) for paragraph in ["Background", *paragraphs]))


def as_markdown(path, paragraphs):
    path.write_text("\n\n".join(["## Background", *paragraphs]).replace("Mills", "**Mills**"))


def as_html(path, paragraphs):
    body = "".join(f"<p>{html.escape(paragraph)}<sup>1</sup>" for paragraph in paragraphs)
    path.write_text(f"<nav>Owen Teague joined Calder Freight in 2001.</nav><h2>Background</h2>{body}")


def as_docx(path, paragraphs):
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr><w:r><w:t>Background</w:t></w:r></w:p>'
    body = "".join(f"<w:p><w:r><w:t>{html.escape(paragraph)}</w:t></w:r></w:p>" for paragraph in paragraphs)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD}><w:body>{heading}{body}</w:body></w:document>")
        archive.writestr("docProps/core.xml", '<p xmlns:dc="urn:dc"><dc:subject></dc:subject></p>')


def as_pdf(path, paragraphs, subject=""):
    """Write three lines to a page, so that a running header and a page's number fall within sentences."""
    lines = [(16, "Report"), (10, ""), (13, "Background")] if paragraphs else []
    for paragraph in paragraphs:
        lines += [*((10, line) for line in textwrap.wrap(paragraph, 50)), (10, "")]
    pages = [lines[start : start + 3] for start in range(0, len(lines), 3)] or [[]]
    objects = []
    for number, page in enumerate(pages, start=1):
        placed = [(size, 650 - 12 * row, line) for row, (size, line) in enumerate(page)]
        placed += [(10, 740, "Confidential"), (10, 50, f"Page {number}")] if page else []
        drawn = " ".join(f"BT /F {size} Tf 72 {y} Td <{line.encode('cp1252').hex()}> Tj ET" for size, y, line in placed)
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {2 * number + 3} 0 R >>")
        objects.append(f"<< /Length {len(drawn)} >> stream\n{drawn}\nendstream")
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >> >> >>"
    kids = " ".join(f"{2 * number + 4} 0 R" for number in range(len(pages)))
    tree = f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] /Resources {font} >>"
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", tree, f"<< /Subject ({subject}) >>", *objects]
    numbered = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, start=1))
    path.write_text(f"%PDF-1.4\n{numbered}trailer\n<< /Root 1 0 R /Info 3 0 R >>\n%%EOF")


WRITERS = {".txt": as_text, ".md": as_markdown, ".html": as_html, ".docx": as_docx, ".pdf": as_pdf}


def test_ten_documents_give_the_same_facts_in_every_kind_of_file(tmp_path, capsys):
    (folder := tmp_path / "documents").mkdir()
    for path in [COMPANY / "documents/annual-report-2019.md", *sorted((COMPANY / "documents").iterdir())[-9:]]:
        paragraphs = read_document(path.read_bytes(), path.suffix).text.splitlines()
        for ending, write in WRITERS.items():
            write(folder / f"{path.stem}{ending}", paragraphs)
    as_pdf(folder / "scan.pdf", [])
    graph = [COMPANY / "graph.csv", COMPANY / "tables.toml"]
    built = build(documents=folder, graph=graph, entities=COMPANY / "entities.csv", out=tmp_path / "out", min_count=1)
    facts = defaultdict(set)
    columns = "document_id, sentence, head_id, relation, tail_id, qualifier, value"
    for document, *fact in built.rows(f"SELECT {columns} FROM aligned_facts"):
        facts[Path(document).suffix].add((Path(document).stem, *fact))
    assert len({stem for stem, *_ in facts[".txt"]}) == 10
    assert facts == dict.fromkeys(WRITERS, facts[".txt"])
    with_sections = built.column("SELECT DISTINCT document_id FROM sentences WHERE section = 'Background'")
    assert Counter(Path(name).suffix for name in with_sections) == {".md": 10, ".html": 10, ".docx": 10, ".pdf": 10}
    assert "1 as 'PDF without text, such as a scan that needs OCR': scan.pdf." in capsys.readouterr().err


@pytest.mark.parametrize("name", ["libreoffice.docx", "libreoffice.pdf", "chromium.pdf"])
def test_a_file_as_a_program_saved_it_has_whole_sentences(name):
    """Each repeats a few justified paragraphs under a running header, with footnotes or in two columns."""
    prose = read_document((SAVED / name).read_bytes(), Path(name).suffix)
    sentences = {prose.text[start:stop] for start, stop in sentence_spans(prose.text)}
    items = {"Owen Teague left in 2023", "Hana Brandt won the medal in 2021"}
    cells = {"Name", "Year", "Tom Orr", "1999", "Ada Vey", "2004"}
    assert sentences == {
        "Ingrid Solvang has been the chief executive of Harrowgate Mills since 2016.",
        "She worked for Calder Freight from 2004 to 2011, where she was the well-known treasurer of an international "
        "transportation subsidiary.",
        "Solvang received the Weavers' Medal on 21st May 2019.",
        "Harrowgate Mills Ltd acquired Tern Dyeworks in 2018.",
        "The company had 1,240 employees in 2019, and its offices in Orby covered 5 km².",
        "Management believes that the financial performance of the Northern Waterways Agency demonstrates "
        "considerable improvement.",
        "Dele Okonta joined Harrowgate Mills in 2021.",
        *(items | cells if name == "chromium.pdf" else {"See the minutes of the board."}),
    }
    assert [heading for _, heading in prose.sections][:5] == [f"Part {number} people" for number in range(5)]


def test_a_files_properties_give_its_subject(tmp_path):
    as_pdf(tmp_path / "a.pdf", ["We grew."], subject="Acme")
    assert read_document((tmp_path / "a.pdf").read_bytes(), ".pdf").fields["subject"] == "Acme"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD}><w:body/></w:document>")
        archive.writestr("docProps/core.xml", '<p xmlns:dc="urn:dc"><dc:subject>Acme</dc:subject></p>')
    assert read_document((tmp_path / "a.docx").read_bytes(), ".docx").fields["subject"] == "Acme"


@pytest.mark.parametrize(
    ("size", "reason"), [(1_000_001, "1,000,000 characters"), (4_000_001, ".txt of more than 4 MB")]
)
def test_a_document_past_a_limit_has_a_reason(size, reason):
    with pytest.raises(stage.Unreadable, match=reason):
        stage.prose_of(RawDocument("a", b"x" * size), Counter())


ARTICLE = """Ada Vey (; born 1975) is an engineer. She worked for Acme from 2004.

Career \nShe worked for Orby Mills from 2012.

Posts \n She worked for Tern from 1999.

References

External links \nShe worked for Tern from 1999.

1975 births
Living people"""


@pytest.mark.slow
def test_hugging_faces_copy_of_wikipedia_is_read_as_wikipedia(tmp_path):
    texts = {"Ada Vey": ARTICLE, "Vey": "Vey may refer to:\n\n Ada Vey"}
    rows = [
        {"id": str(number), "url": f"https://en.wikipedia.org/wiki/{title}", "title": title, "text": text}
        for number, (title, text) in enumerate(texts.items())
    ]
    pq.write_table(pa.Table.from_pylist(rows), copy := tmp_path / "train-00000-of-00041.parquet")
    jobs = "".join(f"Ada Vey,employer,{job}\n" for job in ("Acme,from,2004", "Orby Mills,from,2012", "Tern,from,1999"))
    (graph := tmp_path / "graph.csv").write_text(f"head,relation,tail,qualifier,value\n{jobs}")
    given = {"wikipedia": copy, "graph": graph, "out": tmp_path / "out", "min_count": 1, "licence": "mit"}

    built = build(**given)
    introduction = "Ada Vey (born 1975) is an engineer. She worked for Acme from 2004."
    assert built.rows("SELECT item_id, text FROM articles") == [("Ada Vey", introduction)]
    assert "cc-by-sa-4.0" in card(built) and "work of its contributors" in card(built)

    built = build(**given, sections="all")
    sections = built.rows("SELECT tail_id, section FROM aligned_facts ORDER BY ALL")
    assert sections == [("Acme", None), ("Orby Mills", "Career")]

    (notes := tmp_path / "notes.txt").write_text("Ada Vey worked for Tern from 1999.")
    built = build(**given | {"wikipedia": None, "documents": [copy, notes]})
    assert all(words in card(built) for words in ("cc-by-sa-4.0", "its contributors", "Licence of the documents"))

    pq.write_table(pa.Table.from_pylist([rows[0] | {"url": "https://acme.test/"}]), copy)
    with pytest.raises(BuildError, match="--sections applies only with Wikipedia"):
        build(**given, sections="all")
