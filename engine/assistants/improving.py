"""The search for a better agent, after GEPA (Agrawal and others, 2025).

A model reads some failures and proposes a change. That is tried on those failures first, and on the other training
cases only if it mends one. Any candidate that is alone in passing some case may be built on, not just the best.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

from engine.analysis.statements import own_figures, states
from engine.assistants import bounds, rewriting
from engine.assistants.improvement import Candidate, Change, Improvement, Tally, verdict_on
from engine.assistants.job import Halted, Job, Unusable
from engine.events import Action, Start
from engine.records import SavedAgent
from engine.runs.runs import Runs
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from engine.support.model_id import ModelId
from engine.support.text import paragraphs

_FAILURES_READ, _MOST_LABELS = 5, 20
_ORDER: tuple[Change, ...] = ("instructions", "tool", "instructions", "strategy", "model")
_THOROUGHER = {
    "direct": "react",
    "act_only": "react",
    "reason_only": "react",
    "react": "reflexion",
    "plan_execute": "replan",
}
_SIMPLEST = ("react", "direct", "act_only", "reason_only")
_OWN_SHAPE = ("pipeline", "router")  # Another strategy would throw their stages and routes away.
_SHARE_FOR_SEARCHING = 0.7
"""Of the budget. The rest is kept for the held-out cases, without which nothing can be offered."""


class Search:
    def __init__(
        self,
        job: Job[Any],
        state: Improvement,
        saved: SavedAgent | None,
        keep: Callable[[], None],
        under: str,
        runs: Runs,
        models: ModelDirectory,
    ) -> None:
        """`keep` stores the state, from which a later search carries on. Its tests are filed `under` that name."""
        self._job, self._state, self._saved, self._keep, self._under = job, state, saved, keep, under
        self._runs, self._models = runs, models

    def carry_on(self) -> None:
        state = self._state
        if state.best is None:
            self._search()
            state.best = self._best()
            self._keep()
        if state.best:
            before, after = (self._run(number, "held out", state.held_out) for number in (0, state.best))
            state.verdict = verdict_on(before, after)
        else:
            state.verdict = "nothing_helped"
        self._keep()

    def _search(self) -> None:
        state, job = self._state, self._job
        self._run(0, "training", state.training)
        state.candidates[0].is_settled, budget = True, job.budget
        self._keep()
        while True:
            if not state.candidates[-1].is_settled:
                self._try(len(state.candidates) - 1)
            if len(state.candidates) > state.tries or (budget and job.spent >= _SHARE_FOR_SEARCHING * budget):
                return
            if (candidate := self._next()) is None:
                return
            state.candidates.append(candidate)
            self._keep()

    def _try(self, number: int) -> None:
        candidate = self._state.candidates[number]
        failed = self._failures(candidate.parent)
        if not failed or self._run(number, "failures", failed).passed:
            self._run(number, "training", [place for place in self._state.training if place not in failed])
        candidate.is_settled = True
        self._keep()

    def _run(self, number: int, part: str, places: Sequence[int]) -> Tally:
        state, candidate = self._state, self._state.candidates[number]
        if any(place not in candidate.cells for place in places):
            if is_new := part not in candidate.batches:
                cases = state.cases.model_copy(update={"cases": [state.cases.cases[place] for place in places]})
                agent = cast(AgentSpec, candidate.agent), self._saved
                candidate.batches[part] = self._job.start_test(self._under, cases, agent)
                self._keep()
            batch = self._job.finish_test(candidate.batches[part], is_new)
            cells = {place: batch.cells[at] for at, place in enumerate(places)}
            if not number and not any(cell.tokens for cell in cells.values()):
                del candidate.batches[part]
                raise Halted(f"The agent could not be run at all. {next(iter(cells.values())).why}")
            candidate.cells |= cells
            self._keep()
        return Tally([candidate.cells[place] for place in places])

    # Choosing

    def _scored(self) -> dict[int, Tally]:
        scores = {n: self._state.score(n, self._state.training) for n in range(len(self._state.candidates))}
        return {number: score for number, score in scores.items() if score}

    def _best(self) -> int:
        """0 unless another passes more training cases, or as many for clearly less."""
        scored, best = self._scored(), 0
        for number, score in scored.items():
            if score.passed > scored[best].passed or (
                score.passed == scored[best].passed and score.is_cheaper_than(scored[best])
            ):
                best = number
        return best

    def _parent(self) -> int:
        """Every third try builds on another of those that no candidate beats on every case."""
        passes = {n: set(self._state.training) - set(self._failures(n)) for n in self._scored()}
        front = [
            n
            for n, own in passes.items()
            if n != self._best() and not any(own <= other for m, other in passes.items() if m != n)
        ]
        tries = len(self._state.candidates)
        return (
            front[tries // 3 % len(front)]
            if front and tries % 3 == 0 and self._failures(self._best())
            else self._best()
        )

    def _failures(self, number: int) -> list[int]:
        return [place for place in self._state.training if not self._state.candidates[number].cells[place].passed]

    # Proposing

    def _next(self) -> Candidate | None:
        """Each kind of change has its turn, and one that has nothing to offer passes it on."""
        parent, turn = self._parent(), (len(self._state.candidates) - 1) % len(_ORDER)
        agent = cast(AgentSpec, self._state.candidates[parent].agent)
        tried = [one.agent for one in self._state.candidates]
        for change in (*_ORDER[turn:], *_ORDER[:turn]):
            try:
                for what, settings in self._proposals(change, parent, agent):
                    if (new := bounds.changed(agent, settings)) not in tried:
                        return Candidate(change=change, what=what, agent=new, parent=parent)
                    if change in ("instructions", "tool"):
                        raise Unusable("The model proposed what was tried already.")
            except Unusable as error:
                return Candidate(change=change, what=str(error), parent=parent, is_settled=True)
        return None

    def _proposals(self, change: Change, parent: int, agent: AgentSpec) -> Iterator[tuple[str, dict[str, Any]]]:
        """With no failure left, only what might be cheaper."""
        failed, use = self._failures(parent), agent.strategy.use
        if change == "instructions" and failed:
            tried = [
                c.agent.instructions
                for c in self._state.candidates
                if c.agent and (c.change, c.parent) == (change, parent)
            ]
            (told, answers), labels = self._told(parent), self._labels()
            rule = f"Reply with exactly one of these: {', '.join(labels)}." * bool(labels)
            new = rewriting.reflect(self._job, agent.instructions, [*told, rule], answers, tried[-2:])
            yield (
                "New instructions",
                {"instructions": new if all(one in new for one in labels) else paragraphs(new, rule)},
            )
        elif change == "tool" and failed:
            yield from self._tool_wording(parent, agent)
        elif change == "strategy" and use not in _OWN_SHAPE:
            if other := _THOROUGHER.get(use, "react") if failed else "react" * (use not in _SIMPLEST):
                yield f"The strategy {STRATEGIES[other].title}", {"strategy": other}
        elif change == "model":
            for model in self._other_models(agent, is_dearer=bool(failed))[:1]:
                yield f"The model {self._models.label(model)}", {"model": model}

    def _tool_wording(self, parent: int, agent: AgentSpec) -> Iterator[tuple[str, dict[str, Any]]]:
        """Of the tool that the failed runs used most, or if they used none, the first."""
        logs = [events for events in map(self._log_of(parent), self._failures(parent)) if events]
        used = Counter(event.tool for events in logs for event in events if isinstance(event, Action))
        mains = (
            {tool.entry: tool for tool in reversed(cast(Start, logs[0][0]).tools) if tool.entry is not None}
            if logs
            else {}
        )
        # The description of a tool that reads files lists them, and would go out of date if it were written down.
        fixed = [tool for tool in reversed(mains.values()) if not tool.files]
        if tool := max(fixed, key=lambda tool: used[tool.name], default=None):
            more = rewriting.reflect_on_tool(self._job, tool.name, tool.description, *self._told(parent))
            tools = list(agent.tools)
            tools[cast(int, tool.entry)] = tools[cast(int, tool.entry)].changed(
                description=paragraphs(tool.description, more)
            )
            yield f"A new description for {tool.title}", {"tools": tools}

    def _other_models(self, agent: AgentSpec, is_dearer: bool) -> list[str]:
        """Only from the same connection, so that nothing goes to a service that the agent did not use already."""
        own = agent.model or self._models.default()
        if not (connection := ModelId.parse(own).connection) or not (price := self._models.sample_cost(own)):
            return []
        prices = {
            model: self._models.sample_cost(model)
            for model in self._models.choices()
            if ModelId.parse(model).connection == connection
        }
        others = {
            model: abs(cost - price)
            for model, cost in prices.items()
            if cost and cost != price and (cost > price) == is_dearer
        }
        return sorted(others, key=others.__getitem__)

    def _labels(self) -> list[str]:
        """Where the training cases sort tasks into a few kinds, the names of those."""
        expected = [self._state.cases.cases[place].expected for place in self._state.training]
        labels = sorted(set(expected))
        are_names = all(label and len(label) <= 40 and not own_figures(label) for label in labels)
        return labels if are_names and 1 < len(labels) <= min(_MOST_LABELS, len(expected) / 2) else []

    def _log_of(self, number: int) -> Callable[[int], list[Any]]:
        cells = self._state.candidates[number].cells
        return lambda place: self._runs.events(str(cells[place].run_id)) if cells[place].run_id else []

    def _told(self, parent: int) -> tuple[list[str], list[str]]:
        """Some failures in words, and the answers that no proposal may give away. A label that recurs is no answer."""
        cases, failed = self._state.cases.cases, self._failures(parent)
        places = {
            place: sum(cases[p].expected == cases[place].expected for p in failed[:n])
            for n, place in enumerate(failed[:200])
        }
        failed = sorted(places, key=places.__getitem__)  # One for each expected result comes before a second.
        skip = (len(self._state.candidates) - 1) * _FAILURES_READ % len(failed)
        read = [*failed[skip:], *failed[:skip]][:_FAILURES_READ]
        told = [
            rewriting.account(events, cases[place].wanted) for place in read if (events := self._log_of(parent)(place))
        ]
        expected = Counter(
            one.casefold() for one in (*(cases[p].expected for p in self._state.training), *self._labels())
        )
        own = (cases[place] for place in read)
        return told, [
            one.expected
            for one in own
            if expected[one.expected.casefold()] == 1 and one.expected and not states(one.task, one.expected)
        ]
