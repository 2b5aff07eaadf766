"""Putting an agent to work: its fields, attachments and charts, a sheet, a link, a schedule and a webhook."""

import json
from io import BytesIO

import httpx2
import openpyxl
from playwright.sync_api import expect

from engine.spec import AgentSpec
from engine.triggers.trigger import Link
from tests.support import files
from tests.support.axe import findings
from tests.support.roles import Asked
from tests.support.service import Service
from tests.support.stand_in import Raw, Say, call, fail
from ui.sharing.page import run_page

DESK = AgentSpec(
    name="Desk",
    inputs=[{"name": "customer", "required": True}],
    output=[{"name": "said"}, {"name": "amount", "type": "number"}],
)
REPORTER = AgentSpec(name="Reporter", tools=[{"use": "run_sql", "files": ["sample-sales.csv"]}, "chart", "write_file"])
REPORT = [
    call("chart", sql="SELECT category, SUM(amount) FROM sample_sales WHERE week = 12 GROUP BY 1", title="Week 12"),
    call("write_file", path="report.md", text="# Sales\n<b>Bikes</b> led."),
    "Bikes sold most.",
]
PASTE = """(box, [name, bytes]) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(bytes)], name));
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true }));
}"""


def echo(body):
    return Say(json.dumps({"said": " ".join(Asked(body).last.split()), "amount": None}))


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def downloaded(tab, label):
    with tab.page.expect_download() as download:
        tab.press(label)
    return list(openpyxl.load_workbook(BytesIO(download.value.path().read_bytes())).active.values)


def test_fields_are_listed_in_the_picture_and_give_a_card(stand_in, studio, workspace):
    stand_in.script(json.dumps({"team": "billing"}))
    studio.press("Build mine")
    studio.edit("Task")
    studio.press("Add an input")
    studio.page.keyboard.type("customer")
    studio.edit("Answer")
    studio.press("Add a result field")
    studio.page.keyboard.type("team")
    studio.select("Type", "Choice")
    studio.sees("needs a list of choices")
    studio.fill("Choices", "Billing; Other")
    studio.fill("customer", "Ada")
    studio.task.fill("Sort it.")
    studio.task.evaluate(PASTE, ["note.txt", list(b"Charged twice.")])
    expect(studio.button("Remove note.txt")).to_be_visible()
    assert findings(studio.page) == []

    studio.press("Run")

    expect(studio.ending.get_by_label("Result fields")).to_have_text("teamBilling")
    assert Asked(stand_in.requests[0]).last == "Sort it.\n\ncustomer: Ada\n\nAttached file “note.txt”:\nCharged twice."
    expect(studio.part("Answer")).to_contain_text("1 field")
    assert workspace.inventory.collections.all() == []


def test_a_picture_is_shown_in_the_packet_and_a_model_that_cannot_see_is_named_first(stand_in, app, new_tab, workspace):
    workspace.agents.save(AgentSpec(name="Blind", model="openai:llama3.1-70b"))
    workspace.agents.save(AgentSpec(name="Seeing"))
    picture = upload("receipt.png", files.picture())
    tab = new_tab(app, "/?agent=Blind")
    tab.settle()
    tab.page.get_by_label("Add files").set_input_files(picture)
    tab.sees("cannot see pictures")

    tab.open_agent("Seeing")
    expect(tab.button("Remove receipt.png")).to_have_count(0)
    tab.page.get_by_label("Attach files").set_input_files(picture)
    tab.press("Run")
    expect(tab.ending).to_contain_text("Done.")
    tab.tab("Watch")
    tab.page.locator(".packet details.task summary").click()

    expect(tab.page.get_by_alt_text("receipt.png")).not_to_have_js_property("naturalWidth", 0)


def test_a_chart_is_in_the_answer_the_chat_and_the_saved_page(stand_in, app, new_tab, workspace, tmp_path):
    stand_in.script(*REPORT)
    workspace.agents.publish(workspace.agents.save(REPORTER))
    tab = new_tab(app, "/ask")
    tab.page.get_by_placeholder("Ask a question").fill("Chart it.")
    tab.page.keyboard.press("Enter")
    chart = "Chart of Week 12. Accessories"

    expect(tab.page.get_by_role("img", name=chart)).to_contain_text("3,432")
    assert ("Bikes", 3432) in downloaded(tab, "Download the chart (XLSX)")
    tab.press("Preview report.md")
    expect(tab.page.get_by_role("dialog")).to_contain_text("<b>Bikes</b> led.")

    [run] = workspace.history.newest(1)
    expect(new_tab(app, f"/?run={run.id}").ending.get_by_role("img", name=chart)).to_be_visible()
    tab.page.set_content(run_page(workspace.runs.events(run.id)))
    expect(tab.ending.get_by_role("img", name=chart)).to_be_visible()


def test_a_sheet_is_tried_run_mended_and_downloaded(stand_in, app, new_tab, workspace):
    stand_in.script(lambda body: fail(400, "No") if "Row 4" in Asked(body).last else echo(body))
    workspace.agents.save(DESK)
    tab = new_tab(app, "/?agent=Desk")
    tab.edit("Task")
    tab.press("Run over a sheet")
    rows = "\n".join(["Ticket,Who", *(f"Row {n},Ada" for n in range(6))]).encode()
    tab.page.locator("[data-testid=stFileUploaderDropzoneInput]").set_input_files(upload("tickets.csv", rows))
    tab.press("See the likely cost")
    tab.sees("“customer” needs a column")
    tab.choose("“customer” is in", "Who")
    tab.press("See the likely cost")
    tab.sees("The 6 rows will likely cost $")
    assert stand_in.requests == []

    tab.press("Try 3 rows")
    tab.press("Run the other 3")
    expect(tab.button("Run the 1 failed row again")).to_be_visible()
    stand_in.script(echo)
    tab.press("Run the 1 failed row again")
    expect(tab.page.get_by_text("Row 4 customer: Ada", exact=True)).to_be_visible()

    head, *done = downloaded(tab, "Download XLSX")
    assert head == ("Ticket", "Who", "answer", "said", "amount", "ending", "cost_usd", "note")
    assert [row[3] for row in done] == [f"Row {n} customer: Ada" for n in range(6)] and len(stand_in.requests) == 7


def test_a_colleague_chats_through_a_link_until_it_is_revoked(stand_in, app, new_tab, workspace):
    stand_in.script(echo)
    workspace.agents.save(DESK.model_copy(update={"example_task": "A real customer's ticket"}))
    owner = new_tab(app, "/?agent=Desk")
    owner.tab("Use")
    owner.sees("You can read their chats")
    owner.press("Publish, and make the link")
    path = owner.page.get_by_role("link", name="Open the link").get_attribute("href").removeprefix(app.url)

    ada = new_tab(app, path)
    assert "real customer" not in ada.page.content()
    question = ada.page.get_by_label("Your question")
    question.fill("Help <b>me</b>")
    ada.page.get_by_label("Attach files").set_input_files(upload("a.txt", b"Seven"))
    ada.press("Send")
    ada.sees("“customer” is needed")
    ada.page.get_by_label("customer").fill("Ada")
    question.press("Enter")
    expect(ada.page.get_by_label("Result fields")).to_contain_text("Help <b>me</b> customer: Ada Attached file “a.txt”")
    ada.page.set_viewport_size({"width": 390, "height": 844})
    assert ada.page.locator(".talk").evaluate("talk => talk.scrollWidth <= talk.clientWidth")
    ada.press("Thumbs down")
    ada.page.get_by_label("Add a comment").fill("Too <i>short</i>")
    ada.press("Send comment")
    ada.sees("Your comment was sent.")
    assert findings(ada.page) == [] and ada.page.get_by_role("link").count() == 0
    ada.press("New chat")
    ada.page.reload()
    ada.page.get_by_label("Earlier chats").select_option(index=1)
    expect(ada.button("Thumbs down")).to_have_attribute("aria-pressed", "true")

    owner.press("See the thumbs down")
    owner.sees("They said: “Too <i>short</i>”")
    owner.go("Studio")
    owner.press("Revoke it")
    owner.press("Yes, revoke")
    expect(owner.button("Make the link")).to_be_visible()
    ada.page.reload()
    ada.sees("This link does not work")


def test_only_a_listed_site_can_embed_the_chat(stand_in, app, browser, workspace):
    workspace.agents.publish(agent := workspace.agents.save(AgentSpec(name="Plain")))
    with Service() as listed, Service() as other, browser.new_context() as context:
        _, secret = workspace.triggers.create(agent, Link(sites=[listed.url]), 1)
        page, html = context.new_page(), f'<iframe src="{app.url}/chat/{secret}" height="500"></iframe>'
        for site in (listed, other):
            site.routes["/"] = Raw(html.encode(), headers={"content-type": "text/html"})
        page.goto(listed.url)
        frame = page.frame_locator("iframe")
        frame.get_by_label("Your question").fill("Hello")
        frame.get_by_role("button", name="Send").click()
        expect(frame.get_by_text("Done.")).to_be_visible()

        page.goto(other.url)

        expect(frame.get_by_label("Your question")).to_have_count(0)


def test_a_schedule_and_a_webhook_are_set_up_and_fire(stand_in, app, new_tab, workspace):
    stand_in.script(echo)
    workspace.agents.save(DESK)
    tab = new_tab(app, "/?agent=Desk")
    tab.edit("Task")
    tab.press("On a schedule")
    tab.fill("When", "now and then")
    tab.sees("is not a schedule that Loopglass knows")
    tab.fill("When", "on the 1st of every month at 7:30")
    tab.sees("07:30 · ")
    tab.page.get_by_role("textbox", name="customer").fill("Ada")
    tab.page.keyboard.press("Tab")
    tab.settle()
    tab.press("Save the schedule")
    tab.press("Run it now")
    tab.sees("Answered")

    tab.tab("Webhook")
    tab.press("Make its address")
    address = tab.page.locator("code", has_text="/hooks/").first.text_content().strip()
    sent = {"json": {"from": {"name": "Bo"}}, "trust_env": False}
    assert httpx2.post(address, **sent).status_code == 422
    tab.press("Change")
    tab.sees("from.name")
    tab.fill("“customer” is at", "from.name")
    tab.sees("The agent would get: customer: Bo")
    tab.press("Save the webhook")
    expect(tab.button("New address")).to_be_visible()

    assert httpx2.post(address, **sent).status_code == 202
    tab.sees("Answered")
