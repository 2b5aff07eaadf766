"""A file that is dropped on one agent reaches no other."""

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.browser.test_tools import open_tab, upload
from tests.support.stand_in import call


def test_drops_and_removals_change_only_the_agent_that_they_are_meant_for(stand_in, app, new_tab, workspace, bench):
    def reads(spec):
        files = (file for use in spec.tools for file in workspace.inventory.resolved(use).options["files"])
        return {file["name"]: workspace.inventory.blobs.path(file["sha256"]).read_text() for file in files}

    def drop_and_save(tab, **files):
        upload(tab, **{name: text.encode() for name, text in files.items()})
        tab.sees("Nothing changes for")
        tab.sees("· unsaved changes")
        tab.press("Save")
        tab.sees("· no unsaved changes")

    old = {"handbook.txt": "Leave is 20 days.", "hours.txt": "We open at nine."}
    for name, text in old.items():
        bench.upload(name, text)
    agents = workspace.agents
    clerk = agents.save(AgentSpec(name="Clerk", tools=[{"use": "search_docs", "collections": ["Mine"]}]))
    picky = agents.save(AgentSpec(name="Picky", tools=[{"use": "search_docs", "files": ["hours.txt"]}]))
    agents.publish(clerk)
    copy = agents.duplicate(clerk.spec)

    drop_and_save(new_tab(app, "/?agent=Clerk copy"), handbook_txt="A draft.", hours_txt="At ten.", blank_txt=" ")
    assert reads(agents.get(copy.id).spec) == {"handbook.txt": "A draft.", "hours 2.txt": "At ten."}
    assert (reads(clerk.spec), reads(picky.spec)) == (old, {"hours.txt": old["hours.txt"]})

    tab = new_tab(app, "/?agent=Clerk")
    drop_and_save(tab, sales_csv="town,total\nOslo,4\n")
    assert set(reads(agents.get(clerk.id).spec)) == {*old, "sales.csv"}
    assert reads(agents.published()[0].spec) == old

    tab.go("Library")
    open_tab(tab, "Your files")
    tab.choose("Collection", "Mine")
    tab.sees("Clerk (published)")
    tab.choose("Collection", "Clerk files")
    tab.press("Remove")
    tab.sees("It affects Clerk.")
    tab.press("Yes, remove")
    expect(tab.button("Remove")).to_have_count(0)
    tab.go("Studio")
    expect(tab.part("Spreadsheets")).to_have_accessible_description("It has no files to read. Drop one on the page.")

    tab.edit("Spreadsheets")
    tab.page.get_by_label("Clerk files").uncheck()
    expect(tab.button("Use the samples")).to_be_visible()
    stand_in.script(call("run_sql", sql="SELECT 1"), call("search_docs", query="leave"), "20 days.")
    tab.fill("Task", "How much leave?")
    tab.press("Run")
    expect(tab.rows("observation")).to_contain_text(["There are no spreadsheets", "Leave is 20 days."])
