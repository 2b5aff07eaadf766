"""`loopglass eval`, when a rule cannot tell."""

import json

from tests.support.app_server import loopglass


def test_a_run_that_is_not_graded_is_shown_counted_and_fails_the_command(stand_in, tmp_path, workspace):
    (cases := tmp_path / "cases.csv").write_text("task,expected\nCapital?,Oslo\nLand?,Norway\n", encoding="utf-8")
    stand_in.script("Oslo or Bergen. Both are in Norway.")

    text, as_json = (loopglass("eval", "Maths helper", cases, *more) for more in ([], ["--json"]))

    assert (text.returncode, as_json.returncode, "resume" in text.stderr) == (1, 1, False)
    for words in ("NOT GRADED  1. Capital?", "beside an alternative", ": 50% ", "1 of 2 passed. 1 not graded"):
        assert words in text.stdout
    *lines, totals = map(json.loads, as_json.stdout.splitlines())
    assert {line["task"]: line["passed"] for line in lines} == {"Capital?": None, "Land?": True}
    assert (totals["total"], totals["passed"], totals["not_graded"], totals["rates"][0]["rate"]) == (2, 1, 1, 0.5)
