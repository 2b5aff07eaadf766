"""Running the tool that the model asked for."""

from engine.errors import UserError
from python_export.parts.agent import Agent, Call
from python_export.parts.run import RUN, Stop, log


def run_tool(agent: Agent, call: Call) -> Call:
    """Whatever goes wrong goes back to the model, so that it can try something else."""
    log("action", id=call.id, tool=call.tool, args=call.args)
    schemas = {tool["name"]: tool["input_schema"] for tool in agent.tools}
    try:
        if call.tool not in schemas:
            raise ValueError(f"There is no tool called “{call.tool}”. The tools are: {', '.join(schemas) or 'none'}.")
        known, required = schemas[call.tool]["properties"], schemas[call.tool].get("required", [])
        if not isinstance(call.args, dict) or any(call.args.get(name) is None for name in required):
            raise ValueError(f"An argument is missing. {call.tool} takes: {', '.join(known)}.")
        if call.tool not in agent.functions | globals():
            raise UserError(f"TOOLS describes {call.tool}, but this script has no function with that name. Write one.")
        args = {name: value for name, value in call.args.items() if name in known and value is not None}
        args |= {name: str(value) for name, value in args.items() if known[name].get("type") == "string"}
        text, ok = str((agent.functions.get(call.tool) or globals()[call.tool])(**args)), True
        RUN.results.append((", ".join(map(str, call.args.values())) or call.tool, text))
    except (Stop, UserError):
        raise
    except Exception as error:
        text, ok = str(error) or "The tool failed.", False
    if len(text) > agent.model.longest_result:  # It is cut at a space, since half a figure would read as a whole one.
        text = f"{text[: agent.model.longest_result].rsplit(' ', 1)[0]}\n[Shortened from {len(text):,} characters.]"
    log("observation", id=call.id, text=text, ok=ok)
    return Call(call.id, call.tool, call.args, text.strip() or "The tool ran and returned nothing.", ok)
