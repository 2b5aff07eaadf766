"""Files, the Library, and what tools show in a run."""

import json
from pathlib import Path

from playwright.sync_api import expect

from engine.inventory.custom_tools import secrets_named
from engine.spec import AgentSpec
from tests.support.files import PICTURE, pdf
from tests.support.stand_in import call

GUIDE = pdf(["# Hours", "The shop opens at nine."], ["# Leave", "Staff get 27 days of annual leave."])
SALES = "town;total\nOslo;1,5\n<img src=/leak>;4\n"


def upload(tab, **files):
    given = [
        {"name": name.replace("_", "."), "mimeType": "application/octet-stream", "buffer": content}
        for name, content in files.items()
    ]
    tab.settle()
    tab.page.locator("input[type=file]:not(.attach-input)").last.set_input_files(given)


def open_card(tab, title):
    card = tab.page.locator("[class*=st-key-card_]", has=tab.page.get_by_text(title, exact=True))
    card.get_by_role("button", name="Open").click()
    tab.settle()


def open_tab(tab, title):
    tab.page.get_by_role("tab", name=title).click()
    tab.settle()


def test_dropped_files_turn_their_tools_on_and_come_back_as_sources_and_tables(studio, stand_in):
    stand_in.script(
        call("search_docs", query="annual leave"),
        call("run_sql", sql="SELECT town, total FROM sales"),
        "Staff get 27 days of annual leave.",
    )
    upload(studio, guide_pdf=GUIDE, sales_csv=SALES.encode(), scan_pdf=pdf(PICTURE))
    studio.sees("The agent reads it with Spreadsheets")
    studio.sees("looks scanned")

    studio.press("Run")

    expect(studio.timeline.get_by_role("table")).to_contain_text("<img src=/leak>")
    expect(studio.timeline.locator(".chart")).to_be_visible()
    studio.ending.get_by_role("button", name="guide.pdf, page 2").click()
    expect(studio.page.locator(".source .chosen")).to_have_text("Staff get 27 days of annual leave.")
    studio.page.locator(".source").get_by_role("button", name="Close").click()
    studio.timeline.get_by_role("button", name="sales.csv").click()
    expect(studio.page.locator(".source").get_by_role("heading")).to_have_text("sales.csv")
    expect(studio.page.locator(".source").get_by_role("row")).to_have_text(["towntotal", "Oslo1.5", "<img src=/leak>4"])


def test_a_document_is_previewed_and_a_tables_source_opens_on_ask(stand_in, app, new_tab, workspace, bench):
    bench.upload("guide.txt", "Tromsø <img src=/leak>\n\nTown\tBerths\tFee\nOslo\t\t4".encode("cp1252"))
    bench.upload("sales.csv", SALES)
    tools = [{"use": "run_sql", "collections": ["Mine"]}]
    workspace.agents.publish(workspace.agents.save(AgentSpec(name="Clerk", tools=tools)))
    stand_in.script(call("run_sql", sql="SELECT town FROM sales LIMIT 1"), "Oslo.")
    tab = new_tab(app, "/tools")
    open_tab(tab, "Your files")

    tab.button("Preview").first.click()
    dialog = tab.page.get_by_role("dialog")
    expect(dialog.get_by_role("cell")).to_have_text(["Oslo", "", "4"])
    tab.choose("Encoding", "Cyrillic (Windows-1251)")
    tab.press("Apply")
    expect(dialog).to_contain_text("Tromsш <img src=/leak>")

    tab = new_tab(app, "/ask")
    tab.page.get_by_test_id("stChatInputTextArea").fill("Which town?")
    tab.page.keyboard.press("Enter")
    tab.page.get_by_role("button", name="sales.csv").click()
    expect(tab.page.get_by_role("dialog").get_by_role("cell")).to_have_text(["Oslo", "1.5", "<img src=/leak>", "4"])


def test_a_written_file_downloads_with_its_formulas_as_text(stand_in, app, new_tab):
    stand_in.script(call("write_file", path="out/sums.csv", text="a,b\n=1+1,-5\n"), "Done.")
    tab = new_tab(app, "/?agent=File explorer")
    tab.press("Run")

    with tab.page.expect_download() as download:
        tab.ending.get_by_role("button", name="Download out/sums.csv").click()

    assert Path(download.value.path()).read_text() == "a,b\n'=1+1,-5\n"


def test_every_built_in_tool_opens_and_one_can_be_tried(app, new_tab, workspace):
    tab = new_tab(app, "/tools")
    for kind in workspace.tools.values():
        if kind.shelf == "built_in" and kind.title != kind.id:
            open_card(tab, kind.title)
            tab.sees("What the model sees")
            tab.press("‹ All tools")
    open_card(tab, "Spreadsheets")

    tab.page.get_by_label("sql", exact=True).fill("SELECT name FROM products")
    tab.press("Try it")

    expect(tab.page.locator(".preview")).to_contain_text("Rain jacket")


def test_a_lookup_table_is_made_tried_and_given_to_the_agent(stand_in, app, new_tab):
    stand_in.script(call("Legs", animal="hen"), "Two.")
    tab = new_tab(app, "/tools")
    tab.press("Lookup table")
    tab.fill("Name", "Legs")
    tab.fill("Rows", "Animal, Legs\nSpider, 8\nHen, 2")
    tab.press("‹ All tools")
    tab.press("Keep editing")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    tab.page.get_by_label("animal", exact=True).fill("spider")
    tab.press("Try it")
    tab.sees("Animal: Spider, Legs: 8")

    tab.press("Save")
    tab.press("Add to Stock analyst")
    tab.press("Run")

    expect(tab.rows("observation")).to_contain_text("Animal: Hen, Legs: 2")


def test_an_http_tool_is_made_and_its_call_is_edited_before_it_is_allowed(stand_in, app, new_tab, service, workspace):
    workspace.inventory.connections.change(allowed_hosts=[])
    service.routes["/cancel/8"] = {"data": {"status": "cancelled"}}
    stand_in.script(call("Cancel", number="7"), "Done.")
    tab = new_tab(app, "/tools")
    tab.press("Web service (HTTP)")
    tab.fill("Name", "Cancel")
    tab.choose("Method", "POST")
    tab.fill("Address (URL)", f"{service.url}/cancel/{{number}}")
    tab.press("Allow it")
    tab.choose("Secret", "A new secret")
    tab.page.get_by_label("Secret's name").fill("Shop")
    tab.page.get_by_label("Value", exact=True).fill("open-sesame")
    tab.press("Save the secret")
    tab.fill("Part of the reply to keep", "data.status")
    assert "open-sesame" not in tab.page.content()
    tab.press("Save")
    tab.press("Add to Stock analyst")

    tab.press("Run")
    tab.page.get_by_label("number", exact=True).fill("8")
    assert service.requests == []
    tab.press("Allow")

    expect(tab.rows("observation")).to_contain_text("cancelled")
    assert [asked.headers["authorization"] for asked in service.requests] == ["Bearer open-sesame"]


def test_openapi_operations_are_imported_reworded_and_imported_again(app, new_tab, workspace):
    def import_file(**operation):
        paths = {"/a": {"get": {"operationId": "first"}, "post": {"operationId": "second", **operation}}}
        keys = {name: {"type": "apiKey", "in": "header", "name": f"X-{name}"} for name in ("app", "user")}
        document = {"openapi": "3.1.0", "servers": [{"url": "https://shop.example"}], "paths": paths}
        document |= {"components": {"securitySchemes": keys}, "security": [{"app": [], "user": []}]}
        tab.press("Import OpenAPI")
        upload(tab, api_json=json.dumps(document).encode())
        tab.page.get_by_text("POST /a").click()
        tab.settle()

    def saved():
        [tool] = workspace.inventory.custom.all()
        names = [parameter["name"] for parameter in tool.definition.options.get("parameters", [])]
        return tool.definition.description, secrets_named(tool.definition), names

    for name in ("Shop", "Till"):
        workspace.inventory.connections.set_secret(name, "open-sesame", "https://shop.example")
    tab = new_tab(app, "/tools")
    import_file(summary="![](/leak)")
    tab.choose("Secret for app", "Shop")
    tab.choose("Secret for user", "Till")
    tab.press("Save 1 tool")
    tab.sees("Saved 1 tool.")

    open_card(tab, "second")
    tab.fill("What it does", "Mine.")
    tab.press("‹ All tools")
    tab.sees("Your changes to “second” are not saved.")
    tab.press("Save and leave")
    import_file(summary="Theirs", parameters=[{"name": "page", "in": "query"}])
    tab.sees("second: gains the parameter page.")
    tab.press("Save 1 tool")
    tab.sees("Updated 1 tool.")
    assert saved() == ("Mine.", ["Shop", "Till"], ["page"])
    tab.press("Undo")
    tab.sees("The import is undone.")
    assert saved() == ("Mine.", ["Shop", "Till"], [])

    open_card(tab, "second")
    tab.fill("What it does", "A slip.")
    tab.page.get_by_text("Earlier versions").click()
    tab.button("Restore").first.click()
    tab.press("Restore anyway")
    tab.sees("Restored “second”.")
    tab.press("‹ All tools")
    open_tab(tab, "Connections")
    tab.button("Remove").nth(1).click()
    tab.sees("These tools will fail without it: second.")
    assert (saved(), len(workspace.inventory.connections.secrets)) == (("Mine.", ["Shop", "Till"], ["page"]), 2)
    tab.press("Yes, remove")
    tab.sees("Removed “Till”.")
    assert list(workspace.inventory.connections.secrets) == ["Shop"]


def test_a_table_is_previewed_corrected_and_replaced(app, new_tab, bench):
    bench.upload("days.csv", "day\n01/02/2024\n")
    tab = new_tab(app, "/tools")
    open_tab(tab, "Your files")
    tab.sees("may have the day or the month first")

    tab.press("Preview")
    tab.choose("Its type", "Date, day first")
    tab.press("Apply")
    expect(tab.page.locator(".preview")).to_contain_text("2024-02-01")
    tab.page.keyboard.press("Escape")
    tab.settle()
    tab.press("Replace")
    tab.sees("The newer file")
    upload(tab, newer_csv=b"day\n03/04/2025\n")

    tab.sees("with newer.csv")
    assert bench.rows("SELECT day FROM newer") == [["2025-04-03"]]


def test_a_tool_is_reworded_and_checked_for_one_agent(stand_in, app, new_tab, workspace):
    workspace.agents.save(AgentSpec(name="Mine", tools=["calculator"], example_task="Add"))
    stand_in.script(call("adder", expression="2+3"), "Done.")
    tab = new_tab(app, "/?agent=Mine")
    tab.edit("Calculator", "How the model sees it")
    expect(tab.page.get_by_label("Name for the model")).to_have_attribute("placeholder", "calculator")
    tab.unfold("Check each result")
    tab.fill("Name for the model", "adder")
    tab.fill("Description for the model", "Adds.")
    tab.fill("At most", "4")

    tab.press("Run")

    expect(tab.rows("observation")).to_contain_text("Check failed")
    assert [(tool["name"], tool["description"]) for tool in stand_in.requests[0]["tools"]] == [("adder", "Adds.")]
