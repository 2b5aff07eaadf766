"""A run as OpenTelemetry spans, in the GenAI conventions. They are made from its log once it has ended, on a thread of
their own, so that no collector can slow a run."""

import json
import logging
import os
import threading
import time
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from queue import Full, Queue
from typing import Any, cast

from engine.events import Action, AnyEvent, End, Observation, Reply, Request, Section, SectionEnd, Start
from engine.log.paths import is_guided_call
from engine.support.model_id import ModelId

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_PATIENCE_AT_EXIT_SECONDS = 3
_PROVIDERS = {"local": "llama.cpp"}

logger = logging.getLogger(__name__)


def send(events: Sequence[AnyEvent]) -> None:
    is_on = any(map(os.environ.get, _ENDPOINTS)) and os.environ.get("OTEL_SDK_DISABLED", "").lower() != "true"
    if is_on and isinstance(events[-1], End):
        try:
            _waiting().put_nowait(events)
        except Full:
            logger.warning("The collector is too slow, so the spans of run %s were dropped.", events[0].run)


def wait_a_little() -> None:
    """Before the program exits. Not through `atexit`, by when the exporter can no longer be imported."""
    deadline = time.monotonic() + _PATIENCE_AT_EXIT_SECONDS
    while _waiting.cache_info().currsize and _waiting().unfinished_tasks and time.monotonic() < deadline:
        time.sleep(0.02)


@cache
def _waiting() -> "Queue[Sequence[AnyEvent]]":
    queue: Queue[Sequence[AnyEvent]] = Queue(1_000)
    threading.Thread(target=_export, args=[queue], name="tracing", daemon=True).start()
    return queue


def _export(queue: "Queue[Sequence[AnyEvent]]") -> None:
    provider = _provider()
    while events := queue.get():
        if provider:
            _Spans(provider.get_tracer("loopglass"), events).record()
            if queue.empty():
                provider.force_flush()
        queue.task_done()


def _provider() -> Any:
    """Our own, not the global one: the Anthropic SDK would add a second span for a call there."""
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        logger.warning("No spans are sent, since the extra is missing. Start once with: scripts/start.py --with-otel")
        return None
    resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", "loopglass")})
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_queue_size=50_000))
    return provider


class _Spans:
    def __init__(self, tracer: Any, events: Sequence[AnyEvent]) -> None:
        self._tracer, self._events, self._start = tracer, events, cast(Start, events[0])
        self._open: dict[str, Any] = {}
        self._with_content = os.environ.get(_CONTENT, "").lower() in ("true", "span_only", "span_and_event")

    def record(self) -> None:
        for event in self._events:
            if not event.copied:
                self._note(event)

    def _note(self, event: AnyEvent) -> None:
        match event:
            case Start():
                about = {"agent.name": event.agent.name, **_model(str(event.agent.model))}
                self._begin(
                    event, "invoke_agent", event.agent.name, about, {"input.messages": _said("user", event.asked)}
                )
            case Section(kind="agent"):
                about = {"agent.name": event.title}
                self._begin(event, "invoke_agent", event.title, about, {"input.messages": _said("user", event.text)})
            case Request():
                about = {**_model(event.model), "request.max_tokens": event.max_tokens}
                self._begin(event, "chat", about["request.model"], about, {})
            case Action():
                about = {"tool.name": event.tool, "tool.call.id": event.id, "tool.type": "function"}
                self._begin(event, "execute_tool", event.tool, about, {"tool.call.arguments": json.dumps(event.args)})
                if is_guided_call(event):
                    self._open[event.path].set_attribute("loopglass.guidance", True)
            case Reply():
                usage = {"usage.input_tokens": event.input_tokens, "usage.output_tokens": event.output_tokens}
                about = {**usage, "response.finish_reasons": [event.stop_reason or "stop"]}
                self._end(event, event.path, about, {"output.messages": _said("assistant", event.content.text)})
            case Observation():
                self._end(event, event.path, {}, {"tool.call.result": event.text}, None if event.ok else "tool_error")
            case SectionEnd():
                self._end(event, event.path, {}, {}, "failed" if event.status == "failed" else None)
            case End():
                for path in list(self._open)[:0:-1]:
                    self._end(event, path, {}, {}, event.reason)
                self._mark_unsourced(event.unsourced)
                content = {"output.messages": _said("assistant", event.answer or "")}
                self._end(event, "", {}, content, None if event.reason == "answered" else event.reason)

    def _mark_unsourced(self, figures: list[str]) -> None:
        """The figures are part of the answer, so they are sent only with content."""
        span = self._open[""]
        span.set_attribute("loopglass.unsourced.count", len(figures))
        if figures and self._with_content:
            span.set_attribute("loopglass.unsourced.figures", figures)

    def _begin(
        self, event: AnyEvent, operation: str, name: str, about: dict[str, Any], content: dict[str, Any]
    ) -> None:
        from opentelemetry import context, trace

        holders = (span for path, span in reversed(self._open.items()) if not path or event.path.startswith(f"{path}/"))
        parent = next((trace.set_span_in_context(span) for span in holders), context.Context())
        about = {"operation.name": operation, "conversation.id": self._start.run, **about}
        kind = trace.SpanKind.CLIENT if operation == "chat" else trace.SpanKind.INTERNAL
        self._open[event.path] = self._tracer.start_span(
            f"{operation} {name}", parent, kind, self._attributes(about, content), start_time=_nanoseconds(event)
        )

    def _end(
        self, event: AnyEvent, path: str, about: dict[str, Any], content: dict[str, Any], error: str | None = None
    ) -> None:
        from opentelemetry.trace import StatusCode

        if span := self._open.pop(path, None):
            span.set_attributes(self._attributes(about, content))
            if error:
                span.set_attribute("error.type", error)
                span.set_status(StatusCode.ERROR)
            span.end(_nanoseconds(event))

    def _attributes(self, about: dict[str, Any], content: dict[str, Any]) -> dict[str, Any]:
        return {f"gen_ai.{name}": value for name, value in (about | (content if self._with_content else {})).items()}


def _model(model: str) -> dict[str, Any]:
    parsed = ModelId.parse(model)
    provider, name = parsed.back_end, parsed.name
    return {"provider.name": _PROVIDERS.get(provider, provider), "request.model": name or provider}


def _said(role: str, text: str) -> str:
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}], ensure_ascii=False)


def _nanoseconds(event: AnyEvent) -> int:
    return round(datetime.fromisoformat(event.at).timestamp() * 1000) * 1_000_000
