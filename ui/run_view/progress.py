"""Where the run stands: the status line and the four meters."""

from engine.events import Action, AnyEvent, End, Observation, Question, Request, Response, Section, Start, Thought
from engine.log import narration
from engine.log.paths import PathIndex, is_guided_call
from engine.log.spent import Spent
from engine.spec import Limits
from engine.support.text import count, duration, money
from engine.values.event_parts import Json
from ui.run_view.patch import Patch, item_id


def meters(limits: Limits, spent: Spent, free: bool) -> Json:
    def meter(used: float, limit: float | None, text: str) -> Json:
        return {"text": text, "share": min(1, used / limit) if limit else 0}

    cost = "free" if free else money(None) if spent.unpriced else f"{money(spent.cost_usd)} of {money(limits.cost_usd)}"
    about = "about " * spent.estimated
    return {
        "steps": meter(spent.steps, limits.steps, f"{spent.steps:,} of {limits.steps:,}"),
        "tokens": meter(spent.tokens, limits.tokens, f"{about}{spent.tokens:,} of {limits.tokens:,}"),
        "cost": meter(spent.known_cost, limits.cost_usd, cost if free or spent.unpriced else about + cost),
        "time": {"limit": limits.seconds, "text": duration(limits.seconds or 0)},  # The browser runs the clock.
    }


def limits_in_words(limits: Limits) -> dict[str, str]:
    return {
        "steps": count(limits.steps or 0, "step"),
        "tokens": count(limits.tokens or 0, "token"),
        "cost_usd": money(limits.cost_usd),
        "seconds": duration(limits.seconds or 0),
    }


class Progress:
    def __init__(self, start: Start) -> None:
        self._start, self._spent = start, Spent()
        self._tools: dict[str, str] = {}
        self._paths = PathIndex()

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._spent.count(event)
        self._paths.note(event)
        free = all(model.free for model in self._start.models.values())
        patch.state |= {"elapsed": event.elapsed, "meters": meters(self._start.agent.limits, self._spent, free)}
        if all(model.scripted for model in self._start.models.values()):
            patch.state["meters"] |= {name: {"text": "not counted", "share": 0} for name in ("tokens", "cost")}
        step = self._spent.steps
        thinking = "Thinking" if self._paths.titles(event.path) else f"Thinking about step {step}"

        def now(phase: str, status: str, caption: str, focus: str) -> None:
            status = ": ".join([*self._paths.titles(event.path)[-1:], status])
            patch.state["now"] = {"phase": phase, "status": status, "caption": caption, "step": step, "focus": focus}
            patch.state["now"] |= {"waits": True} if isinstance(event, Question) else {}

        match event:
            case Start():
                labels = ", ".join(model.label for model in event.models.values())
                patch.state["about"] = {"agent": event.agent.name, "model": labels, "origin": narration.origin(event)}
                now("start", "Task received", "The agent has been given its task.", item_id("task", ""))
            case Request():
                caption = "The model is reading everything so far, and deciding what to do."
                now("thought", thinking, caption, item_id("thought", event.path))
            case Thought():
                caption = "The model has decided what to do."
                now("thought", thinking, caption, item_id("thought", event.path))
            case Action() if is_guided_call(event):
                tool = self._tools[event.id] = narration.tool_title(self._start, event)
                caption = f"Loopglass is using {tool} for the model, which did not ask for it."
                now("guidance", f"Loopglass is using {tool}", caption, item_id("action", event.path))
            case Observation() if is_guided_call(event):
                caption = (
                    f"{self._tools[event.id]} {'gave a result' if event.ok else 'failed'}. The model is asked next."
                )
                now("guidance", "Loopglass has looked", caption, item_id("observation", event.path))
            case Action():
                tool = self._tools[event.id] = narration.tool_title(self._start, event)
                now("action", f"Using {tool}", f"The agent is using {tool}.", item_id("action", event.path))
            case Observation():
                outcome = "gave a result" if event.ok else "failed, and said why"
                caption = f"{self._tools[event.id]} {outcome}. That goes back to the model."
                now("observation", "Reading the result", caption, item_id("observation", event.path))
            case Section():
                now("thought", "Starting", f"{event.title} has begun.", item_id("section", event.path))
            case Question() if event.is_pause:
                caption = "Nothing is sent until you go on."
                now("notice", event.text.rstrip("."), caption, item_id("step", event.path.removesuffix("/pause")))
            case Question() if event.step or (event.call and event.call.why == "played"):
                now("thought" if event.step else "action", "Your turn", event.text, item_id("question", event.path))
            case Question(for_owner=True):
                caption = "The agent's owner has been asked to allow this call."
                now("notice", "Waiting for approval", caption, item_id("question", event.path))
            case Question():
                now(
                    "notice",
                    "Waiting for you",
                    "The agent needs your approval." if event.call else "The agent has a question.",
                    item_id("question", event.path),
                )
            case Response():
                now("start", "Carrying on", "The agent has your answer.", item_id("response", event.path))
            case End():
                answered = event.reason == "answered"
                caption = "The agent has its answer, so the loop stops." if answered else event.why
                now("answer" if answered else "failed", narration.ending_words(event), caption, "ending")
