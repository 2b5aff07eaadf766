"""The owner approves what a member asks for, from whichever page they are on, and Ask links hold."""

import json

from playwright.sync_api import expect

from engine.spec import AgentSpec
from tests.support.stand_in import call


def test_a_members_refund_waits_for_the_owner(service, visit, stand_in, workspace):
    service.routes["/refunds"] = {"done": True}
    amount = {"name": "amount", "type": "number", "where": "body"}
    refund = {"use": "http", "name": "refund", "method": "POST", "url": f"{service.url}/refunds"}
    saved = workspace.agents.save(AgentSpec(name="Support", tools=[refund | {"parameters": [amount]}]))
    workspace.agents.publish(saved)
    workspace.agents.publish(workspace.agents.save(AgentSpec(name="Other")))
    workspace.agents.publish(workspace.agents.rename(saved, "Help desk"))
    owner = visit()
    owner.go("Runs")
    site = owner.page.url.rpartition("/")[0]
    link = workspace.door.join(workspace.teaching.classroom.code, "", "Ada", "here")
    ada = visit(f"{site}/enter/{link}")

    ada.page.goto(f"{site}/ask?agent=Support")
    expect(ada.page.get_by_role("heading", name="Help desk")).to_be_visible()
    stand_in.script(call("refund", amount=20), "Refunded.")
    ada.page.get_by_test_id("stChatInputTextArea").fill("My kettle leaks")
    ada.page.keyboard.press("Enter")
    ada.sees("waiting for the owner's approval")
    expect(ada.button("Allow")).to_have_count(0)
    assert service.url not in ada.page.content()

    owner.page.get_by_role("button", name="Waiting for you: 1").click()
    owner.sees("Asked by Ada on the Ask page")
    owner.sees(f"Calls POST {service.url}/refunds")
    assert "kettle" not in owner.page.content()
    owner.fill("amount", "15")
    owner.press("Allow")
    owner.sees("Nothing is waiting")
    expect(ada.page.locator(".reply .ending .scroll")).to_have_text("Refunded.")
    assert [json.loads(request.body) for request in service.requests] == [{"amount": 15}]

    workspace.agents.unpublish(saved.id)
    ada.page.reload()
    ada.sees("is not published")
    expect(ada.page.get_by_test_id("stChatInputTextArea")).to_have_count(0)
