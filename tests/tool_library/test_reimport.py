"""Importing over saved tools, and finding what uses a secret."""

from engine.inventory.secret_users import users_of_secret
from engine.spec import AgentSpec, ToolUse
from tool_library.reimport import differences, identity, updated

CALL = {"use": "http", "url": "https://yard.example/planks"}
MINE = {
    **CALL,
    "name": "Stock",
    "description": "Says what is in the yard.",
    "parameters": [{"name": "wood", "description": "In English."}, {"name": "old", "required": False}],
    "headers": {"X-Yard": "north"},
    "keep": "items",
    "approval": True,
    "secret": "Yard",
}
FRESH = {
    **CALL,
    "name": "listPlanks",
    "description": "GET planks",
    "method": "GET",
    "parameters": [
        {"name": "wood", "type": "integer", "description": "Wood", "required": False, "where": "address"},
        {"name": "page", "required": False},
    ],
}


def test_an_update_takes_the_services_parameters_and_keeps_the_rest():
    tool = updated(MINE, FRESH)

    assert identity(MINE) == identity(FRESH)
    assert all(tool[name] == value for name, value in MINE.items() if name != "parameters")
    assert [(p["name"], p.get("description"), p["required"]) for p in tool["parameters"]] == [
        ("wood", "In English.", True),
        ("page", None, False),
    ]
    assert differences(MINE, tool) == [
        "gains the parameter page",
        "loses the parameter old",
        "changes the parameter wood",
    ]
    assert (updated(tool, FRESH), differences(MINE, FRESH)[-1]) == (tool, "sends no secret")


def test_a_secret_chosen_for_the_import_takes_only_its_own_place():
    second = {"secret": "App", "secret_as": "header", "secret_field": "X-App"}

    both, swapped = updated(MINE, FRESH | second), updated(MINE, FRESH | {"secret": "Newer"})

    assert (both["secret"], both["more_secrets"]) == ("Yard", [second])
    assert (swapped["secret"], "more_secrets" in swapped) == ("Newer", False)


def test_an_mcp_tool_keeps_its_wording_its_secret_and_its_approval():
    call = {"use": "mcp", "url": "https://yard.example/mcp", "tool": "cut"}
    mine = {**call, "name": "Saw", "description": "Mine.", "secret": "Yard", "seconds": 5, "read_only": False}
    schema = {"type": "object", "properties": {"length": {"type": "number"}}}

    tool = updated(mine, {**call, "name": "cut", "description": "Theirs.", "parameters": schema, "read_only": True})

    assert (tool, differences(mine, tool)) == ({**mine, "parameters": schema}, ["gains the parameter length"])


def test_what_an_import_replaces_is_kept_and_can_be_restored(workspace):
    custom = workspace.inventory.custom
    tool = custom.save(ToolUse(**MINE))

    replaced = custom.save_over(tool.id, ToolUse(**FRESH))
    custom.save_over(tool.id, ToolUse(**FRESH))

    [version] = custom.versions(tool.id)
    assert (replaced.name, replaced.definition.description, custom.all(True)) == ("Stock", "GET planks", [replaced])
    assert custom.save_over(tool.id, version.definition) == tool
    assert [one.definition for one in custom.versions(tool.id)] == [replaced.definition, tool.definition]


def test_a_secrets_users_include_second_keys_and_agents_that_hand_work_on(workspace):
    second = {"secret": "App", "secret_as": "header", "secret_field": "X-App"}
    workspace.inventory.custom.save(ToolUse(**MINE, more_secrets=[second]))
    workspace.agents.save(AgentSpec(name="Clerk", tools=[{"use": "custom", "tool": "Stock"}]))
    workspace.agents.save(AgentSpec(name="Manager", tools=[{"use": "agent", "agent": "Clerk"}]))
    workspace.agents.save(AgentSpec(name="Searcher", tools=["web_search"]))

    def users(name, **built_in):
        return users_of_secret(name, workspace.inventory.custom, workspace.agents.saved(), built_in)

    assert users("App") == users("Yard") == (["Stock"], ["Clerk", "Manager"])
    assert (users("Spare"), users("Brave", web_search="Web search")) == (([], []), (["Web search"], ["Searcher"]))
