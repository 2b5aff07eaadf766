"""Moving to a stronger model when the agent struggles, and to a cheaper one when its budget runs low."""

import re

from engine.conversation.scope import Scope
from engine.events import Notice, NoticeKind, Question, Reply, Request
from engine.log.spent import Spent
from engine.models.base import Model, Usage
from engine.spec import Trigger
from engine.support.text import money

# Doubt about its own work, in the first person. "Maybe" and "might" are too common in good answers to count.
_HEDGES = re.compile(
    r"\bi(?:['’]m| am) (?:\w+ )?(?:not (?:\w+ )?(?:sure|certain|confident)|unsure|uncertain|unable to|confused)"
    r"|\bi (?:really )?(?:do not|don['’]t) (?:really )?(?:know|understand)"
    r"|\bi (?:cannot|can['’]t|could not|couldn['’]t) (?:be sure|determine|tell|say|figure|work (?:it |this )?out)"
    r"|\bi (?:may|might|could) be wrong|\b(?:my best|just a) guess|\bi have no idea|^not sure\b|\bhard to say\b"
    r"|\bне (?:совсем |вполне |очень )?уверена?\b|\bне знаю\b|\bзатрудняюсь\b|\bмогу ошибаться\b|\bтрудно сказать\b"
    r"|\bсложно сказать\b|\bне могу (?:точно )?(?:определить|сказать|понять)\b|\bпонятия не имею\b"
    r"|(?:我也?|^|[，。,])不(?:太|是很|能)?(?:确定|確定)(?!性)|我也?不太?(?:知道|清楚)|无法(?:确定|判断)|無法(?:確定|判斷)"
    r"|没有?把握|沒有?把握|很难说|很難說|我猜"
    r"|\bno estoy segur[oa]\b|\bje ne suis pas sûre?\b|\bich bin (?:mir )?nicht sicher\b",
    re.IGNORECASE | re.MULTILINE,
)


def hedge_in(text: str) -> str | None:
    found = _HEDGES.search(text)
    return found[0].strip("，。,") if found else None


def next_model(scope: Scope) -> Model:
    """The log has the last word, since the choice can depend on what other branches had spent by then."""
    logged, paused = scope.log.find(Request, scope.next_step), scope.log.find(Question, f"{scope.next_step}/pause")
    if request := logged or (paused and paused.step and paused.step.request):
        return scope.models[request.model]
    return scope.models[scope.change_at(scope.next_step).model or scope.role.model or _model_now(scope)]


def _model_now(scope: Scope) -> str:
    """A short budget wins over a struggle."""
    downgrade = scope.agent.downgrade
    if downgrade and scope.steps.share_used >= downgrade.at:
        label = scope.log.start.models[downgrade.to].label
        text = f"{downgrade.at:.0%} of the budget is used, so the agent moves to {label}."
        scope.notice(scope.agent_path, "downgraded", text, model=downgrade.to)
    moved = _move(scope, "downgraded") or _move(scope, "escalated")
    return str(moved.model if moved else scope.agent.model)


def escalate(scope: Scope, last: Reply, trigger: Trigger, why: str) -> bool:
    """Move to the stronger model after the reply `last`, if this agent may. Later steps everywhere then use it."""
    escalation, downgraded = scope.agent.escalate, _move(scope, "downgraded")
    if not escalation or trigger not in escalation.on or scope.role.model or last.model == escalation.to:
        return False
    if (downgraded and downgraded.seq < last.seq) or scope.change_at(last.path).model:
        return False
    text = f"{why} So the agent moves to {scope.log.start.models[escalation.to].label}."
    scope.notice(scope.agent_path, "escalated", text, model=escalation.to)
    return True


def compare_cost(scope: Scope) -> None:
    strong = scope.models.get(scope.agent.escalate.to) if scope.agent.escalate else None
    replies = [event for event in scope.log.events if isinstance(event, Reply)]
    if strong is None or not replies:
        return
    costs = [
        reply.cost_usd
        if reply.model == strong.id
        else strong.cost(Usage(reply.input_tokens, reply.output_tokens, cache_read=reply.cached_tokens))
        for reply in replies
    ]
    estimate = None if None in costs else sum(cost or 0 for cost in costs)
    if estimate == 0:  # A free model leaves nothing to save.
        return
    text = (
        f"Cost of this run: {money(Spent.in_log(scope.log.events).cost_usd)}. "
        f"Estimate for the same steps on {scope.log.start.models[strong.id].label} throughout: {money(estimate)}."
    )
    scope.notice("", "cost_comparison", text)


def _move(scope: Scope, kind: NoticeKind) -> Notice | None:
    return scope.log.find(Notice, f"{scope.agent_path}{kind}")
