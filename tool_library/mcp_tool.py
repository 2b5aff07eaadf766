"""One tool of an MCP server. Its schema is kept as it was when it was added, so the server cannot change it unseen."""

from pydantic import Field, model_validator

from engine.tool import Json, Reach, Result, Supplies, Tool, ToolKind, address_arguments
from tool_library.http_request import Address
from tool_library.support.schemas import arguments_in, object_of, plain
from tool_library.support.secrets import WithSecret


class Server(WithSecret):
    url: Address | None = None
    program: str | None = Field(default=None, max_length=200)
    """A name in the owner's mcp.json. No agent holds a command."""

    @model_validator(mode="after")
    def _one_of_them(self) -> "Server":
        if bool(self.url) == bool(self.program):
            raise ValueError("give either the server's url, or the name of a program in mcp.json")
        return self


class ServerTool(Server):
    tool: str = Field(min_length=1, max_length=200)
    parameters: Json = Field(default_factory=dict)
    read_only: bool = False
    """What the server says of it. Any other tool needs approval by default."""
    seconds: int = Field(default=60, ge=1, le=3_600)


def _build(options: ServerTool, supplies: Supplies) -> Tool:
    arguments = arguments_in(plain({"type": "object", **options.parameters}))
    schema, names = object_of(arguments)

    async def call(given: Json) -> Result:
        from tool_library.support.mcp_client import call_tool

        values = {argument.name: given[name] for argument, name in zip(arguments, names, strict=True) if name in given}
        server = Server.model_validate(options.model_dump(include=set(Server.model_fields)))
        return await call_tool(server, options.tool, values, supplies)

    reach = Reach(private="results", addresses=address_arguments, is_service=True)  # Many servers fetch pages.
    description = f"Calls {options.tool}."
    return Tool(description, schema, call, options.seconds, changes_world=not options.read_only, reach=reach)


MCP = ToolKind(
    id="mcp",
    title="MCP server",
    summary="Tools from a server that speaks the Model Context Protocol.",
    build=_build,
    options=ServerTool,
    touches="network",
    shelf="own",
)
