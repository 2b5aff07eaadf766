"""What holds for every strategy, whatever the model says. The stand-in checks each request against the API's rules."""

import json
import random
import re

import pytest

from engine.runs.forks import Edit
from engine.strategies import STRATEGIES
from engine.values.event_parts import Subtask
from tests.support.interrupt import interrupt, outline
from tests.support.roles import Asked, plan, verdict
from tests.support.stand_in import Say, call
from ui.run_view.feed import Feed

MODELS = ["anthropic:claude-sonnet-5-6", "openai:gpt-4o-mini"]
STRONG, CHEAP = "anthropic:claude-opus-5-6", "anthropic:claude-haiku-4-5"
OPTIONS = {
    "plan_execute": [{"steps_each": 3}],
    "replan": [{"steps_each": 2, "review_every": 1, "most_reviews": 2}, {"steps_each": 2}],
    "reflexion": [{"attempts": 2, "steps_each": 3}],
    "tree_of_thoughts": [
        {"breadth": 2},
        {"breadth": 2, "evaluate": "vote"},
        {"breadth": 2, "beam": 1, "puzzle": "game24"},
    ],
    "pipeline": [{"stages": ["Helper", {"name": "Write"}, {"name": "Check", "send_back_to": 1}]}],
    "router": [{"routes": ["Helper", {"name": "Other"}]}],
}


def random_model(seed):
    """The same request always gets the same reply."""

    def reply(body):
        asked = Asked(body)
        undated = re.sub(r"Today is \S+", "", asked.system)
        dice = random.Random(f"{seed} {asked.model} {undated} {asked.said} {asked.turn}")
        if dice.random() < 0.15:
            return dice.choice([Say(""), Say("{"), Say("[1]"), Say("cut", stop="max_tokens"), call("nothing")])
        moves = re.findall(r"- (.*) \(leaves", asked.task)
        steps = [
            (f"Part {dice.randrange(6)}", *dice.sample(range(1, n + 1), dice.randint(0, min(n, 2)))) for n in range(3)
        ]
        filled = {
            "planner": plan(*steps[: dice.randint(0, 6)]),
            "critic": verdict(dice.random() < 0.5),
            "proposer": {"idea": dice.choice(moves or "abc")},
            "scorer": {"score": dice.randint(0, 11)},
            "router": {"reason": "Why not", "route": dice.choice(["Helper", "other", "Nobody"])},
            "voter": {"best": dice.randint(1, 2)},
        }
        if asked.role in filled:
            return Say(json.dumps(filled[asked.role]))
        sum_ = {"expression": f"6 / {dice.randrange(3)}"}
        return dice.choice(
            [
                Say(dice.choice(["Done.", "Done.", "FAILED: no", "I am not sure."]), thinking="Hm."),
                Say('{"thought": "Fine", "action": {"answer": "Done."}}'),
                Say("Thought: Fine\nAnswer: Done."),
                Say(json.dumps({"thought": "A sum", "action": {"tool": "calculator", "args": sum_}})),
                Say("Two.", [("calculator", sum_), ("notes", {"text": "Half way"})], thinking="Hm."),
                Say("", [("calculator", sum_)]),
                call("Helper", task="Help"),
            ]
        )

    return reply


def random_agent(strategy, dice):
    return {
        "strategy": {"use": strategy, **dice.choice(OPTIONS.get(strategy, [{}]))},
        "model": dice.choice(MODELS),
        "protocol": dice.choice(["auto", "auto", "json", "text"]),
        "tools": ["calculator", {"use": "agent", "agent": "Helper"}],
        "agents": [{"name": "Helper", "tools": ["calculator"], "strategy": dice.choice(["react", "reflexion"])}],
        "memory": dice.choice([{}, {"summarize_every": 2, "notes": True}, {"shorten_every": 1}]),
        "task": "Use 1 2 3 4",
    }


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_run_ends_within_its_limits_and_can_be_drawn(run, workspace, stand_in, strategy, seed):
    dice = random.Random(f"{strategy} {seed}")
    limits = {
        "steps": dice.choice([2, 7, 40]),
        "tokens": dice.choice([1500, 6000, 10**6]),
        "cost_usd": dice.choice([0.01, 5]),
    }
    moves = dice.choice([{}, {"escalate": {"to": STRONG}}, {"downgrade": {"to": CHEAP, "at": 0.2}}])
    agent = {**random_agent(strategy, dice), **moves, "limits": limits, "tell_steps_left": dice.random() < 0.3}
    finished = run(random_model(seed), **agent)
    end = finished.end
    assert end.type == "end" and end.reason != "error", end
    assert len(stand_in.requests) <= end.steps <= limits["steps"]
    assert end.tokens <= limits["tokens"] and end.cost_usd <= limits["cost_usd"]
    assert (end.answer is not None) == (end.reason == "answered")
    feed = Feed(workspace.watch(finished.id))
    assert len(feed.since(0)["patches"]) == len(finished.events)
    assert all(feed.packet(finished.of("request")[0].step)["request"] for _ in stand_in.requests[:1])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_resuming_from_any_point_gives_the_same_run(run, finish, workspace, stand_in, strategy, seed):
    agent = random_agent(strategy, random.Random(f"{strategy} {seed}"))
    whole = run(random_model(seed), **agent, limits={"steps": 500, "tokens": 10**7, "cost_usd": 100})
    for last in range(len(whole.events) - 1, 0, -1):
        kept = interrupt(workspace, whole.id, after=last)
        stand_in.requests.clear()
        again = finish(workspace.runs.resume(whole.id))
        assert (again.end.reason, again.end.answer) == (whole.end.reason, whole.end.answer), last
        assert "packet_changed" not in again.notices, last
        if whole.end.reason in ("answered", "rejected"):  # Any other ending cuts branches off wherever they are.
            assert outline(again.events) == outline(whole.events), last
            assert len(stand_in.requests) == whole.end.steps - sum(event.type == "reply" for event in kept)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_fork_at_any_point_replays_and_pays_only_for_new_steps(run, finish, workspace, stand_in, strategy, seed):
    dice = random.Random(f"fork {strategy} {seed}")
    latest = run(
        random_model(seed), **random_agent(strategy, dice), limits={"steps": 500, "tokens": 10**7, "cost_usd": 100}
    )
    for _ in range(8):
        event = dice.choice(
            [
                e
                for e in latest.events
                if e.type in ("observation", "plan", "request") or getattr(e, "tool", "") == "calculator"
            ]
        )
        settings = dice.choice([{"text": "Be kind."}, {"model": dice.choice(MODELS)}])
        edits = {"observation": {"text": "7"}, "action": {"args": {"expression": "8"}}, "request": settings}
        stand_in.requests.clear()

        edit = Edit(event.seq, **edits.get(event.type, {"plan": [Subtask(id=99, task="Mine")]}))
        forked = finish(workspace.runs.fork(latest.id, edit))

        assert forked.end.reason != "error", (event, forked.end)
        new = [reply for reply in forked.of("reply") if not reply.copied]
        assert len(new) <= len(stand_in.requests) <= sum(not request.copied for request in forked.of("request"))
        assert forked.end.cost_usd == pytest.approx(sum(reply.cost_usd for reply in new))
        assert {r.path for r in latest.of("reply") if r.seq < event.seq} <= {
            r.path for r in forked.of("reply") if r.copied
        }
        assert len(Feed(workspace.watch(forked.id)).since(0)["patches"]) == len(forked.events)
        latest = dice.choice([latest, forked])
