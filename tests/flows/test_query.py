import json

import pytest

from hyperred import Error
from hyperred.cli.commands import query as run_query


@pytest.fixture
def query(sample_build, capsys):
    def run(sql):
        run_query(sample_build.out, sql, [], "json")
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_json_keeps_every_column_of_one_name(query):
    assert query("SELECT 1 AS a, 2 AS a, 3 AS a_1, 4 AS a") == [{"a": 1, "a_2": 2, "a_1": 3, "a_3": 4}]


def test_json_is_valid_whatever_the_values(query):
    (row,) = query(
        "SELECT 'nan'::DOUBLE AS a, [1.5, '-inf'::FLOAT] AS b, {'c': ['inf'::DOUBLE]::DOUBLE[1]} AS c, "
        "MAP {DATE '2020-01-01': 'nan'::DOUBLE} AS d, 'NaN' AS e"
    )
    assert row == {"a": None, "b": [1.5, None], "c": {"c": [None]}, "d": {"2020-01-01": None}, "e": "NaN"}


@pytest.mark.parametrize("sql", ["-- a comment", "/* a comment */", "; ;"])
def test_a_query_without_a_statement_is_explained(query, sql):
    with pytest.raises(Error, match="no SQL statement"):
        query(sql)


@pytest.mark.parametrize("sql", ["SET threads = 1", "BEGIN TRANSACTION", "CREATE TEMP TABLE t (a INT); -- done"])
def test_a_statement_without_a_result_gives_no_rows(query, sql):
    assert query(sql) == []
