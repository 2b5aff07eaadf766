"""Installed as `loopglass/__init__.py`. Loopglass is an application: its modules are private."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    from cli.main import main as run_command

    sys.exit(run_command())
