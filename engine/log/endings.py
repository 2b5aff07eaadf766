"""Every way that a run ends without an answer: why, and what would help."""

from engine.events import Action, AnyEvent, Observation, Reason, Section, SectionEnd
from engine.spec import Limits
from engine.support.text import count, duration, money, one_line

SHARED_CAP = "cap"
"""An `end` has this as its setting when it was no limit of the agent's own."""
_MOST_FINDINGS = 5


class Ending(Exception):
    """Raised anywhere inside a run to end it."""

    def __init__(self, reason: Reason, why: str, advice: str, setting: str | None = None) -> None:
        super().__init__(f"{why} {advice}")
        self.reason, self.why, self.advice, self.setting = reason, why, advice, setting

    @property
    def is_own_failure(self) -> bool:
        """True when one part of the work went wrong, and the run as a whole could go on."""
        return self.reason in ("stuck", "rejected")


class Rejected(Ending):
    def __init__(self, why: str, advice: str, setting: str | None = None, work: str | None = None) -> None:
        super().__init__("rejected", why, advice, setting)
        self.work = work


class WindowFull(Ending):
    def __init__(self, detail: str = "") -> None:
        super().__init__(
            "error",
            f"The conversation is longer than this model can read. {detail}".strip(),
            "Shorten the task or the Instructions, or choose a model with a larger context window.",
            "model",
        )
        self.detail = detail


class ToolsRefused(Ending):
    def __init__(self, why: str) -> None:
        super().__init__("error", why, "Set “How it asks for tools” to JSON, or choose another model.", "protocol")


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
        "Raise “Longest reply” under “More about the model”, beside the instructions, or ask for a shorter answer. "
        "If it is already higher than that, the model's context window is full.",
        "reply_tokens",
    )


def refused(explanation: str) -> Ending:
    why = f"The model refused this request. {explanation}".strip()
    return Ending("refused", why, "Reword the task or the Instructions, or choose another model.", "instructions")


def unusable_output(who: str, problem: str) -> Ending:
    return Ending(
        "stuck",
        f"The {who}'s reply could not be used, even after it was sent back twice. {problem}".strip(),
        f"Choose a stronger model, or reword the {who}'s prompt.",
        "strategy",
    )


def out_of_own_steps(steps: int) -> Ending:
    why = f"It had no result after {count(steps, 'step')}, the most that one part of the work may take."
    return Ending("stuck", why, "Allow more steps in the strategy's settings.", "strategy")


def our_fault(error: Exception) -> Ending:
    return Ending(
        "error",
        f"Loopglass hit a fault of its own ({type(error).__name__}).",
        "Run it again. If it happens again, please report it with the details shown in the terminal.",
    )


def found_so_far(events: list[AnyEvent]) -> list[str]:
    """The latest distinct results, each with the call or the part of the work that gave it."""
    sources: dict[str, str] = {}
    findings: list[str] = []
    for event in events:
        match event:
            case Action():
                sources[event.path] = ", ".join(map(str, event.args.values())) or event.tool
            case Section(kind="subtask" | "attempt" | "stage"):
                sources[event.path] = event.text or event.title
            case Observation(ok=True) | SectionEnd(status="done") if event.path in sources:
                findings.append(f"{one_line(sources[event.path], 80)} → {one_line(event.text, 240)}")
    return list(dict.fromkeys(findings))[-_MOST_FINDINGS:]
