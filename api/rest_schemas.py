"""What the HTTP API takes and gives, and its OpenAPI description, which is made from the same classes."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from engine.spec import Strict

_ERRORS = {
    "401": "The token is missing or wrong.",
    "403": "The class's rules do not allow this model or tool.",
    "404": "There is no such agent or run.",
    "413": "The body or the task is too large.",
    "422": "The body, or the agent's set-up, is wrong.",
    "429": "Too many runs, or the spending cap is reached. See Retry-After.",
}


class NewRun(Strict):
    agent: str = Field(description="A saved agent's name or id, or an example's name.")
    task: str = Field(default="", description="It may be left out if there are inputs or attachments.")
    inputs: dict[str, Any] | None = Field(default=None, description="A value for each of the agent's inputs, by name.")
    version: int | Literal["published"] | None = Field(default=None, description="The newest, if it is left out.")
    after: str | None = Field(default=None, description="The id of a run that this task follows up.")


class RunStatus(BaseModel, title="Run"):
    id: str
    agent: str
    version: int | None
    task: str
    status: str = Field(description="running, waiting, interrupted, or the reason for which it ended.")
    reason: str | None = None
    answer: str | None = None
    output: dict[str, Any] | None = Field(
        default=None, description="The result fields. One that was not found is null."
    )
    unsourced: list[str] = Field(
        default=[], description="The answer's figures that are in neither the task nor any result."
    )
    caution: str | None = Field(default=None, description="A sentence about those figures, to show with the answer.")
    why: str | None = Field(default=None, description="Why there is no answer, or what it is waiting for.")
    steps: int | None = None
    tokens: int | None = None
    cost_usd: float | None = None


class Agent(BaseModel):
    id: str
    name: str
    description: str
    version: int
    published_version: int | None
    inputs: list[dict[str, Any]]
    output: list[dict[str, Any]]


class Error(BaseModel):
    error: str


def description() -> dict[str, Any]:
    run, run_id = _json(_ref(RunStatus)), {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
    resume = [
        {"name": n, "in": at, "schema": {"type": "integer"}}
        for n, at in (("Last-Event-ID", "header"), ("after", "query"))
    ]
    files = {"properties": {"attachments": {"type": "array", "items": {"type": "string", "format": "binary"}}}}
    form = {"multipart/form-data": {"schema": {"allOf": [_ref(NewRun), files]}}}
    stream = {"text/event-stream": {"schema": {"type": "string"}}}
    start = _operation("startRun", "Start a run", run, "201", *_ERRORS)
    events = _operation(
        "followRun", "A run's events, each with its seq as its id, up to its end", stream, "200", "401", "404"
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Loopglass", "version": "1"},
        "security": [{"token": []}],
        "paths": {
            "/api/agents": {
                "get": _operation(
                    "listAgents", "Your saved agents", _json({"type": "array", "items": _ref(Agent)}), "200", "401"
                )
            },
            "/api/runs": {"post": start | {"requestBody": {"required": True, "content": _json(_ref(NewRun)) | form}}},
            "/api/runs/{id}": {
                "parameters": [run_id],
                "get": _operation("getRun", "How a run stands", run, "200", "401", "404"),
            },
            "/api/runs/{id}/events": {"parameters": [run_id], "get": events | {"parameters": resume}},
            "/api/runs/{id}/stop": {
                "parameters": [run_id],
                "post": _operation("stopRun", "Stop a run", run, "200", "401", "404"),
            },
        },
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {_name(shape): shape.model_json_schema() for shape in (NewRun, RunStatus, Agent, Error)},
        },
    }


def _operation(id: str, summary: str, content: dict[str, Any], status: str, *errors: str) -> dict[str, Any]:
    failures = {code: {"description": _ERRORS[code], "content": _json(_ref(Error))} for code in errors}
    return {
        "operationId": id,
        "summary": summary,
        "responses": {status: {"description": summary, "content": content}, **failures},
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}


def _ref(shape: type[BaseModel]) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{_name(shape)}"}


def _name(shape: type[BaseModel]) -> str:
    return shape.model_config.get("title") or shape.__name__
