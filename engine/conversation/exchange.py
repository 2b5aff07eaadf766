"""One packet, growing with one model. It turns replies into Thoughts and calls, and mistakes into feedback."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from engine.conversation.packet import Packet
from engine.conversation.scope import Scope
from engine.conversation.system_prompt import RequestSetup
from engine.events import Action, Notice, NoticeKind, Reply, Request, Thought
from engine.guidance.choice import Choice
from engine.log import endings
from engine.log.endings import Ending, WindowFull
from engine.models.base import CallResult, Setup
from engine.protocols.base import Reading, RequestedCall, assistant, user
from engine.support.strict_json import read_object
from engine.support.text import paragraphs
from engine.tools.toolbox import ReadyTool, main_argument
from engine.values.event_parts import Completion, Json, ToolInfo, Written

_MOVED_TO_JSON = "So from here on it is asked to write its tool calls as JSON."


@dataclass(frozen=True)
class Call:
    action: Action
    tool: ReadyTool | None
    provider_id: str


@dataclass(frozen=True)
class Turn:
    """What the model wants: some calls, or with none, to give `text` as its answer."""

    text: str
    calls: list[Call]
    thought: str = ""


@dataclass(frozen=True)
class _Mistake:
    allowed: int
    """How many in a row are forgiven."""
    notice: str
    feedback: str


_MISTAKES: dict[NoticeKind, _Mistake] = {
    "empty_reply": _Mistake(
        1,
        "The model's reply was empty, so it was asked again.",
        "Your reply was empty. Carry on with the task, or give your answer.",
    ),
    "reply_cut": _Mistake(
        1,
        "The reply was cut off at its length limit, so none of it was used. The model was asked to be briefer.",
        "Your reply was cut off at the length limit and was discarded. Reply again, much more briefly.",
    ),
    "reply_rejected": _Mistake(
        2,
        "The provider rejected the model's reply, so the model was asked again.",
        "Your reply did not fit the required format and was discarded. Try again.",
    ),
    "wrong_format": _Mistake(
        2,
        "The reply held neither an Action nor an Answer, so the model was shown the format again.",
        "That reply was not in the format.",
    ),
    "sent_back": _Mistake(2, "The reply could not be used, so it was sent back.", "That reply could not be used."),
}


class OutOfDate(Exception):
    """The packet cannot be carried on: its model, instructions or protocol changed, or it is not what was logged."""


class Exchange:
    last_reply: Reply

    def __init__(self, scope: Scope, setup: RequestSetup, packet: Packet, who: str = "", returns: int = 0) -> None:
        """`who` names the planner, critic or scorer, when the model has a form that may go back `returns` times."""
        self._returns = returns
        self._scope, self._setup, self._who, self.packet = scope, setup, who, packet
        self._change, self._differs_from_log = scope.change_at(scope.next_step), False
        self.model, self._protocol, self._toolbox = setup.model, setup.protocol, setup.toolbox

    @property
    def is_out_of_date(self) -> bool:
        logged = self._scope.log.find(Request, self._scope.next_step)
        if self._differs_from_log and not (logged and logged.after):  # Logged steps are replayed first.
            return True
        return self._scope.change_at(self._scope.next_step) is not self._change

    async def ask(self) -> Turn:
        """Ask until the model gives something usable. Each try is a step."""
        mistakes: Counter[str] = Counter()
        while True:
            if self.is_out_of_date:
                raise OutOfDate
            self.last_reply = await self._scope.call_model(self._setup, self.packet)
            request = self._scope.log.find(Request, self.last_reply.path)
            self._differs_from_log |= request is not None and request.hash != self.packet.hash
            if turn := self._understand(self.last_reply, mistakes):
                return turn

    def report(self, results: Sequence[CallResult], task: str, note: str) -> None:
        note = paragraphs(self._protocol.reminder(task), note)
        self.packet.add("result", self._protocol.report(self.model, results, note) if results else [user(note)])

    def narrow(self, tools: Sequence[ToolInfo], choice: Choice) -> None:
        """Hold the next reply to this choice, where the protocol has a schema. The prefix stays as it is."""
        allowed = [tool for tool in tools if choice.may_call and tool.name not in choice.without]
        schema = self._protocol.reply_schema(allowed, choice.may_answer or not allowed)
        narrowed = self.model.open("", Setup(schema=schema)).get("response_format")
        self.packet.response_format = None if narrowed == self.packet.opening.body.get("response_format") else narrowed

    def _understand(self, reply: Reply, mistakes: Counter[str]) -> Turn | None:
        content = reply.content
        match content.outcome:
            case "refused":
                raise endings.refused(content.detail or content.text)
            case "overflow":
                raise WindowFull(content.detail)
            case "tools_refused":
                if self._scope.agent.protocol != "auto":
                    raise endings.ToolsRefused(content.detail)
                self._scope.notice(reply.path, "tools_refused", f"{content.detail} {_MOVED_TO_JSON}")
                raise OutOfDate
            case "paused":  # The provider wants its unfinished turn back as it is.
                self.packet.add("reply", [self.model.repeat(content, [])])
                return None
            case "cut":
                self._after_cut(reply, mistakes)
                return None
            case "unusable":
                if not self._correct(reply, "reply_rejected", mistakes, detail=content.detail):
                    raise self._gave_up("The provider rejected three of the model's replies in a row.")
                return None
        reading = (
            _as_written(reply.written, content) if reply.written and not self._who else self._protocol.read(content)
        )
        if not reading.correction and self._scope.log.find(Notice, f"{reply.path}/wrong_format"):
            reading = Reading("", correction="Use the format.")  # It could not be read then, so no call was made.
        if reading.thought:
            self._scope.log.add(Thought(path=reply.path, text=reading.thought))
        if self._who and not reading.answer:
            if self._correct(reply, "sent_back", mistakes, detail=reading.correction, said=content.text):
                return None
            raise self._gave_up(reading.correction)
        if reading.correction:
            if self._correct(reply, "wrong_format", mistakes, detail=reading.correction, said=content.text):
                return None
            if not reading.answer:
                raise endings.unusable_replies("Three replies in a row held neither an Action nor an Answer.")
            text = "The model never used the format, so its plain reply stands as the answer."
            self._scope.notice(reply.path, "unlabelled_answer", text)
        elif not (reading.requested_calls or reading.answer):
            if self._correct(reply, "empty_reply", mistakes):
                return None
            raise endings.unusable_replies("The model's reply was empty twice in a row.")
        return self._accept(reply, reading)

    def _after_cut(self, reply: Reply, mistakes: Counter[str]) -> None:
        request = self._scope.log.find(Request, reply.path)
        if request and request.cut_by:
            raise endings.limit_reached(request.cut_by, self._scope.log.start.agent.limits)
        if not self._correct(reply, "reply_cut", mistakes):
            too_long = endings.replies_too_long(reply.output_tokens)
            raise self._gave_up("It was cut off at the length limit.") if self._who else too_long

    def _gave_up(self, problem: str) -> Ending:
        return endings.unusable_output(self._who, problem) if self._who else endings.unusable_replies(problem)

    def _correct(
        self, reply: Reply, kind: NoticeKind, mistakes: Counter[str], detail: str = "", said: str = ""
    ) -> bool:
        """Tell the model what was wrong with its reply, unless it has been told often enough."""
        mistake = _MISTAKES[kind]
        mistakes[kind] += 1
        if mistakes.total() > self._returns if self._who else mistakes[kind] > mistake.allowed:
            return False
        self._scope.notice(reply.path, kind, f"{mistake.notice} {detail}" if kind == "sent_back" else mistake.notice)
        self.packet.add("reply", [assistant(said.strip() or "(no usable reply)")])
        self.packet.add("result", [user(f"{mistake.feedback}\n{detail}".strip())])
        return True

    def _accept(self, reply: Reply, reading: Reading) -> Turn:
        calls = [self._call(reply, number, requested) for number, requested in enumerate(reading.requested_calls, 1)]
        if (
            reading.kept is None
            and reply.content.calls
            and all(requested.bare for requested in reading.requested_calls)
        ):
            message = assistant(reply.content.text)  # Native calls that nobody asked for, and that get no results.
        elif reading.kept is None:
            message = self.model.repeat(reply.content, [call.provider_id for call in calls])
        else:
            message = assistant(reading.kept)
            text = "The model wrote on past its Action and made up a result. That part was dropped."
            self._scope.notice(reply.path, "made_up_result", text)
        self.packet.add("reply", [message])
        return Turn(reading.answer, calls, reading.thought)

    def _call(self, reply: Reply, number: int, requested: RequestedCall) -> Call:
        tool = self._toolbox.find(requested.name, loosely=requested.bare)
        arguments = _arguments(requested, tool)
        path = f"{reply.path}/call/{number}"
        logged = self._scope.log.find(Action, path)  # A fork may have given the step another number.
        fallback_id = logged.id.partition("@")[0] if logged else f"call_{reply.step}_{number}"
        repeated = any(call.id == requested.id for call in reply.content.calls[: number - 1])
        provider_id = fallback_id if repeated or not requested.id else requested.id
        action = Action(
            path=path,
            id=provider_id,
            tool=tool.info.name if tool else requested.name,
            args=arguments or {},
            unreadable=str(requested.arguments) if arguments is None else None,
        )
        return Call(action, tool, provider_id)


async def ask_afresh(open_exchange: Callable[[], Exchange]) -> Turn:
    """For a question that needs no memory."""
    while True:
        with suppress(OutOfDate):
            return await open_exchange().ask()


def _as_written(written: Written, content: Completion) -> Reading:
    """A person's words are not parsed, so nothing in them can be mistaken for a label."""
    call_id = content.calls[0].id if content.calls else ""
    return Reading(
        written.thought, [RequestedCall(written.tool, written.args, call_id)] if written.tool else [], written.answer
    )


def _arguments(requested: RequestedCall, tool: ReadyTool | None) -> Json | None:
    if isinstance(requested.arguments, dict):
        return requested.arguments
    text = requested.arguments.strip()
    if text in ("", "null", '""'):
        return {}
    written = read_object(text)
    if written is not None or not requested.bare:
        return written
    field = main_argument(tool.info) if tool else "input"
    if field is None:
        return {}
    named = text.removeprefix(field).lstrip()  # As in search(query="Ada").
    return {field: named[1:].strip(" \"'") if named != text and named.startswith("=") else text}
