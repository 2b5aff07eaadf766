"""Reflexion: try, have a critic judge the try, and go again with its lessons (Shinn et al., 2023)."""

from pydantic import BaseModel, Field

from engine.conversation.structured import Form
from engine.events import Verdict
from engine.log.endings import Ending, Rejected
from engine.run import Run
from engine.spec import ModelName, Strict, Text, Whole
from engine.strategies.base import SmokeTest, Strategy, setting
from engine.strategies.diagram import ANSWER, INSTRUCTIONS, TOOLS, Box, Diagram
from engine.strategies.react import react
from engine.support.text import bullets, count, paragraphs

CRITERIA = "It answers exactly what was asked, and agrees with the tool results."
CRITIC = """\
You are a critic. Judge the attempt against the criteria, and pass it only if it meets them all. \
If it does not, say what to do differently next time."""

CRITIC_EXAMPLES = """\
Task: What do 4 moorings cost?
Tool results:
- mooring → A mooring costs 85 euros.
Answer: It costs 85 euros.
{"feedback": "The task asks for 4 moorings, but the answer is for one. Multiply 85 by 4.", "passed": false}
---
Task: How much larger is Lake Orl than Lake Esk?
Tool results:
- Orl Esk area → Esk: 18 ha. Orl: 61 ha.
- 61 - 18 → 43
Answer: It is 43 ha larger.
{"feedback": "The task asks for the difference, and the answer gives it.", "passed": true}"""


class Judgement(BaseModel):
    feedback: str = Field(description="what is wrong and how to mend it, or what makes it right")
    passed: bool = Field(description="true or false")


class ReflexionPrompts(Strict):
    critic: Text = setting(CRITIC, "Critic")
    critic_examples: Text = setting(CRITIC_EXAMPLES, "Worked examples for the critic")
    lessons: Text = setting(
        "Your earlier attempts were not accepted. Use these lessons:", "Introducing the lessons from earlier attempts"
    )


class ReflexionOptions(Strict):
    criteria: Text = setting(CRITERIA, "What a good answer must do")
    attempts: Whole = setting(3, "Attempts", ge=1, le=20)
    critic_model: ModelName | None = setting(None, "Critic's model")
    steps_each: Whole = setting(8, "Most steps for one attempt", ge=1, le=1_000)
    prompts: ReflexionPrompts = ReflexionPrompts()


async def reflexion(run: Run, task: str) -> str:
    options = run.options(ReflexionOptions)
    lessons: list[str] = []
    for number in range(1, options.attempts + 1):
        attempt = run.branch(f"attempt/{number}").begin("attempt", f"Attempt {number}")
        answer, answered = await try_it(attempt, paragraphs(task, bullets(options.prompts.lessons, lessons)), options)

        critic = run.branch(f"critique/{number}").begin("critique", f"Critique {number}")
        evidence = bullets("Tool results:", attempt.findings()) or "No tool gave a result."
        judgement = await judge(critic, f"Task: {task}\n{evidence}\nAnswer: {answer}", options)
        verdict = critic.record(Verdict(passed=answered and judgement.passed, feedback=judgement.feedback))
        critic.finish("")
        if verdict.passed:
            return answer
        lessons.append(verdict.feedback)
    why = f"The critic accepted none of {count(options.attempts, 'attempt')}. Its last verdict: {lessons[-1]}"
    advice = "Allow more attempts, ease the criteria, or choose a stronger model."
    raise Rejected(why, advice, "strategy.attempts", work=answer if answered else None)


async def try_it(run: Run, brief: str, options: ReflexionOptions) -> tuple[str, bool]:
    """An attempt that gets stuck is a lesson too."""
    try:
        return run.finish(await react(run.changed(most_steps=options.steps_each), brief)), True
    except Ending as ending:
        if not ending.is_own_failure:
            raise
        return run.finish(f"No answer. {ending.why}", "failed"), False


async def judge(run: Run, attempt: str, options: ReflexionOptions) -> Judgement:
    prompt = f"{options.prompts.critic}\nThe criteria: {options.criteria.strip() or CRITERIA}"
    form = Form("critic", Judgement, prompt, options.prompts.critic_examples)
    return await run.changed(model=options.critic_model).consult(form, attempt)


_ATTEMPT = Box(
    "Attempt",
    "action",
    about="The agent tries the task with these instructions and tools, and with the lessons of earlier attempts.",
    holds=(INSTRUCTIONS, TOOLS, "steps_each", "prompts.lessons"),
    lit_by=("attempt",),
)
_CRITIQUE = Box(
    "Critique",
    "thought",
    about="A critic passes the attempt, or says what to do differently next time.",
    holds=("criteria", "attempts", "critic_model", "prompts.critic", "prompts.critic_examples"),
    lit_by=("critique",),
)

REFLEXION = Strategy(
    id="reflexion",
    title="Reflexion",
    summary="Try, get a critic's verdict, and try again with its lessons. Best when you can say what good looks like.",
    cost="Each attempt costs a ReAct run and a step for the critic.",
    loop=reflexion,
    steps=lambda options: (2, options.attempts * (options.steps_each + 2)),
    shape="attempts",
    options=ReflexionOptions,
    diagram=Diagram((_ATTEMPT, _CRITIQUE, ANSWER), back=("Critique", "Attempt")),
    lit_lines={"attempt": "try_it(", "critique": "judge(", "end": "return answer"},
    warms_up=True,
    smoke_test=SmokeTest({"attempts": 2}),
)
