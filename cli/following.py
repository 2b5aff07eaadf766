"""Printing a run's events as they are logged, here or by a worker."""

import sys
import threading
from argparse import Namespace

from cli.person import Person
from cli.trace import JsonLines, Printer, Trace
from engine.errors import CapReached, StorageError
from engine.events import AnyEvent, End
from engine.records import GOING
from engine.runs.live_run import LiveRun
from engine.runs.runs import Begun, Runs


def printer_for(options: Namespace) -> Printer:
    return JsonLines() if options.json else Trace()


def follow(runs: Runs, run: Begun, options: Namespace) -> int:
    """Ctrl+C stops the run, which then ends as any other does."""
    printer, news, printed = printer_for(options), threading.Event(), list[AnyEvent]()
    person, watch, place = Person(runs, run.id, agreed=options.yes), runs.watch(run.id), 0
    if isinstance(run, LiveRun):
        run.finished.add_done_callback(lambda _: news.set())
    with watch.heard_by(news.set):
        while True:
            try:
                news.clear()
                is_over = run.finished.done() if isinstance(run, LiveRun) else watch.summary().status not in GOING
                for event in run.log.events[len(printed) :] if isinstance(run, LiveRun) else watch.events(len(printed)):
                    printed.append(event)
                    printer.print(event)
                if is_over:
                    return _exit_status(run, printed[-1])
                person.attend(printed)
                live_snapshot = watch.live_snapshot()
                printer.show_drafts(list(live_snapshot.drafts.values()) if live_snapshot else [])
                if not live_snapshot and place != (place := watch.place_in_queue()) and place:
                    print(f"Waiting for a “loopglass worker”: number {place} in line.", file=sys.stderr)
                news.wait(0.5)
            except KeyboardInterrupt:
                runs.stop(run.id)


def _exit_status(run: Begun, last: AnyEvent) -> int:
    try:
        end = run.finished.result() if isinstance(run, LiveRun) else last
    except StorageError as error:
        raise StorageError(f"{error} Finished steps are kept. Carry on with: loopglass resume {run.id}") from error
    except CapReached as error:
        raise CapReached(f"{error} Use: loopglass resume {run.id}") from error
    if not isinstance(end, End):
        raise StorageError(f"The run was interrupted. Carry it on with: loopglass resume {run.id}")
    return 0 if end.reason == "answered" else 1
