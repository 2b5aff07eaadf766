"""How well the assistants do on a real model: python -m benchmarks.assistants sentences|faults|improve

A language model wrote all three sets. The top of each one's file gives its method.
"""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from engine.workspace import Workspace
from tool_library import TOOLS

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["sentences", "faults", "improve"])
    parser.add_argument("--model", default="local:smollm3-3b")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as home:
        measure = importlib.import_module(f"benchmarks.assistants.{options.set}").measure
        measure(Workspace(TOOLS, Path(home)), options.model)
