"""The room votes, on a shared server."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx2
from playwright.sync_api import expect

from tests.support.axe import findings
from tests.support.stand_in import call


def let_in(presenter):
    presenter.press("Vote by phone")
    expect(address := presenter.page.locator(".door .address")).to_contain_text("/vote/")
    return re.match(r"http://[^/]+", presenter.page.url)[0] + re.search(r"/vote/\S+", address.inner_text())[0]


def counts(presenter):
    return presenter.page.locator(".tally-row b")


def test_a_hundred_voters_are_each_counted_once_and_see_only_the_screen(visit, stand_in):
    stand_in.script(call("calculator", "I will add.", expression="20+22"), "The secret sum is 42.")
    presenter = visit()
    presenter.go("Studio")
    presenter.press("Build mine")
    presenter.task.fill("Add <b>two</b> numbers")
    presenter.press("Run")
    expect(presenter.ending).to_contain_text("42")
    presenter.press("Present")
    phone = visit(link := let_in(presenter))
    phone.sees("Its task: Add <b>two</b> numbers")
    presenter.press("Next ›")
    phone.press("Calculator")
    phone.sees("Your vote is counted")
    phone.page.reload()
    expect(phone.button("Calculator")).to_have_attribute("aria-pressed", "true")
    assert findings(phone.page) == []

    def vote(number):
        with httpx2.Client(trust_env=False, verify=False) as voter:
            assert voter.post(f"{link}/ballot", json={"ballot": "", "option": 0}).status_code == 422
            voter.get(link)
            seen = voter.get(f"{link}/ballot")
            for option in (0, 1, number % 3 == 0):
                voter.post(f"{link}/ballot", json={"ballot": seen.json()["ballot"], "option": int(option)})
            assert voter.get(link.partition("/vote")[0] + "/view/room").status_code == 401
            return seen.text

    with ThreadPoolExecutor(20) as crowd:
        assert not any("42" in seen or "I will add" in seen for seen in crowd.map(vote, range(99)))
    expect(counts(presenter)).to_have_text(["67", "33"])
    presenter.press("Next ›")
    for screen in (presenter, phone):
        screen.sees("The model chose: Calculator. So did 67 of 100 here.")
    expect(phone.button("Give the answer")).to_be_disabled()

    for _ in range(4):
        presenter.press("Next ›")
    expect(counts(presenter)).to_have_text(["0", "0"])
    expect(presenter.page.locator(".packets")).to_contain_text("The packet")
    presenter.press("Vote by phone")
    phone.sees("This vote has ended")
    assert len(stand_in.requests) == 2


def test_when_the_room_is_the_model_the_winner_really_runs(visit):
    presenter = visit()
    presenter.go("Studio")
    presenter.press("Build mine")
    presenter.add_files(("sales.csv", b"item,amount\nTea,3\nJam,5\n"))
    presenter.select("Model", "You")
    presenter.task.fill("What did we sell?")
    presenter.press("Run")
    presenter.sees("Step 1 is yours")
    presenter.settle()
    presenter.press("Let the room be the model")
    phone, stage = visit(let_in(presenter)), presenter.page.get_by_role("dialog", name="Presentation")
    phone.press("Spreadsheets")
    expect(counts(presenter).nth(1)).to_have_text("1")
    presenter.press("Next ›")
    stage.get_by_label("sql").fill("SELECT * FROM sales")
    presenter.press("Run it")
    expect(stage.locator("td")).to_have_text(["Tea", "3", "Jam", "5"])
    presenter.press("Next ›")
    expect(stage.locator(".aside")).to_contain_text("Tea, 3; Jam, 5")
    phone.sees("Tea, 3; Jam, 5")
    stage.get_by_role("button", name="Give the answer").click()
    presenter.press("Give it")
    expect(stage.get_by_role("alert")).not_to_be_empty()
    stage.get_by_label("The answer").fill("Tea and jam.")
    presenter.press("Give it")
    phone.sees("It answers: Tea and jam.")
