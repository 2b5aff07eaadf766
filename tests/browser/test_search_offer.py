"""The offer of search by meaning."""

import re
import threading

import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from engine.models.embeddings import EMBEDDER, WEIGHTS
from tests.support.app_server import shared_server
from tests.support.hub import serve_unloadable_embedding_model
from tests.support.stand_in import call
from tests.support.studio import Studio

QUESTION, ACCEPT = "Search by meaning too?", "Download (220 MB)"


def add(tab, name="guide.txt", content=b"Park behind the shop.\n\nStaff get 27 days of annual leave."):
    tab.settle()
    tab.page.locator("input[type=file]:not(.attach-input)").last.set_input_files(
        {"name": name, "mimeType": "", "buffer": content}
    )
    tab.sees(f"Added {name}")
    tab.settle()


def your_files(new_tab, app):
    tab = new_tab(app, "/tools")
    tab.page.get_by_role("tab", name="Your files").click()
    tab.settle()
    return tab


def test_it_comes_with_the_first_document_and_not_now_is_remembered(studio, app, new_tab):
    add(studio, "sales.csv", b"town,total\nOslo,4\n")
    expect(studio.page.get_by_text(QUESTION)).to_have_count(0)
    add(studio)
    studio.sees(QUESTION)
    your_files(new_tab, app).sees(QUESTION)

    studio.press("Not now")

    expect(studio.page.get_by_text(QUESTION)).to_have_count(0)
    later = your_files(new_tab, app)
    later.sees("Search by meaning is off")
    expect(later.button(ACCEPT)).to_be_visible()


def test_each_failure_of_the_download_is_told_and_it_can_be_cancelled(hub, app, new_tab):
    tab = your_files(new_tab, app)
    add(tab)
    tab.press(ACCEPT)
    tab.sees("The model hub will not serve")

    serve_unloadable_embedding_model(hub, WEIGHTS.convert.repo)
    hub.half_way = "drop"
    tab.press(ACCEPT)
    tab.sees("The download was interrupted")

    hub.half_way = None
    tab.press(ACCEPT)
    tab.sees("The model would not start", timeout=60_000)

    hub.half_way = threading.Event()
    tab.press(ACCEPT)
    tab.sees("Search by meaning: Downloaded")
    tab.press("Cancel")
    tab.sees("Search by meaning is off")
    hub.half_way.set()


def test_whoever_had_it_on_without_this_model_is_offered_it(app, new_tab, workspace):
    workspace.inventory.connections.change(by_meaning=True)

    tab = your_files(new_tab, app)

    tab.sees("Search by meaning needs its new model")
    expect(tab.button(ACCEPT)).to_be_visible()


def test_a_member_of_a_shared_server_is_not_offered_it(workspace, browser):
    server, owner, member = shared_server(), Studio(browser.new_page()), Studio(browser.new_page())
    try:
        owner.page.goto(re.search(r"http\S+/enter/\S+", server.output)[0])
        member.page.goto(owner.page.locator("code", has_text="http").first.inner_text())
        member.page.get_by_label("Your name").fill("Ada")
        member.press("Join")
        member.page.get_by_text("Continue").click()
        for tab, offers in ((member, 0), (owner, 1)):
            tab.go("Studio")
            add(tab)
            expect(tab.page.get_by_text(QUESTION)).to_have_count(offers)
    finally:
        owner.page.close()
        member.page.close()
        server.stop()


@pytest.mark.real_model
def test_once_it_is_accepted_other_words_find_a_passage(studio, stand_in, unavailable):
    try:
        if not WEIGHTS.installed:
            EMBEDDER.download().wait()
    except UserError as error:
        unavailable(str(error))
    stand_in.script(call("search_docs", query="holiday allowance"), "Done.")
    add(studio)

    studio.press("Turn it on")
    studio.sees("Search by meaning is on.", timeout=90_000)
    studio.press("Run")

    expect(studio.timeline).to_contain_text("27 days of annual leave")
