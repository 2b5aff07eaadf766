"""Replacing and removing files, and who is affected."""

from io import BytesIO

import pytest

from engine.errors import UserError
from engine.inventory.collection_users import CollectionUsers
from engine.spec import AgentSpec
from tests.support.stand_in import call

SALES, GUIDE = "town,total\nOslo,4\n", "Staff get 27 days of leave."


def agent(name, *tools):
    return AgentSpec.model_validate({"name": name, "tools": tools})


def reading(kind="search_docs", **files):
    return {"use": kind, **(files or {"collections": ["Mine"]})}


def pupil(workspace):
    link = workspace.door.join(workspace.teaching.classroom.code, "", "Pupil", "here")
    return workspace.of(workspace.door.member_with(workspace.door.enter(link)))


@pytest.mark.parametrize("name", ["a.txt", "A.TXT"])
def test_a_replacement_never_takes_a_second_file_with_it(bench, name):
    before = [bench.upload("a.txt", "First."), bench.upload("b.txt", "Second.")]

    with pytest.raises(UserError, match=r"has another file called “a\.txt”"):
        bench.upload(name, "Third.", replaces="b.txt")

    assert [file.sha256 for file in bench.collection.files] == [file.sha256 for file in before]
    assert [bench.inventory.blobs.path(file.sha256).read_text() for file in before] == ["First.", "Second."]


@pytest.mark.both_stores
def test_a_namesake_that_arrives_during_a_replacement_is_kept(bench):
    bench.upload("b.txt", "Second.")

    def meanwhile(*_):
        if not bench.collection.file("a.txt"):
            bench.upload("a.txt", "First.")

    class Slow(BytesIO):
        def read(self, size):
            meanwhile()
            return super().read(size)

    with pytest.raises(UserError, match="changed or deleted meanwhile"):
        bench.inventory.collections.add(bench.collection, "a.txt", Slow(b"Third."), replaces="b.txt")

    assert [bench.inventory.blobs.path(f.sha256).read_text() for f in bench.collection.files] == ["First.", "Second."]


@pytest.mark.parametrize("given", ["in a collection", "by name", "in a deleted collection"])
@pytest.mark.parametrize("gone", ["sales.csv", "guide.txt"])
def test_an_agent_answers_from_the_files_that_are_left_and_never_from_samples(workspace, stand_in, given, gone):
    collections, tools = workspace.inventory.collections, []
    for kind, name, text in (("run_sql", "sales.csv", SALES), ("search_docs", "guide.txt", GUIDE)):
        collections.add(collection := collections.create(name), name, BytesIO(text.encode()))
        tools.append(reading(kind, files=[name]) if given == "by name" else reading(kind, collections=[collection.id]))
    saved = workspace.agents.save(agent("Clerk", *tools))
    workspace.agents.publish(saved)
    holder, member = collections.find(gone), pupil(workspace)

    collections.delete(holder) if "deleted" in given else collections.remove(holder, holder.files[0])

    for space, [asked] in ((workspace, workspace.agents.published()), (member, member.teachers_agents())):
        stand_in.script(call("run_sql", sql="SELECT * FROM sales"), call("search_docs", query="leave"), "Done.")
        live = space.runs.start(asked.spec, "A task", asked)
        assert live.finished.result(30).answer == "Done."
        start, *events = space.runs.events(live.id)
        table, passage = (event for event in events if event.type == "observation")
        empty, found, tool = (table, passage, 0) if gone == "sales.csv" else (passage, table, 1)
        assert empty.is_empty and empty.text.startswith("There are no") and empty.text in str(stand_in.requests[-3])
        assert ("27 days" if gone == "sales.csv" else "Oslo") in found.text
        assert start.tools[tool].files == {}


def test_a_tool_that_was_never_given_files_has_the_samples(bench):
    [never], [emptied] = bench.tools("run_sql"), bench.tools({"use": "run_sql", "files": []})

    assert (list(never.info.files), list(emptied.info.files)) == (["sample-shop.sqlite"], [])


def test_everyone_who_reads_a_collection_is_named(workspace, bench):
    bench.upload("guide.txt", GUIDE)
    agents = workspace.agents
    clerk = agents.save(agent("Clerk", reading()))
    agents.publish(moved := agents.save(agent("Moved", reading())))
    agents.save(agent("Moved", "calculator"), moved)
    agents.save(agent("Boss", {"use": "agent", "agent": "Clerk"}))
    agents.save(agent("Picky", reading(files=["Mine/guide.txt"])))
    agents.save(agent("Stranger", "search_docs"))
    agents.delete(agents.save(agent("Deleted", reading())))

    others = {"Boss (through Clerk)", "Moved (published)", "Picky"}
    assert set(CollectionUsers(agents).names(bench.collection)) == {"Clerk", *others}
    with_past = CollectionUsers(agents, with_past=True).names(bench.collection, other_than=clerk.id)
    assert set(with_past) == {*others, "Moved", "Deleted"}


def test_a_copied_collection_takes_none_of_a_members_room(workspace):
    workspace.teaching.set_rules(file_megabytes=1)
    collections = pupil(workspace).inventory.collections
    collections.add(first := collections.create("First"), "a.log", BytesIO(b"A line.\n" * 80_000))

    collections.add(copy := collections.copy(first, "Second"), "b.log", BytesIO(b"Short."))

    assert [len(collections.find(one.id).files) for one in (first, copy)] == [1, 2]
    with pytest.raises(UserError, match="may take 1 MB"):
        collections.add(copy, "c.log", BytesIO(b"Another.\n" * 80_000))
