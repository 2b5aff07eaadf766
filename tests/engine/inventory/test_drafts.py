"""Unsaved changes: keeping them, running them and saving them."""

import json

import pytest

from engine.agents.documents import document_of, spec_of
from engine.agents.examples import example_agents
from engine.errors import NotAllowed, UserError
from engine.inventory.drafts import MOST_DRAFTS, Draft
from engine.records import EditConflict
from engine.spec import AgentSpec


def draft_of(saved, members=(), **changes):
    edited = {one.id: {"version": one.version, "document": document_of(one.spec) | its} for one, its in members}
    return Draft(key=saved.id, version=saved.version, document=document_of(saved.spec) | changes, members=edited)


def member_of(workspace):
    workspace.door.join(workspace.teaching.classroom.code, "", "Ada", "here")
    return workspace.of(workspace.teaching.members()[0].id)


@pytest.mark.parametrize("example", example_agents(), ids=lambda example: example.name)
def test_an_untouched_document_is_the_same_agent(example):
    assert spec_of(json.loads(json.dumps(document_of(example))), example) == example


@pytest.mark.both_stores
def test_drafts_are_kept_apart_by_member_and_the_latest_is_known(workspace):
    ada = member_of(workspace)
    for space, key, name in (
        (workspace, "new:1", "A\0"),
        (ada, "new:1", "Hers"),
        (workspace, "new:2", "B"),
        (workspace, "new:1", "C"),
    ):
        space.drafts.keep(Draft(key=key, document={"name": name}))
    ada.drafts.discard("new:2")

    assert [[one.document["name"] for one in space.drafts.all()] for space in (workspace, ada)] == [
        ["C", "B"],
        ["Hers"],
    ]
    assert workspace.drafts.latest_key() == "new:1"


def test_no_draft_makes_way_for_one_too_many(workspace):
    for number in range(MOST_DRAFTS):
        workspace.drafts.keep(Draft(key=f"new:{number}", document={}))

    with pytest.raises(UserError, match="Save or discard some"):
        workspace.drafts.keep(Draft(key="new:more", document={}))
    assert len(workspace.drafts.all()) == MOST_DRAFTS


def test_nothing_is_saved_if_a_changed_sub_agent_was_saved_somewhere_else(workspace):
    agents = workspace.agents
    helper = agents.save(AgentSpec(name="Helper"))
    boss = agents.save(AgentSpec(name="Boss", tools=[{"use": "agent", "agent": helper.id}]))
    workspace.drafts.keep(draft := draft_of(boss, [(helper, {"instructions": "Mine"})], instructions="New"))
    agents.save(AgentSpec(name="Helper", instructions="Theirs"), helper)

    with pytest.raises(EditConflict, match="“Helper” was saved as version 2"):
        workspace.drafts.save(draft, "local")
    assert (agents.get(boss.id).version, workspace.drafts.all()) == (1, [draft])


def test_a_member_can_neither_save_a_handout_nor_run_it_with_a_locked_part_changed(workspace, stand_in):
    saved = workspace.agents.save(AgentSpec(name="Handout", strategy={"use": "pipeline", "stages": ["Maths helper"]}))
    workspace.agents.publish(saved)
    workspace.agents.hand_out(saved.id, ["strategy", "limits", "options"])
    ada = member_of(workspace)
    handout = ada.drafts.handouts()[saved.id]

    def prepare(**changes):
        spec, origin = ada.drafts.runnable(draft_of(handout, **changes))
        return ada.runs.prepared(spec, origin)

    assert prepare(instructions="Hers").agent.instructions == "Hers"
    with pytest.raises(NotAllowed, match="locked “Limits”"):
        prepare(limits={"steps": 3})
    with pytest.raises(NotAllowed, match="cannot be saved"):
        ada.drafts.save(draft_of(handout), "local")
