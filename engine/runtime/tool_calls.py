"""A run's tool calls: each with the person's approval, by the tool or by the run itself, and faulty if it should be."""

import asyncio
from functools import partial
from typing import Any

from engine.conversation.exchange import Call
from engine.conversation.scope import Scope
from engine.events import Action, Observation
from engine.log.log import Log
from engine.runtime import approval
from engine.runtime.breakpoints import Stepper
from engine.runtime.builtin_calls import Delegate, performer
from engine.support.tasks import together, within
from engine.tools.fault_injection import Injection
from engine.tools.toolbox import ReadyTool, call_tool

# Results are logged in the order of their calls, but a slow call holds the others back only this long.
_PATIENCE_SECONDS = 0.2


class ToolCaller:
    def __init__(self, log: Log, stepper: Stepper) -> None:
        self._log, self._stepper = log, stepper
        self._action_ids = {event.id for event in log.events if isinstance(event, Action)}
        faulty = (e for e in log.events if isinstance(e, Observation) and e.altered not in (None, "edited", "typed"))
        self._gone_wrong = {action.tool for event in faulty if (action := log.find(Action, event.path))}

    async def make(self, scope: Scope, calls: list[Call], delegate: Delegate) -> list[Observation]:
        """At the same time. One that the log holds already is not made again."""
        actions = [self._announce(call.action) for call in calls]
        logged = [asyncio.Event() for _ in calls]

        async def one(index: int) -> Observation:
            observation = self._log.find(Observation, actions[index].path)
            if observation is None:
                observation = await self._call(scope, calls[index].tool, actions[index], delegate)
                self._stepper.note(actions[index], observation)
                try:
                    if index:
                        await within(_PATIENCE_SECONDS, logged[index - 1].wait())
                finally:
                    self._log.add(observation)
            logged[index].set()
            return observation

        return await together(one(index) for index in range(len(calls)))

    def _announce(self, action: Action) -> Action:
        if not self._log.find(Action, action.path) and action.id in self._action_ids:
            action.id = f"{action.id}@{action.path}"  # Some servers number each reply's calls from 0.
        self._action_ids.add(action.id)
        return self._log.add(action)

    async def _call(self, scope: Scope, tool: ReadyTool | None, action: Action, delegate: Delegate) -> Observation:
        if tool is None:
            toolbox = scope.toolbox if scope.role.tools else scope.toolbox.bare()
            observation = await toolbox.use(None, action, scope.longest_result)
        else:
            use = partial(self._use, scope, tool, delegate)
            observation = await approval.with_approval(scope, self._stepper, tool, action, use)
        observation.secrecy = observation.secrecy or "public"  # No tool ran.
        return observation

    async def _use(self, scope: Scope, tool: ReadyTool, delegate: Delegate, action: Action) -> Observation:
        async def by_tool(arguments: Any) -> Any:
            with self._log.clock.while_("working"):
                return await call_tool(tool.tool, arguments)

        use = partial(scope.toolbox.use, tool, action, scope.longest_result)
        perform = performer(scope, tool, action, delegate) if tool.is_own else by_tool
        if not tool.fault or (tool.fault_once and action.tool in self._gone_wrong):
            return await use(perform)
        self._gone_wrong.add(action.tool)
        injection = Injection(tool.fault, tool.tool, perform)
        observation = injection.labelled(await use(injection.perform))
        if not observation.altered:
            self._gone_wrong.discard(action.tool)
        return observation
