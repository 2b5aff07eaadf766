"""Charts, and the tables that go with an answer."""

import zipfile
from io import BytesIO

import openpyxl
import pytest

from tests.support.stand_in import call
from ui.run_view import handing_on
from ui.run_view.drawing import Drawing

SALES = "month,town,sold\n2026-01,Delft,2\n2026-01,=Ghent,3\n2026-02,Delft,5\n2026-02,Delft,1\n"


@pytest.fixture
def draw(run, bench):
    bench.upload("sales.csv", SALES)
    tools = [{"use": "run_sql", "collections": ["Mine"]}, "chart"]
    return lambda sql, answer="Done.", **more: run(call("chart", sql=sql, **more), answer, tools=tools)


def test_a_chart_has_the_querys_own_rows_and_goes_with_the_answer(draw):
    finished = draw("SELECT month, town, SUM(sold) FROM sales GROUP BY 1, 2", title="Sold", shape="line")

    drawing = Drawing(finished.events)
    ending = drawing.patches[-1]["state"]["ending"]
    series = [{"name": "=Ghent", "values": [3, None]}, {"name": "Delft", "values": [2, 6]}]
    assert ending["charts"] == [{"shape": "line", "title": "Sold", "labels": ["2026-01", "2026-02"], "series": series}]
    content = BytesIO(handing_on.workbook(*drawing.extras.table(ending["tables"][0]["place"], only_offered=True)))
    sheet = openpyxl.load_workbook(content).active
    assert list(sheet.values) == [("month", "=Ghent", "Delft"), ("2026-01", 3, 2), ("2026-02", None, 6)]
    assert sheet["B1"].data_type == "s" and "xl/charts/chart1.xml" in zipfile.ZipFile(content).namelist()


@pytest.mark.parametrize(
    ("sql", "shape", "said"),
    [
        ("SELECT 'Delft', 900 UNION SELECT 'Ghent', 5", "bars", "must come from the tables"),
        ("SELECT town, sold FROM sales", "bars", "GROUP BY"),
        ("SELECT town, month FROM sales", "bars", "columns of numbers"),
        ("SELECT town, -SUM(sold) FROM sales GROUP BY 1", "pie", "below 0"),
        ("SELECT a.rowid * 9 + b.rowid, a.sold FROM sales a, sales b", "pie", "8 rows at most"),
        ("SELECT town, sold FROM sales WHERE sold > 99", "bars", "nothing to draw"),
    ],
)
def test_what_would_mislead_is_not_drawn(draw, sql, shape, said):
    [seen] = draw(sql, shape=shape).of("observation")

    assert not seen.ok and said in seen.text and seen.chart is None


def test_an_answers_own_table_downloads_with_numbers_as_numbers_and_all_else_as_text(run):
    answer = "| Item | Price |\n|---|---|\n| **Tea** | 1,234.50 |\n| =1+1 | 007 |"

    extras = Drawing(run(answer).events).extras

    sheet = openpyxl.load_workbook(BytesIO(handing_on.workbook(*extras.table("answer-1")))).active
    assert list(sheet.values) == [("Item", "Price"), ("Tea", 1234.5), ("=1+1", "007")] and sheet["A3"].data_type == "s"


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.csv"])
def test_a_written_files_preview_holds_none_of_its_markup(tmp_path, name):
    (path := tmp_path / "file").write_text("<script>x</script>,![a](http://127.0.0.1/leak)")

    html = handing_on.preview(path, name)["html"]

    assert "&lt;script&gt;" in html and "<script" not in html and "<img" not in html
