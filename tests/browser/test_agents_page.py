import json
from pathlib import Path

from playwright.sync_api import expect

from engine.runs.json_file import write_run
from engine.spec import AgentSpec


def card(tab, name):
    return tab.page.locator(
        "[class*=st-key-card_]", has=tab.page.get_by_test_id("stText").get_by_text(name, exact=True)
    ).first


def press_on(tab, name, action):
    card(tab, name).get_by_role("button", name=action).click()


def test_duplicate_rename_export_delete_undo_and_import(app, new_tab, workspace):
    tab = new_tab(app, "/agents")
    press_on(tab, "Maths helper", "Duplicate")
    press_on(tab, "Maths helper copy", "Rename")
    tab.page.get_by_label("New name").fill("Sums")
    tab.page.get_by_role("dialog").get_by_role("button", name="Rename").click()
    expect(card(tab, "Sums")).to_contain_text("Version 2")
    with tab.page.expect_download() as download:
        press_on(tab, "Sums", "Export")
    exported = Path(download.value.path()).read_bytes()
    assert (download.value.suggested_filename, b"name: Sums" in exported) == ("sums.yaml", True)
    press_on(tab, "Sums", "Delete")
    expect(card(tab, "Sums")).to_have_count(0)
    tab.press("Undo")
    expect(card(tab, "Sums")).to_contain_text("Version 2")

    tab.press("Import")
    picker = tab.page.locator("input[type=file]")
    picker.set_input_files({"name": "a.yaml", "mimeType": "text/yaml", "buffer": b"name: A\ncolour: red"})
    tab.sees("“colour” is not a known setting")
    picker.set_input_files({"name": "b.yaml", "mimeType": "text/yaml", "buffer": exported})
    press_on(tab, "Sums 2", "Open")
    expect(tab.page.get_by_label("Name", exact=True)).to_have_value("Sums 2")
    assert len(workspace.agents.saved()) == 2


def test_versions_show_a_diff_and_restore(app, new_tab, workspace):
    first = workspace.agents.save(AgentSpec(name="Mine", instructions="Be brief."))
    workspace.agents.save(AgentSpec(name="Mine", instructions="Be kind."), first)
    tab = new_tab(app, "/agents")
    press_on(tab, "Mine", "Versions")
    expect(tab.page.get_by_role("dialog")).to_contain_text("+instructions: Be kind.")
    tab.choose("Version", "Version 1")
    tab.press("Restore this version")
    expect(card(tab, "Mine")).to_contain_text("Version 3")
    expect(card(tab, "Mine")).to_contain_text("Be brief.")


def test_two_tabs_cannot_silently_overwrite_each_other(app, new_tab, workspace):
    tools = [{"use": "calculator", "name": "Счёты"}]
    workspace.agents.save(AgentSpec(name="Mine", tools=tools))
    one, two = new_tab(app, "/?agent=Mine"), new_tab(app, "/?agent=Mine")
    two.fill("Instructions (system prompt)", "From two")
    one.fill("Instructions (system prompt)", "From one")
    one.press("Save")
    one.sees("Version 2 · no unsaved changes")
    two.sees("was saved as version 2 somewhere else")
    two.page.reload()
    expect(two.instructions).to_have_value("From two")
    two.press("Save")
    two.sees("Not saved. Choose what to keep.")
    two.press("Show the difference")
    two.sees("-instructions: From one")
    two.press("Save mine as a copy")
    two.sees("Saved “Mine 2”")
    saved = {agent.spec.name: (agent.spec.instructions, agent.spec.tools[0].name) for agent in workspace.agents.saved()}
    assert saved == {"Mine": ("From one", "Счёты"), "Mine 2": ("From two", "Счёты")}


def test_changes_survive_a_look_at_another_agent(app, new_tab):
    tab = new_tab(app)
    tab.fill("Instructions (system prompt)", "My words")
    tab.open_agent("Maths helper")
    expect(tab.instructions).not_to_have_value("My words")
    tab.open_agent("Stock analyst")
    expect(tab.instructions).to_have_value("My words")


def test_an_agent_a_run_and_a_lesson_get_only_what_is_ticked(app, new_tab, workspace, bench, run):
    bench.upload("pay.txt", "Private")
    wipe = {"use": "http", "method": "DELETE", "url": "https://shop.example/all", "secret": "shop", "approval": False}
    clerk = {"name": "Clerk", "tools": [{"use": "search_docs", "collections": ["Mine"]}, wipe]}
    boss = {"name": "Boss", "tools": [{"use": "agent", "agent": "Clerk"}], "agents": [clerk]}
    tab = new_tab(app, "/agents")
    dialog = tab.page.get_by_role("dialog")

    def offer(button, text):
        tab.press(button)
        dialog.locator("input[type=file]").set_input_files({"name": "a.json", "mimeType": "", "buffer": text.encode()})
        expect(dialog).to_contain_text("Changes things with DELETE shop.example/all.")
        expect(dialog.get_by_role("checkbox", checked=False)).to_have_count(3)
        dialog.get_by_text("Read your collection “Mine”.", exact=True).click()
        tab.press("Import it")

    def given(tools):
        return bool(tools[0].options.get("collections") or tools[0].options["files"]), "secret" in tools[1].options

    offer("Import", json.dumps(boss))
    tab.sees("Withheld: Send your secret “shop” to shop.example.")
    assert given(workspace.agents.whole(*workspace.agents.find("Clerk")).tools) == (True, False)
    press_on(tab, "Clerk", "Delete")
    expect(dialog).to_contain_text("“Boss” cannot run without “Clerk”")
    tab.press("Delete it")
    expect(card(tab, "Clerk")).to_have_count(0)
    press_on(tab, "Boss", "Export")
    expect(dialog).to_contain_text("“Clerk”, which was deleted")
    tab.page.keyboard.press("Escape")

    run_file = write_run(run("Done.", tools=clerk["tools"]).events)
    tab.go("Runs")
    offer("Import", run_file)
    tab.sees("What you did not tick was withheld.")
    assert given(workspace.runs.events(workspace.history.newest(1)[0].id)[0].resolved) == (True, False)
    tab.go("Learn")
    lesson = {"title": "Filing", "screens": [{"say": "Look.", "run": "one"}], "runs": {"one": run_file}}
    offer("Import a lesson", json.dumps(lesson))
    tab.sees("Imported “Filing”.")
    assert given(next(iter(workspace.lessons.own().values())).events("one")[0].resolved) == (True, False)
