"""Examples of calling an agent from a program, to copy."""

import json
import shlex
from typing import Any

import streamlit as st

from engine.records import SavedAgent
from ui import frame
from ui.server import workspace
from ui.urls import site
from ui.widgets import input_fields

_PYTHON = """\
import json, os, sys, time, urllib.request

def call(path, body=None):
    headers = {{"Authorization": "Bearer " + os.environ["LOOPGLASS_API_TOKEN"]}}
    data = body and json.dumps(body).encode()
    request = urllib.request.Request({api!r} + path, data, headers)
    try:
        return json.load(urllib.request.urlopen(request))
    except urllib.error.HTTPError as refusal:
        sys.exit(json.load(refusal)["error"])

run = call("/runs", {body!r})
while run["status"] == "running":
    time.sleep(0.5)
    run = call("/runs/" + run["id"])
print(run["output"] or run["answer"] or sys.exit(run["why"]))
if run["unsourced"]:
    print(run["caution"], file=sys.stderr)
"""
_CURL = """\
curl {api}/runs -H "Authorization: Bearer $LOOPGLASS_API_TOKEN" \\
  -H "Content-Type: application/json" -d {body}

# Follow it live, with the id that came back:
curl -N {api}/runs/ID/events -H "Authorization: Bearer $LOOPGLASS_API_TOKEN"
"""


def show(agent: SavedAgent) -> None:
    api, spec = f"{site()}/api", agent.spec
    body: dict[str, Any] = {"agent": agent.id, "task": spec.example_task[:300] or "Your task"}
    if spec.inputs:
        body["inputs"] = dict.fromkeys((field.name for field in spec.inputs), "") | input_fields.examples(spec.inputs)
    st.write(
        "Put a token in `LOOPGLASS_API_TOKEN`, and keep Loopglass running. `/api/openapi.json` describes every route."
    )
    if any(one.id == agent.id for one in workspace().agents.published()):
        body["version"] = "published"
        st.write("These call the published version. Leave `version` out for the newest.")
    st.page_link(frame.page("Settings"), label="Make a token in Settings", icon=":material/key:")
    st.code(
        _CURL.format(api=shlex.quote(api), body=shlex.quote(json.dumps(body, ensure_ascii=False))),
        "bash",
        wrap_lines=True,
    )
    st.code(_PYTHON.format(api=api, body=body), "python", wrap_lines=True)
    st.subheader("As a tool of another assistant (MCP)")
    st.write("Add this to the assistant's MCP settings, with your token in it.")
    by_address = {
        "type": "http",
        "url": f"{api}/mcp?agent={agent.id}",
        "headers": {"Authorization": "Bearer YOUR_TOKEN"},
    }
    st.code(json.dumps({"mcpServers": {"loopglass": by_address}}, indent=2), "json", wrap_lines=True)
    if workspace().is_owner:
        st.write("Or have it start this command, which needs no token and works while Loopglass is closed:")
        st.code(shlex.join(["loopglass", "mcp", spec.name]), "bash", wrap_lines=True)
