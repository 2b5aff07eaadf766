"""A name goes on leading to its agent after a rename, and never to another."""

import pytest

from engine.errors import UserError
from engine.spec import AgentSpec


@pytest.mark.both_stores
def test_a_former_name_finds_the_agent_until_another_takes_it(workspace):
    agents = workspace.agents
    renamed = agents.rename(agents.rename(agents.save(AgentSpec(name="Desk")), "Front desk"), "Reception")

    assert agents.find(" DESK ") == agents.find("front  desk") == (renamed.spec, renamed)
    assert agents.formerly_named("Reception") is None
    other = agents.save(AgentSpec(name="Desk"))
    assert agents.find("Desk")[1] == other

    agents.delete(other)
    with pytest.raises(UserError, match="no agent called “Desk”"):
        agents.find("Desk")
    agents.delete(renamed)
    assert agents.formerly_named("Front desk") is None


def test_an_example_comes_before_a_former_name(workspace):
    renamed = workspace.agents.rename(workspace.agents.save(AgentSpec(name="Maths helper")), "Sums")

    assert (workspace.agents.find("Maths helper")[1], workspace.agents.formerly_named("Maths helper")) == (
        None,
        renamed,
    )
