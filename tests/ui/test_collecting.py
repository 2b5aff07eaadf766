import subprocess
import sys

from tests.support.app_server import PROJECT

PROGRAM = """
import gc, weakref
from ui.studio.collecting import spare_loaded_code
spare_loaded_code()
import anthropic
class Cycle: pass
cycle = Cycle(); cycle.itself = cycle; left = weakref.ref(cycle)
walked = len(gc.get_objects())
del cycle; gc.collect()
print(walked < gc.get_freeze_count() / 4, left() is None)
"""


def test_a_library_that_is_loaded_late_is_not_walked_and_later_garbage_still_goes():
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=PROJECT, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "True"]
