"""ReAct: think, act, observe, and go round again until there is an answer (Yao et al., 2022)."""

from engine.run import Run
from engine.strategies.base import Strategy


async def react(run: Run, task: str) -> str:
    chat = run.conversation(task)
    while True:
        reply = await chat.ask()
        if not reply.calls:
            return reply.text
        chat.observe(await run.act(reply.calls))


REACT = Strategy(
    id="react",
    title="ReAct",
    summary="Think, act, look, repeat. Best when each step depends on the last.",
    cost="One step for each tool call, and one for the answer.",
    loop=react,
    steps=lambda options: (1, 10),
    lit_lines={"start": "run.conversation(", "request": "chat.ask(", "action": "run.act(", "end": "return reply.text"},
    warms_up=True,
)
