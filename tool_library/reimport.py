"""Importing an HTTP or MCP tool over one that is saved: what the person keeps, and what changes."""

from engine.tool import Json
from tool_library.http_request import holding, secrets_in
from tool_library.support.secrets import WithSecret

_SECRET_SETTINGS = (*WithSecret.model_fields, "more_secrets")
_THE_SERVICES = ("parameters", "body", "read_only")
_SETTINGS = {
    "description": "its description",
    "url": "its address",
    "method": "its method",
    "headers": "its headers",
    "body": "the form of its body",
    "keep": "the part of the reply that it keeps",
    "seconds": "its time limit",
    "approval": "its approval",
    "checks": "its checks",
}


def identity(settings: Json) -> tuple[str, ...]:
    """Tools with the same one make the same call."""
    method = str(settings.get("method") or "GET").upper()
    return settings["use"], method, *(str(settings.get(name) or "") for name in ("url", "program", "tool"))


def updated(mine: Json, fresh: Json) -> Json:
    """The service says what the call takes. The wording, the secrets and every other setting stay the person's."""
    own = {name: value for name, value in mine.items() if name not in _THE_SERVICES}
    result = {name: value for name, value in (fresh | own).items() if name not in _SECRET_SETTINGS}
    if fresh["use"] == "mcp":
        # A server's new claim to be read-only does not turn approval off.
        result["read_only"] = bool(fresh.get("read_only") and mine.get("read_only"))
        return result | holding(secrets_in(fresh) or secrets_in(mine))
    earlier = _parameters(mine)
    parameters = [new | _own_part(earlier.get(key, {})) for key, new in _parameters(fresh).items()]
    result |= {"parameters": parameters, "headers": _headers(mine, fresh)} | holding(_secrets(mine, fresh))
    return {name: value for name, value in result.items() if value not in ([], {})}


def differences(before: Json, after: Json) -> list[str]:
    """Each as a few words, such as “gains the parameter page”."""
    old, new = _parameters(before), _parameters(after)
    changed = [key for key in new if key in old and _with_defaults(old[key]) != _with_defaults(new[key])]
    groups = {"gains": [key for key in new if key not in old], "loses": [key for key in old if key not in new]}
    found = [f"{verb} {_listed(keys)}" for verb, keys in groups.items() if keys]
    others = [words for name, words in _SETTINGS.items() if _setting(before, name) != _setting(after, name)]
    if changed or others:
        found.append(f"changes {', '.join([*others, *[_listed(changed)] * bool(changed)])}")
    if (secrets := _sent(after)) != _sent(before):
        names = ", ".join(f"“{name}”" for name, *_ in secrets)
        found.append(f"signs in with {names}" if secrets else "sends no secret")
    if bool(before.get("read_only")) != bool(after.get("read_only")):
        found.append("runs without approval" if after.get("read_only") else "asks for approval")
    return found


def _listed(parameters: list[tuple[str, str]]) -> str:
    return f"the parameter{'s' * (len(parameters) > 1)} {', '.join(name for name, _ in parameters)}"


def _setting(settings: Json, name: str) -> object:
    value = settings.get(name)
    return {"method": "GET", "body": "json"}.get(name) if value in (None, "", {}) else value


def _parameters(settings: Json) -> dict[tuple[str, str], Json]:
    """By name and place."""
    given = settings.get("parameters") or []
    if isinstance(given, dict):
        required = given.get("required", ())
        return {(name, ""): {**one, "required": name in required} for name, one in given.get("properties", {}).items()}
    return {(one["name"], one.get("where", "address")): one for one in given}


def _with_defaults(parameter: Json) -> Json:
    return {"type": "string", "required": True, "where": "address"} | parameter


def _own_part(parameter: Json) -> Json:
    wording = {"description": parameter["description"]} if parameter.get("description") else {}
    return wording | ({"required": True} if parameter and parameter.get("required", True) else {})


def _headers(mine: Json, fresh: Json) -> Json:
    own, new = mine.get("headers") or {}, fresh.get("headers") or {}
    if _setting(mine, "body") != _setting(fresh, "body"):  # It would name the wrong form.
        own = {name: value for name, value in own.items() if name.lower() != "content-type"}
    return {name: value for name, value in new.items() if name.lower() not in map(str.lower, own)} | own


def _secrets(mine: Json, fresh: Json) -> list[Json]:
    """One that was chosen for this import takes the place that it is sent in."""
    if _sent(mine) == _sent(fresh):
        return secrets_in(mine)
    taken = {part for name, _, place in _sent(fresh) for part in (name, place)}
    kept = [one for one in secrets_in(mine) if not taken & {one["secret"], WithSecret.model_construct(**one).place}]
    return [*kept, *secrets_in(fresh)]


def _sent(settings: Json) -> list[tuple[str, str, tuple[str, str]]]:
    """Each secret's name, how it is sent, and where."""
    secrets = (WithSecret.model_construct(**one) for one in secrets_in(settings))
    return [(str(one.secret), one.secret_as, one.place) for one in secrets]
