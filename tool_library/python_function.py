"""A tool from a Python function. Its code is only parsed here, and only ever run in the sandbox."""

import ast
from typing import Any

from pydantic import Field

from engine.tool import Json, Reach, Supplies, Tool, ToolError, ToolKind
from tool_library.support.sandbox import SandboxLimits, run_code
from tool_library.support.schemas import Argument, object_of, plain

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "None": "null"}
_TYPES |= {"dict": "object", "Dict": "object", "list": "array", "List": "array", "Sequence": "array"}
CALL = """
import json as _json
_value = {name}(**_arguments)
'' if _value is None else _value if isinstance(_value, str) else _json.dumps(_value, ensure_ascii=False, default=str)
"""


class Function(SandboxLimits):
    code: str = Field(min_length=1, max_length=50_000)


def function_in(code: str) -> ast.FunctionDef:
    """The last function whose name does not start with an underscore. Those before it can be its helpers."""
    try:
        module = ast.parse(code)
    except SyntaxError as error:
        raise ToolError(f"line {error.lineno} is not valid Python: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise ToolError("the code is nested too deeply, or holds characters that Python does not allow.") from None
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]
    if not functions:
        raise ToolError("the code has no function. Start one with “def”, as in def area(width: float) -> float:")
    return functions[-1]


def _build(options: Function, supplies: Supplies) -> Tool:
    import docstring_parser

    function = function_in(options.code)
    documented = docstring_parser.parse(ast.get_docstring(function) or "")
    if not documented.description:
        raise ToolError(
            f"{function.name} has no docstring, which tells the model what it does. "
            'Under its first line, add one like """Gives the area of a room."""'
        )
    arguments = arguments_of(function, {param.arg_name: param.description or "" for param in documented.params})
    schema, sent_as = object_of(arguments)

    async def call(given: Json) -> str:
        values = {
            argument.name: given[name] for argument, name in zip(arguments, sent_as, strict=True) if name in given
        }
        printed, text = await run_code(options.code, options, CALL.format(name=function.name), {"_arguments": values})
        return text or printed

    reach = Reach(private="results")  # The person's code may hold their rates or rules.
    return Tool(documented.description.strip(), schema, call, seconds=2 * options.seconds + 10, reach=reach)


def arguments_of(function: ast.FunctionDef, descriptions: dict[str, str]) -> list[Argument]:
    signature = function.args
    if signature.vararg or signature.kwarg or signature.posonlyargs:
        raise ToolError(f"{function.name} may have only named arguments, with no *args, **kwargs or /.")
    defaults = [*[None] * (len(signature.args) - len(signature.defaults)), *signature.defaults, *signature.kw_defaults]
    arguments = []
    for argument, default in zip([*signature.args, *signature.kwonlyargs], defaults, strict=True):
        if argument.annotation is None:
            raise ToolError(
                f"“{argument.arg}” has no type. Write it like “{argument.arg}: str” or “{argument.arg}: float”."
            )
        schema = {
            **_schema(argument.annotation),
            "description": descriptions.get(argument.arg),
            "default": _value(default),
        }
        arguments.append(Argument(argument.arg, plain(schema), required=default is None))
    return arguments


def _schema(annotation: ast.expr, depth: int = 0) -> Json:
    generic = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    inner = annotation.slice if isinstance(annotation, ast.Subscript) else ast.Tuple([])
    parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
    name = str(getattr(generic, "attr", None) or getattr(generic, "id", None) or getattr(generic, "value", ""))
    if isinstance(annotation, ast.BinOp):
        name, parts = "Union", [annotation.left, annotation.right]
    if name == "Literal":
        return {"enum": list(map(_value, parts))}
    if name in ("Optional", "Union") and depth < 10:
        return {"anyOf": [_schema(part, depth + 1) for part in parts]}
    if name not in _TYPES or depth >= 10:
        raise ToolError(
            f"the type on line {annotation.lineno} cannot come from a model. "
            "Use str, int, float, bool, list, dict or Literal."
        )
    return {
        "type": _TYPES[name],
        **({"items": _schema(parts[0], depth + 1)} if parts and _TYPES[name] == "array" else {}),
    }


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.Constant(value):
            return value
    return None


PYTHON_FUNCTION = ToolKind(
    id="python_function",
    title="Python function",
    summary="A function that you write, with types and a docstring. It runs in the sandbox.",
    build=_build,
    options=Function,
    shelf="own",
)
