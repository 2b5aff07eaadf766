"""Getting leave for a call: the person's approval, and after a crash, their word before it is made again."""

import itertools
from collections.abc import Awaitable, Callable

from engine.conversation.scope import Scope
from engine.events import Action, Dispatch, Observation, Question, Response
from engine.log import narration, privacy
from engine.runtime.breakpoints import Stepper
from engine.support.text import one_line
from engine.tool import ToolError
from engine.tools.toolbox import ReadyTool
from engine.values.event_parts import Json, PendingCall

Use = Callable[[Action], Awaitable[Observation]]


async def with_approval(scope: Scope, stepper: Stepper, tool: ReadyTool, action: Action, use: Use) -> Observation:
    if not _could_run(tool, action):
        return await use(action)
    does = one_line(tool.shown(tool.tool.description), 200)
    call = PendingCall(title=tool.info.title, does=does, args=action.args, parameters=tool.info.parameters)
    if response := await stepper.before_call(tool, action, call):
        if response.result is not None:
            return await _typed(scope, tool, action, response)
        call = _with_args(call, response)
    addresses = privacy.addresses_to_approve(scope.log.events, action, tool.reach, _checked(tool, action, call.args))
    asks = tool.needs_approval or bool(addresses or scope.log.find(Question, f"{action.path}/try-1"))
    for_owner = tool.is_owners and (tool.reach.is_service or bool(addresses))
    who = "The agent's owner" if for_owner and asks else "The person"
    for attempt in itertools.count(1) if asks or tool.tool.changes_world else ():
        path = f"{action.path}/try-{attempt}"
        if asks or call.may_have_run:
            question = Question(path=path, text=_question(call, addresses), call=call, for_owner=for_owner)
            response = await scope.wait_for(question := scope.log.add(question))
            if response.declined:
                return _denied(action, response, call.may_have_run, who)
            if for_owner and not question.for_owner:  # An older log put it to the member.
                continue
            call = _with_args(call, response)
        if tool.is_own or not scope.log.find(Dispatch, path):  # The run's own tools carry on from the log.
            scope.log.add(Dispatch(path=path))
            break
        call = call.model_copy(update={"may_have_run": True})
    observation = await use(action.model_copy(update={"args": call.args}))
    privacy.label(observation, tool.reach, _checked(tool, action, call.args))
    if call.args != action.args:
        observation.text += f"\n({who} changed the arguments to: {narration.listed(call.args)})"
    return observation


def _checked(tool: ReadyTool, action: Action, args: Json) -> Json:
    """As the tool will get them."""
    try:
        return dict(tool.arguments(action.model_copy(update={"args": args})))
    except ToolError:
        return args


def _with_args(call: PendingCall, response: Response) -> PendingCall:
    return call if response.args is None else call.model_copy(update={"args": response.args})


async def _typed(scope: Scope, tool: ReadyTool, action: Action, response: Response) -> Observation:
    async def perform(arguments: object) -> str | None:
        if response.declined:
            raise ToolError(response.result)
        return response.result

    observation = await scope.toolbox.use(tool, action, scope.longest_result, perform)
    return observation.model_copy(update={"altered": "typed"})


def _could_run(tool: ReadyTool, action: Action) -> bool:
    """Nobody is asked about a call that its arguments would fail anyway."""
    try:
        tool.arguments(action)
    except ToolError:
        return False
    return True


def _question(call: PendingCall, addresses: list[str]) -> str:
    if call.may_have_run:
        return f"The run was interrupted while it used {call.title}, so this call may have been made. Make it again?"
    if addresses:
        return (
            f"The agent has read private text, and wants to use {call.title} on an address that it wrote itself. "
            f"Whatever is in the address goes to that site. Allow it?\n{' '.join(addresses)}"
        )
    return f"The agent wants to use {call.title}. Allow it?"


def _denied(action: Action, response: Response, may_have_run: bool, who: str) -> Observation:
    what = (
        f"This call was interrupted, and may or may not have taken effect. {who} chose not to repeat it."
        if may_have_run
        else f"{who} did not allow this call, so it was not made."
    )
    text = f"{what} The reason: {response.text}" if response.text else what
    return Observation(path=action.path, id=action.id, text=text, ok=False, seconds=0, failure="denied")
