from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts
from hyperred_build.engine.run import Run
from hyperred_build.english.equivalents import equivalent_properties
from hyperred_build.own.graph.cells import Notation
from hyperred_build.own.graph.files import graph_files
from hyperred_build.own.graph.notices import ERROR, MINORITY, MISFIT, UNLISTED
from hyperred_build.own.graph.register import Register
from hyperred_build.own.graph.stage import ReadGraph
from hyperred_build.own.graph.tables import GraphTables
from hyperred_build.records.rows import Edge, Equivalent, Item, LiteralEdge, Property, Statement
from hyperred_build.settings import Settings

HEADER = "head,relation,tail,qualifier,value\n"
JOB = "Ada Vey,works for,Acme,from,2004-05-06\n"


@pytest.fixture
def read(tmp_path):
    def rows(graph, entities="id,name\n", of=Item | Property | Edge | LiteralEdge | Statement | Equivalent):
        path, listed = tmp_path / "graph.csv", tmp_path / "entities.csv"
        path.write_bytes(graph.encode() if isinstance(graph, str) else b"")
        listed.write_text(entities)
        files = graph_files([path if isinstance(graph, str) else graph])
        tables = GraphTables(files, Register([listed]), Notation(), Counts())
        found = [row for row in tables.rows() if isinstance(row, of)]
        rows.dropped, rows.notices = tables.counts.dropped, tables.notices.rows(tables.register)
        return found

    return rows


def values(statements):
    return [(row.value_kind, row.value) for row in statements]


def column(qualifier, *cells, separator=","):
    rows = [HEADER.strip().split(","), *(["Acme", "runs", "Orby Hall", qualifier, cell] for cell in cells)]
    return "".join(separator.join(row) + "\n" for row in rows)


def test_a_file_as_a_spreadsheet_or_pandas_saves_it_gives_the_same_rows(read, tmp_path):
    saved = "\ufeffsep=;\r\nOur staff;;\r\n\r\n Value ;HEAD;Relation;Tail;Qualifier;Notes\r\n;;;;;\r\n"
    saved += '6 May 2004;"Ada\xa0Vey ";works for;Acme;from;checked\r\n'
    cells = ["Ada Vey", "works for", "Acme", "from", date(2004, 5, 6)]
    pq.write_table(pa.table([[cell] for cell in cells], HEADER.strip().split(",")), typed := tmp_path / "graph.parquet")
    assert read(saved) == read(typed) == read(HEADER + JOB)


def test_rows_become_statements_edges_and_life_dates(read):
    graph = HEADER + JOB + "p1,works for,acme,until,present\nVey,lives in,Orby,,\np1,born,1975,,\n"
    entities = "id,name,aliases\np1,Ada Vey,Vey|Ada Orr\n"
    assert [(row.head_id, row.tail_id, row.value) for row in read(graph, entities, Statement)] == [
        ("p1", "Acme", "2004-05-06")
    ]
    assert read(graph, entities, Edge) == [Edge("p1", "works for", "Acme"), Edge("p1", "lives in", "Orby")]
    assert Item("p1", None, "Ada Vey", ["Vey", "Ada Orr"], "1975", None) in read(graph, entities, Item)


def test_a_property_shows_whether_its_cell_is_a_year_an_amount_or_an_id(read):
    cells = [("opened", 1967), ("seats", 1967), ("seats", 40), ("start date", 2004), ("with", 2004)]
    graph = HEADER + "".join(f"Acme,runs,Orby Hall,{qualifier},{value}\n" for qualifier, value in cells)
    assert values(read(graph, "id,name\n2004,Tom Orr\n", Statement)) == [
        ("time", "1967"),
        ("quantity", "1967"),
        ("quantity", "40"),
        ("time", "2004"),
        ("item", "2004"),
    ]


@pytest.mark.parametrize("null", ["NaT", "\\N", "<NA>", "0000-00-00 00:00:00", "9999-12-31"])
def test_a_programs_null_is_nothing(read, null):
    graph = column("opened", "1967", null, null) + f"Acme,runs,Nat,{null},{null}\n"
    assert values(read(graph, of=Statement)) == [("time", "1967")]
    assert read.dropped == {"qualifier: unknown or no value": 2}
    assert Edge("Acme", "runs", "Nat") in read(graph)


@pytest.mark.parametrize("error", ["#VALUE!", "#DIV/0!", "#NAME?", "########", "Err:502"])
def test_a_spreadsheets_error_is_left_out_and_named(read, error):
    rows = read(column("opened", "1967", error, error) + f"{error},runs,Orby Hall,opened,1970\n")
    assert values(row for row in rows if isinstance(row, Statement)) == [("time", "1967")]
    assert {row.item_id for row in rows if isinstance(row, Item)} == {"Acme", "Orby Hall"}
    assert read.dropped == {"qualifier: spreadsheet's error": 2, "statement: spreadsheet's error": 1}
    assert read.notices[0] == (ERROR, error, "opened", 2, "graph.csv, row 3", None)


@pytest.mark.parametrize(
    ("qualifier", "cells", "kinds", "named"),
    [
        ("opened", ["1967", "soon", "never"], ["time", "item", "item"], [(MINORITY, "1967")]),
        ("employees", ["1240", "1515", "secret"], ["quantity", "quantity", "item"], [(MINORITY, "secret")]),
        ("paid", ["$5m", "$7m", "Orby Mills"], ["quantity", "quantity", "item"], [(MINORITY, "Orby Mills")]),
        ("from", ["2004", "2005", "Orby Mills"], ["time", "time", "item"], [(MINORITY, "Orby Mills")]),
        ("to", ["2004", "2005", "$5m"], ["time", "time", "quantity"], [(MINORITY, "$5m")]),
        ("season", ["2004", "2005", "2005-06"], ["time", "time", "item"], [(MINORITY, "2005-06")]),
        ("start date", ["2004", "2005", "ask HR"], ["time", "time"], [(MISFIT, "ask HR")]),
    ],
)
def test_a_cell_that_does_not_fit_is_named_and_changes_no_other(read, qualifier, cells, kinds, named):
    assert [row.value_kind for row in read(column(qualifier, *cells), of=Statement)] == kinds
    assert [notice[:2] for notice in read.notices] == named
    assert read.dropped.total() == len(cells) - len(kinds)


def test_a_declared_type_holds_for_every_cell(read):
    declared = "id,name,type\nwrote,wrote,entity\nseats,seats,number\n"
    assert values(read(column("wrote", "1984"), declared, Statement)) == [("item", "1984")]
    assert values(read(column("seats", "1984", "many", "2020-04-03"), declared, Statement)) == [("quantity", "1984")]
    assert read.dropped == {"qualifier: not a number": 2}


def test_a_listed_entity_fits_any_column(read):
    graph = column("start date", "2004", "2005", "Expo 67")
    assert values(read(graph, "id,name\ne,Expo 67\n", Statement))[-1] == ("item", "e")


@pytest.mark.parametrize(
    ("qualifier", "other", "kind"),
    [
        ("during", "2019-20", "item"),
        ("during", "1999-00", "item"),
        ("season", "2003-04", "item"),
        ("during", "2019-05", "time"),
        ("during", "2003-04", "time"),
    ],
)
def test_the_column_tells_a_season_from_a_month(read, qualifier, other, kind):
    assert values(read(column(qualifier, "2011-12", other), of=Statement)) == [(kind, "2011-12"), (kind, other)]


@pytest.mark.parametrize(
    ("separator", "other", "amount"),
    [
        ("\t", "1.240,50", "1240"),
        ("|", "€3,5", "1240"),
        (";", "0,5", "1240"),
        (";", "0.5", "1.24"),
        ("\t", "7", "1.24"),
    ],
)
def test_the_column_shows_its_decimal_mark(read, separator, other, amount):
    assert read(column("price", "1.240", other, separator=separator), of=Statement)[0].value == amount


def test_a_name_that_the_entities_lack_is_counted_with_the_nearest(read):
    graph = HEADER + "Ada Vey,works for,Orby,,\n" * 3 + "oslvang,works for,Clader Freight,,\nAda Vey,knows,oslvang,,\n"
    others = "".join(f"{letter}{number},{letter} {number}\n" for letter in "acdpz" for number in range(50))
    read(graph, f"id,name\nsolvang,Ingrid Solvang\nc,Calder Freight\np,Ada Vey\n{others}")
    assert read.notices == [
        (UNLISTED, "oslvang", "", 2, "graph.csv, row 5", "solvang"),
        (UNLISTED, "Clader Freight", "", 1, "graph.csv, row 5", "Calder Freight"),
        (UNLISTED, "Orby", "", 3, "graph.csv, row 2", None),
    ]
    read(graph, "id,name,type\nknows,knows,relation\n")
    assert not read.notices


def test_every_build_names_the_cells_even_if_it_reuses_the_graph(tmp_path, capsys):
    (graph := tmp_path / "graph.csv").write_text(column("opened", "1967", *("#" * width for width in range(2, 9))))
    stage = ReadGraph(Settings(graph=[graph], out=tmp_path))
    for _ in range(2):
        Run(BuildFolder(tmp_path)).run([stage])
        said = capsys.readouterr().err
        assert "'##' under 'opened' (graph.csv, row 3)" in said and "and 2 more" in said


def test_from_is_a_start_only_where_it_has_dates(read):
    assert Equivalent("from", "P580") in read(HEADER + JOB)
    assert Equivalent("from", "P580") not in read(HEADER + "Ada Vey,joined,Acme,from,Orby Mills\n")


def test_a_qualifier_is_not_taken_for_an_entitys_alias(read):
    (statement,) = read(HEADER + "Ada Vey,visited,in,in,2004\n", "id,name,aliases\nc1,India,IN\n", Statement)
    assert (statement.tail_id, statement.qualifier_id) == ("c1", "in")


def test_ids_like_wikidatas_count_only_if_their_names_agree():
    assert equivalent_properties({"P108": ["employer"], "P580": ["took up"], "WORKS_AT": []}) == {
        "P108": "P108",
        "P580": "P580",
        "WORKS_AT": "P108",
    }
    assert equivalent_properties({"P26": ["supplier"], "P27": ["endDate"]}) == {"P27": "P582"}


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (
            HEADER + JOB + "\nTom,works for,Acme,from,03/04/2020\n",
            "graph.csv, row 4: the date '03/04/2020' is ambiguous",
        ),
        (HEADER + JOB + "Tom,works for,Acme,from,43924\n", "row 3: '43924' is not a date"),
        (HEADER + "Tom,works for,Acme, Inc.,from,2020\n", "row 2 has 6 cells"),
        (HEADER + JOB + 'Tom,works for,"Acme,from,2020\n' + JOB, "row 3 has a quote"),
        (HEADER + "Tom,works for,,from,2020\n", "row 2: it has no tail"),
        (HEADER + "Tom,works for,Acme,,2020\n", "row 2: it has the value '2020', but no qualifier"),
        (HEADER + "Orr,works for,Acme,from,2020\n", "row 2: 'Orr' is the name of both 1 and 2"),
        (HEADER + "Acme,sold,1,,\nAcme,sold,70,,\n", "Some numbers under 'sold' are ids"),
        (f"statement,{HEADER}s,{JOB}s,Tom,works for,Acme,to,2020\n", "row 3: an earlier row gives the statement 's'"),
        (column("during", "2011-12", "2019-20", "2019-05"), "row 2: '2011-12' may be a month or a season"),
        (column("price", "1.240", "0,5", "0.5", separator="|"), "row 2: the number '1.240' is ambiguous"),
        (column("price", "0,5", separator="|") + "A|has|1.240||\n", "row 3: the number '1.240' is ambiguous"),
        (HEADER + "\\N,works for,Acme,from,2020\n", "row 2: it has no head"),
        (f"statment,{HEADER}", "unknown column 'statment'. Is it 'statement'?"),
        ("subject,predicate,object\n", "no column 'head': it names 'subject', 'predicate', 'object'"),
    ],
)
def test_a_bad_row_or_column_is_named(read, graph, message):
    with pytest.raises(BuildError) as raised:
        read(graph, "id,name\n1,Orr\n2,Orr\n")
    assert message in str(raised.value)
