import csv

from hypothesis import given, settings
from hypothesis import strategies as st

from workstation.evaluation.measures.intervals import Rate, Share
from workstation.evaluation.reporting.charts import Chart, Scale, Series
from workstation.evaluation.reporting.file_names import LISTED_NAME, TABLES, Stems
from workstation.evaluation.reporting.layout.records import table_of
from workstation.evaluation.reporting.sections import Cell, Table
from workstation.evaluation.reporting.spreadsheets import chart_csv, table_csv


def rows(content):
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))


def test_a_formula_is_defused_and_a_negative_number_is_not():
    table = Table("", "", ("=name", "Score"), [(Cell("-1+1"), Cell("-0.5")), (Cell("a;b,c"), Cell("2"))])
    assert rows(table_csv(table)) == [["'=name", "Score"], ["'-1+1", "-0.5"], ["a;b,c", "2"]]


def test_a_detail_has_its_own_column():
    table = Table("", "", ("Method",), [(Cell("pca", "fitted"),), (Cell("elastic"),)])
    assert rows(table_csv(table)) == [["Method", "Method: note"], ["pca", "fitted"], ["elastic", ""]]


def test_points_keep_their_true_values_beyond_the_scale():
    rates = Scale("Rate, %", 0.01, 0.5, [], "probit", is_percent=True)
    chart = Chart("", "", Scale("Score", -2, 2, []), rates, [Series("@x", [(-1.5, 0), (1, 0.07)])])
    assert rows(chart_csv(chart)) == [
        ["Series", "Score", "Rate, %"],
        ["'@x", "-1.5", "0.0"],
        ["'@x", "1.0", "7.0"],
    ]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.text(max_size=300) | st.sampled_from(["a", "A", "a 2", "../a"]), max_size=6))
def test_any_titles_get_safe_and_distinct_names(titles):
    stems = Stems(TABLES)
    names = [f"{stems.take(it)}.csv" for it in titles]
    assert all(LISTED_NAME.fullmatch(it) and len(it.encode()) < 100 for it in names)
    assert len({it.casefold() for it in names}) == len(titles)


def test_figures_are_plain_numbers_and_too_few_is_no_number():
    figures = [(Share(1, 3, Rate(1 / 3, 0, 0.5)), 12_000), (Rate(None), 0)]
    assert rows(table_csv(table_of("", "", ("Found", "Pairs"), figures))) == [
        [
            "Found, %",
            "Found: low, %",
            "Found: high, %",
            "Found: count",
            "Found: total",
            "Found: note",
            "Pairs",
        ],
        ["33.333333", "0", "50.0", "1", "3", "", "12000"],
        ["", "", "", "", "", "too few to measure", "0"],
    ]
