"""Correcting which rows of a spreadsheet are data."""

from playwright.sync_api import expect

from tests.support.workbooks import grid, workbook


def test_a_total_is_put_back_and_a_hidden_row_left_out(app, new_tab, bench):
    rows = grid("Item,Cost / Rent,900 / Old rent,80 / Water,20 / Total,1000")
    bench.upload("costs.xlsx", workbook("xlsx", rows, hidden_rows=[2]))
    tab = new_tab(app, "/tools")
    tab.page.get_by_role("tab", name="Your files").click()
    tab.press("Preview")
    labels = tab.page.locator(".preview tbody td:first-child")
    expect(labels).to_have_text(["Rent", "Old rent", "Water"])

    tab.choose("Total rows", "Put back in the table")
    tab.page.get_by_text("Leave out the 1 hidden row").click()
    tab.settle()
    tab.press("Apply")
    expect(labels).to_have_text(["Rent", "Water", "Total"])

    tab.press("Undo my corrections")
    expect(labels).to_have_text(["Rent", "Old rent", "Water"])
