"""Every way that a run ends without an answer: why, and what would help."""

from engine.events import Action, AnyEvent, Observation, Reason
from engine.spec import Limits
from engine.wording import count, duration, money, one_line

_MOST_FINDINGS = 5


class Ending(Exception):
    """Raised anywhere inside a run to end it."""

    def __init__(self, reason: Reason, why: str, advice: str, setting: str | None = None) -> None:
        super().__init__(f"{why} {advice}")
        self.reason, self.why, self.advice, self.setting = reason, why, advice, setting


def limit_reached(reason: Reason, limits: Limits) -> Ending:
    match reason:
        case "step_limit":
            why = f"The agent reached its limit of {count(limits.steps or 0, 'step')} before it had an answer."
            return Ending(reason, why, "Raise the Steps limit, or give it a smaller task.", "limits.steps")
        case "token_limit":
            why = f"Too little was left of the limit of {count(limits.tokens or 0, 'token')} to finish a step."
            advice = "Raise the Tokens limit. Each step sends everything again, so later steps use more."
            return Ending(reason, why, advice, "limits.tokens")
        case "cost_limit":
            why = f"Too little was left of the cost limit of {money(limits.cost_usd)} to finish a step."
            return Ending(reason, why, "Raise the Cost limit, or choose a cheaper model.", "limits.cost_usd")
        case _:
            why = f"The agent reached its time limit of {duration(limits.seconds or 0)}."
            return Ending(reason, why, "Raise the Time limit, or choose a faster model.", "limits.seconds")


def stopped() -> Ending:
    return Ending("stopped", "You stopped the run.", "Run it again when you are ready.")


def circling() -> Ending:
    return Ending(
        "stuck",
        "The agent kept making the same call and getting the same result, even after a warning.",
        "Say in the Instructions what to do when a tool does not help, or choose a stronger model.",
        "instructions",
    )


def unusable_replies(what: str) -> Ending:
    return Ending("stuck", what, "Reword the task, or choose another model.", "model")


def replies_too_long(length: int) -> Ending:
    return Ending(
        "token_limit",
        f"Two replies in a row were cut off, the last after {count(length, 'token')}.",
        "Raise “Longest reply” under Advanced, or ask for a shorter answer. "
        "If it is already higher than that, the model's context window is full.",
        "reply_tokens",
    )


def refused(explanation: str) -> Ending:
    why = f"The model refused this request. {explanation}".strip()
    return Ending("refused", why, "Reword the task or the Instructions, or choose another model.", "instructions")


def window_full(detail: str = "") -> Ending:
    return Ending(
        "error",
        f"The conversation is longer than this model can read. {detail}".strip(),
        "Shorten the task or the Instructions, or choose a model with a larger context window.",
        "model",
    )


def cannot_replay(step: int) -> Ending:
    return Ending(
        "error",
        f"This run cannot be resumed: step {step} would now send the model something other than it did. "
        "Loopglass or one of the tools has changed since the run began.",
        "Run the task again from the start.",
    )


def our_fault(error: Exception) -> Ending:
    return Ending(
        "error",
        f"Loopglass hit a fault of its own ({type(error).__name__}).",
        "Run it again. If it happens again, please report it with the details shown in the terminal.",
    )


def found_so_far(events: list[AnyEvent]) -> list[str]:
    """The latest distinct results, each with the call that gave it."""
    actions = {event.id: event for event in events if isinstance(event, Action)}
    findings = (
        f"{one_line(', '.join(map(str, actions[event.id].args.values())) or actions[event.id].tool, 80)}"
        f" → {one_line(event.text, 240)}"
        for event in events
        if isinstance(event, Observation) and event.ok
    )
    return list(dict.fromkeys(findings))[-_MOST_FINDINGS:]
