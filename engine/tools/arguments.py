"""A tool's arguments: the schema that the model sees, and checking what the model sent against it."""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Union

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from engine.errors import FieldErrors
from engine.support.strict_json import well_formed_json
from engine.support.validation import explain
from engine.tool import Json, Tool, ToolError

_BOUNDS = {"minLength": "min_length", "maxLength": "max_length", "minimum": "ge", "maximum": "le"}
_BOUNDS |= {"exclusiveMinimum": "gt", "exclusiveMaximum": "lt"}
_PLAIN_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": int | float, "boolean": bool, "null": None}


def schema_of(tool: Tool) -> Json:
    return tool.arguments if isinstance(tool.arguments, dict) else _schema_of_class(tool.arguments)


@lru_cache(maxsize=128)
def _schema_of_class(arguments: type[BaseModel]) -> Json:
    schema = arguments.model_json_schema()
    for noise in (schema, *schema["properties"].values()):
        noise.pop("title", None)
    schema.pop("description", None)
    return schema


def checked_arguments(shape: type[BaseModel] | Json, given: Json) -> Any:
    """An instance of the class, or for a schema a dictionary. Either way, "5" has become 5 where it should."""
    required = shape.get("required", ()) if isinstance(shape, dict) else _required(shape)
    given = {name: value for name, value in given.items() if value is not None or name in required}
    model = _model(shape, extra="ignore") if isinstance(shape, dict) else shape
    try:
        checked = model.model_validate(given)
    except ValidationError as error:
        raise ToolError(explain(error, model)) from error
    return checked.model_dump(by_alias=True, exclude_unset=True) if isinstance(shape, dict) else checked


def edited_arguments(schema: Json, given: Json) -> Json:
    """For arguments that a person typed. Raises `FieldErrors`, which say what is wrong with each."""
    problems = {name: f"“{name}” is not one of its arguments." for name in given if name not in schema["properties"]}
    args: Json = {}
    for name, part in schema["properties"].items():
        alone = {"properties": {name: part}, "required": [name] if name in schema.get("required", ()) else []}
        try:
            args |= checked_arguments(alone, well_formed_json({name: given[name]} if name in given else {}))
        except (ToolError, ValueError) as error:
            problems[name] = str(error)
    if problems:
        raise FieldErrors(problems)
    return args


def _required(shape: type[BaseModel]) -> list[str]:
    return [name for name, field in shape.model_fields.items() if field.is_required()]


def _model(schema: Json, extra: Literal["allow", "ignore"]) -> type[BaseModel]:
    # Fields go by aliases, since a schema's names need not be Python's.
    fields: dict[str, Any] = {
        f"field_{number}": (
            _type(part),
            Field(... if name in schema.get("required", ()) else None, alias=name, **_bounds(part)),
        )
        for number, (name, part) in enumerate(schema["properties"].items())
    }
    config = ConfigDict(extra=extra, coerce_numbers_to_str=True, allow_inf_nan=False)
    return create_model("arguments", __config__=config, **fields)


def _bounds(schema: Json) -> Json:
    return {ours: schema[theirs] for theirs, ours in _BOUNDS.items() if theirs in schema}


def _type(schema: Json) -> Any:
    if choices := schema.get("enum"):
        return Annotated[Literal[tuple(choices)], BeforeValidator(partial(_choice, choices))]
    if alternatives := schema.get("anyOf"):
        return Union[tuple(map(_type, alternatives))]  # noqa: UP007
    match schema.get("type"):
        case "object":
            return _model(schema, extra="allow") if schema.get("properties") else dict[str, Any]
        case "array":
            return list[_type(schema.get("items", {}))]  # type: ignore[misc]
        case kind:
            return _PLAIN_TYPES.get(str(kind), Any)


def _choice(choices: list[Any], value: Any) -> Any:
    alike = [choice for choice in choices if str(choice).casefold() == str(value).casefold()]
    return alike[0] if len(alike) == 1 else value
