"""What a person chose stays chosen when it is renamed. When it is deleted, nothing else quietly takes its place."""

from playwright.sync_api import expect

from engine.spec import AgentSpec


def test_a_helper_that_is_renamed_elsewhere_stays_chosen(studio, workspace):
    helper = workspace.agents.save(AgentSpec(name="Adder"))
    studio.toggle_tools("Adder")
    workspace.agents.save(AgentSpec(name="Summer"), helper)
    studio.press("Save")
    studio.sees("Version 1 · no unsaved changes")
    expect(studio.part("Summer")).to_be_visible()


def test_what_was_meant_for_a_deleted_collection_never_falls_on_another(app, new_tab, workspace):
    collections = workspace.inventory.collections
    kept, first, second = map(collections.create, ("Deeds", "Drafts", "Scraps"))
    tab = new_tab(app, "/tools")
    tab.page.get_by_role("tab", name="Your files").click()
    tab.choose("Collection", "Drafts")
    collections.delete(first)
    tab.page.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"Hi"})
    tab.sees("Nothing was added")
    assert not collections.get(kept.id).files and not collections.get(second.id).files

    tab = new_tab(app, "/tools")
    tab.page.get_by_role("tab", name="Your files").click()
    tab.choose("Collection", "Scraps")
    collections.delete(second)
    tab.press("Delete")
    tab.sees("The collection that you had chosen is no longer there.")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


def test_deleting_a_deleted_test_set_does_not_offer_another(app, new_tab, workspace):
    _, gone = map(workspace.tests.create, ("Kept", "Scraps"))
    tab = new_tab(app, "/tests")
    tab.choose("Test set", "Scraps")
    workspace.tests.delete(gone)
    tab.press("Delete")
    tab.sees("The test set that you had chosen is no longer there.")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


def test_a_question_for_a_withdrawn_agent_is_kept_and_not_run(stand_in, app, new_tab, workspace):
    agents = [workspace.agents.save(AgentSpec(name=name)) for name in ("Alpha", "Golf")]
    for agent in agents:
        workspace.agents.publish(agent)
    tab = new_tab(app, "/ask?agent=Golf")
    box = tab.page.get_by_placeholder("Ask a question")
    box.fill("Hello")
    workspace.agents.unpublish(agents[1].id)
    box.press("Enter")
    tab.sees("“Golf” is no longer published")
    expect(box).to_have_value("Hello")
    assert not workspace.history.newest(1)


def test_a_price_is_not_carried_over_to_the_next_model(app, new_tab, workspace):
    tab = new_tab(app, "/settings")
    tab.page.get_by_text("Prices", exact=True).click()
    tab.choose("Model", "Haiku")
    tab.fill("$ per million in", "3")
    tab.fill("$ per million out", "7")
    tab.press("Set price")
    tab.sees("$3 in and $7 out")
    tab.choose("Model", "Opus")
    tab.fill("$ per million in", "1")
    tab.press("Set price")
    tab.sees("Enter both prices")
    assert len(workspace.settings.preferences.prices) == 1
