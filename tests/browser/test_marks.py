"""Guidance, and the mark on a figure that has no source, as the pages show them."""

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.axe import findings

CAUTION = "No source: 987.65 is in neither the task nor any result. Check it before you rely on it."


def test_guidance_is_turned_on_and_explained_and_a_guess_is_marked(stand_in, workspace, app, new_tab):
    task = "What did AAPL close at?"
    workspace.agents.save(AgentSpec(name="One", tools=["search_docs"], example_task=task))
    stand_in.script("It closed at 178.32, down from 987.65.")
    studio = new_tab(app, "/?agent=One")
    page = studio.page
    studio.unfold("More about the model")
    studio.select("Guidance", "For any model")
    studio.press("Save")
    studio.sees("Version 2 · no unsaved changes")
    assert workspace.agents.saved()[0].spec.guidance is True

    studio.tab("Watch")
    studio.press("Run")
    expect(studio.ending.get_by_text(CAUTION)).to_have_count(1)
    expect(studio.timeline.locator(".step").first).to_contain_text("First look")
    expect(studio.rows("action").first).to_contain_text("Chosen by Loopglass, not by the model")
    expect(studio.rows("guidance").last).to_contain_text("987.65")
    studio.rows("guidance").last.get_by_role("button", name="What the model was told").click()
    expect(studio.rows("guidance").last.locator(".told")).to_be_visible()
    expect(page.locator(".legend .documents")).to_be_visible()
    assert studio.labels("guidance") == ["◆ Loopglass looks first"]
    assert studio.labels("unsourced")[0].endswith("No source: 987.65")
    assert findings(page) == []

    studio.press("Present")
    expect(page.locator(".stage .lead")).to_have_text("The agent is asked:")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".stage .lead")).to_contain_text("Loopglass, not the model, asks")
    page.keyboard.press("End")
    expect(page.locator(".stage .caution")).to_have_text(CAUTION)
    studio.press("Exit")

    workspace.agents.publish(workspace.agents.saved()[0])
    page.goto(f"{app.url}/ask")
    page.get_by_placeholder("Ask a question").press_sequentially(f"{task}\n")
    expect(page.locator(".reply .caution").filter(has_text=CAUTION)).to_be_visible()
