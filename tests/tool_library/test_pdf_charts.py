"""A chart in a PDF is never read as figures, and a table is never taken for a chart."""

import pytest
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.charts.piecharts import Pie
from reportlab.graphics.shapes import Drawing
from reportlab.platypus import Table

from tests.support.documents import drawn, flowed, lines_of, read

BEFORE, AFTER = "The harbour had 412 visitors in all.", "Each of them paid 85 euros."


def between_prose(chart, width=300):
    chart.x, chart.y, chart.width, chart.height = 60, 30, width, 160
    return flowed(BEFORE, Drawing(420, 220, chart), AFTER)


def by_month(kind):
    chart = kind()
    chart.data, chart.categoryAxis.categoryNames = [[130, 215, 67]], ["May", "June", "July"]
    chart.valueAxis.valueMin, chart.valueAxis.valueMax, chart.valueAxis.valueStep = 0, 250, 50
    return chart


@pytest.mark.parametrize("kind", [VerticalBarChart, HorizontalBarChart, HorizontalLineChart])
@pytest.mark.parametrize("has_grid", [False, True])
def test_an_axis_is_left_out_and_the_chart_is_said_to_be_unread(bench, kind, has_grid):
    chart = by_month(kind)
    chart.valueAxis.visibleGrid = has_grid

    before, told, after = read(bench, "a.pdf", between_prose(chart)).splitlines()

    assert (before, after, any(map(str.isdigit, told))) == (BEFORE, AFTER, False)
    assert bench.call("search_docs", query="June").text.startswith("[A chart, not read]")
    assert "charts on page 1 were not read" in bench.collection.files[0].notes[0]


@pytest.mark.parametrize("has_axis", [False, True])
def test_a_figure_that_is_printed_on_a_bar_stays_with_its_name(bench, has_axis):
    chart = by_month(VerticalBarChart)
    chart.barLabelFormat, chart.barLabels.nudge, chart.valueAxis.visible = "%d", 8, has_axis

    assert "Labels: May: 130; June: 215; July: 67\n" in read(bench, "a.pdf", between_prose(chart))


def test_the_labels_of_a_pie_are_in_doubt(bench):
    pie = Pie()
    pie.data, pie.labels = [50, 30, 20], ["50%", "30%", "20%"]

    _, told, _ = read(bench, "a.pdf", between_prose(pie, width=160)).splitlines()

    assert all(words in told for words in ("[A chart, not read] [In doubt:", *pie.labels))


@pytest.mark.parametrize("corners", [0, 8])
def test_a_shaded_table_whose_figures_go_in_even_steps_is_no_chart(bench, corners):
    rows = [["Metres", "10", "20", "30"], ["300", "7", "9", "14"], ["200", "5", "8", "11"], ["100", "2", "6", "7"]]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("BACKGROUND", (1, 1), (1, 3), "pink")]
    style += [("BACKGROUND", (2, 1), (3, 2), "yellow"), ("ROUNDEDCORNERS", [corners] * 4)]

    assert read(bench, "a.pdf", flowed(Table(rows, style=style))).splitlines()[-3:] == lines_of(rows[1:])


def test_a_table_beside_a_drawing_keeps_its_first_column(bench):
    rows = [["Discount", "Boats"], ["30%", "12"], ["20%", "41"], ["10%", "77"]]

    def page(canvas):
        canvas.circle(140, 668, 22)
        for number, (discount, boats) in enumerate(rows):
            canvas.drawString(170, 700 - 18 * number, discount)
            canvas.drawString(260, 700 - 18 * number, boats)

    assert read(bench, "a.pdf", drawn(page)).splitlines()[2:] == lines_of(rows[1:])
