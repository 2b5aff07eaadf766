"""Making one call in a run: with the person's leave, by the tool or by the run itself, and faulty if it should be."""

from functools import partial
from typing import TYPE_CHECKING, Any

from engine import approval, own_tools
from engine.events import Action, Observation
from engine.faults import Injection
from engine.log import Log
from engine.toolbox import Equipped, call_tool

if TYPE_CHECKING:
    from engine.run import Run


class Caller:
    def __init__(self, log: Log) -> None:
        faulty = (e for e in log.events if isinstance(e, Observation) and e.altered not in (None, "edited", "typed"))
        self._gone_wrong = {action.tool for event in faulty if (action := log.find(Action, event.path))}

    async def call(self, run: "Run", tool: Equipped | None, action: Action) -> Observation:
        if tool is None:
            toolbox = run.worker.toolbox if run.role.tools else run.worker.toolbox.bare()
            observation = await toolbox.use(None, action, run.longest_result)
        else:
            observation = await approval.with_leave(run, tool, action, partial(self._use, run, tool))
        observation.secrecy = observation.secrecy or "public"  # No tool ran.
        return observation

    async def _use(self, run: "Run", tool: Equipped, action: Action) -> Observation:
        async def by_tool(arguments: Any) -> Any:
            with run.log.clock.while_("working"):
                return await call_tool(tool.tool, arguments)

        use = partial(run.worker.toolbox.use, tool, action, run.longest_result)
        perform = own_tools.performer(run, tool, action) if tool.is_own else by_tool
        if not tool.fault or (tool.fault_once and action.tool in self._gone_wrong):
            return await use(perform)
        self._gone_wrong.add(action.tool)
        injection = Injection(tool.fault, tool.tool, perform)
        observation = injection.labelled(await use(injection.perform))
        if not observation.altered:
            self._gone_wrong.discard(action.tool)
        return observation
