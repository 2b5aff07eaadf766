"""Reflexion."""

from engine.strategies.reflexion import CRITERIA
from engine.support.text import bullets, paragraphs
from engine.tool import Json
from python_export.parts.agent import Agent, Model, told
from python_export.parts.forms import consult, part
from python_export.parts.loop import react
from python_export.parts.models.in_writing import exactly
from python_export.parts.run import RUN, Stop, log
from python_export.parts.strategies.findings import findings


def reflexion(
    agent: Agent, task: str, *, criteria: str, attempts: int, critic_model: Model | None, steps_each: int, prompts: Json
) -> str:
    """Try, have a critic judge the try, and go again with its lessons."""
    critic = told(agent, f"{prompts['critic']}\nThe criteria: {criteria.strip() or CRITERIA}", critic_model)
    lessons: list[str] = []
    for _ in range(attempts):
        brief, before = paragraphs(task, bullets(prompts["lessons"], lessons)), len(RUN.results)
        answer, has_answered = attempt(told(agent, "", most_steps=steps_each), brief)
        evidence = bullets("Tool results:", findings(before)) or "No tool gave a result."
        verdict = judge(critic, f"Task: {task}\n{evidence}\nAnswer: {answer}", prompts["critic_examples"])
        if has_answered and verdict["passed"]:
            return answer
        lessons.append(verdict["feedback"])
    raise Stop("rejected", f"The critic accepted no attempt. Its last verdict: {lessons[-1]}")


def attempt(agent: Agent, brief: str) -> tuple[str, bool]:
    """An attempt that gets stuck is a lesson too."""
    try:
        return react(agent, brief), True
    except Stop as stop:
        if stop.reason != "stuck":
            raise
        return f"No answer. {stop}", False


def judge(critic: Agent, work: str, examples: str = "") -> Json:
    feedback = part("string", "what is wrong and how to mend it, or what makes it right")
    form = exactly(feedback=feedback, passed=part("boolean", "true or false"))
    verdict: Json = consult(critic, form, work, examples=examples)
    log("verdict", passed=verdict["passed"], feedback=verdict["feedback"])
    return verdict
