"""Tables that a .toml file describes, workbooks, and where each row came from."""

import re
from datetime import datetime

import openpyxl
import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts
from hyperred_build.engine.run import Run
from hyperred_build.own.graph.cells import Notation
from hyperred_build.own.graph.files import graph_files
from hyperred_build.own.graph.register import Register
from hyperred_build.own.graph.stage import ReadGraph
from hyperred_build.own.graph.tables import GraphTables
from hyperred_build.own.records import Columns, read_records
from hyperred_build.records.rows import GraphRow, Statement
from hyperred_build.settings import Settings

JOBS = (
    "Person,Company,role,start\nAda,Acme,clerk,2004\n\nAda,Acme,chair,2012\nTom,Acme,,\nEva,,clerk,n/a\nBo,Acme,,n/a\n"
)
TABLE = '[[table]]\nfile = "jobs.csv"\nhead = "person"\nrelation = "employer"\ntail = "company"\n'


@pytest.fixture
def read(tmp_path):
    def rows(description=TABLE, jobs=JOBS, of=Statement):
        (tmp_path / "jobs.csv").write_text(jobs)
        (tmp_path / "tables.toml").write_text(description, encoding="utf-8-sig")
        graph = GraphTables(graph_files([tmp_path / "tables.toml"]), Register([]), Notation(), Counts())
        return [row for row in graph.rows() if isinstance(row, of)]

    return rows


def grouped(statements):
    groups = {}
    for row in statements:
        groups.setdefault(row.statement_id, [row.relation_id]).append(f"{row.qualifier_id} {row.value}")
    return groups


def test_each_row_is_a_statement_whose_id_outlasts_its_place(read):
    statements = grouped(read())
    assert list(statements.values()) == [
        ["employer", "role clerk", "start 2004"],
        ["employer", "role chair", "start 2012"],
    ]
    assert grouped(read(jobs=JOBS.replace("\n", "\nZoë,Acme,,\n", 1))) == statements


def test_every_row_keeps_its_file_and_number(read):
    assert [(row.file, row.row, row.head, row.qualifier, row.dropped) for row in read(of=GraphRow)] == [
        ("jobs.csv", 2, "Ada", "role", None),
        ("jobs.csv", 2, "Ada", "start", None),
        ("jobs.csv", 4, "Ada", "role", None),
        ("jobs.csv", 4, "Ada", "start", None),
        ("jobs.csv", 5, "Tom", None, None),
        ("jobs.csv", 6, "Eva", "role", "statement: no tail"),
        ("jobs.csv", 6, "Eva", "start", "statement: no tail"),
        ("jobs.csv", 7, "Bo", "start", "qualifier: unknown or no value"),
    ]


def test_columns_can_give_the_relation_the_statement_and_only_some_qualifiers(read):
    jobs = "id,person,kind,company,start,notes\n1,Ada,owns,Acme,2004,x\n1,Ada,owns,Acme,2009,y\n"
    description = TABLE.replace("employer", "Kind") + 'statement = "id"\nqualifiers = ["start"]\n'
    assert grouped(read(description, jobs)) == {"1": ["owns", "start 2004", "start 2009"]}
    assert len(grouped(read(description + description.replace('"company"', '"notes"'), jobs[:-24]))) == 2


def test_a_relation_that_is_named_like_its_tail_is_a_label(read):
    assert read(TABLE.replace("company", "employer"), JOBS.replace("Company", "employer"))[0].relation_id == "employer"


@pytest.mark.parametrize(
    ("description", "message"),
    [
        (TABLE.replace('"person"', '"persn"'), "Is it 'persn'"),
        (TABLE.replace('"person"', '"name"'), "no column 'name': it names 'Person', 'Company'"),
        (TABLE + 'qualifier = ["role"]', "unknown field `qualifier`"),
        (TABLE + 'sheet = "Jobs"', "has no sheets"),
        (TABLE.replace("jobs", "absent"), "absent.csv: No such file"),
        (TABLE.replace('"company"', '"Person"'), "both its head and its tail"),
        ("[table]\nfile = jobs.csv", "line 2"),
        ("", "missing required field `table`"),
    ],
)
def test_a_faulty_description_is_explained(read, description, message):
    with pytest.raises(BuildError, match=message):
        read(description)


def test_a_table_without_a_head_is_shown_a_description_that_works(read, tmp_path):
    jobs = "Our staff\nID;Person;Company;start\n7;Ada;Acme;2004\n"
    (tmp_path / "jobs.csv").write_text(jobs)
    with pytest.raises(BuildError, match="no column 'head'") as raised:
        list(graph_files([tmp_path / "jobs.csv"])[0].rows())
    assert grouped(read(re.search(r"(?s)\[\[table.*", str(raised.value))[0], jobs)) == {"7": ["jobs", "start 2004"]}


def test_a_build_says_which_properties_it_takes_for_wikidatas_and_notices_a_changed_table(read, tmp_path, capsys):
    read()
    stage = ReadGraph(Settings(graph=[tmp_path / "tables.toml"], out=tmp_path))
    Run(BuildFolder(tmp_path)).run([stage])
    assert "'role' as 'subject has role' (P2868)" in capsys.readouterr().err
    read(jobs=JOBS.replace("role", "grade"))
    Run(BuildFolder(tmp_path)).run([stage])
    assert "subject has role" not in capsys.readouterr().err


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on these sheets"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_a_workbook_gives_its_cells_as_they_are_shown(tmp_path):
    cells = {
        "2020-04-03": (datetime(2020, 4, 3, 10, 30), "dd/mm/yy"),
        "April 2020": (datetime(2020, 4, 1), "[$-en-US]mmm\\-yy"),
        "2020": (datetime(2020, 1, 1), "yyyy"),
        "51%": (0.51, "0%"),
        "0.3": (0.1 + 0.2, "General"),
        "5000000": (5e6, "#,##0"),
        "007": (7, "000"),
        "#REF!": ("#REF!", "General"),
    }
    rows = [["Our staff"], [], [None, "Person", "Value"], *([None, "Ada", value] for value, _ in cells.values())]
    book = workbook(path := tmp_path / "a.xlsx", Jobs=rows)
    for number, (_, code) in enumerate(cells.values(), start=4):
        book["Jobs"].cell(number, 3).number_format = code
    book["Jobs"].merge_cells("B4:B11")
    book.save(path)
    records = list(read_records(path, Columns("It", ("person", "value"))))
    assert [record.cells for record in records] == [{"person": "Ada", "value": shown} for shown in cells]
    assert records[0].place == f"{path}, sheet 'Jobs', row 4"


def test_a_sheet_is_never_guessed_among_several_that_fit(read, tmp_path):
    header = ["person", "company", "start"]
    workbook(tmp_path / "jobs.xlsx", Old=[header, ["Ada", "Acme", 2004]], New=[header, ["Tom", "Acme", 2020]])
    description = TABLE.replace(".csv", ".xlsx")
    assert [(row.sheet, row.head) for row in read(description + 'sheet = "new"', of=GraphRow)] == [("New", "Tom")]
    with pytest.raises(BuildError, match="several sheets: 'Old', 'New'"):
        read(description)
    with pytest.raises(BuildError, match="no sheet 'All'"):
        read(description + 'sheet = "All"')
