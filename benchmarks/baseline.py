"""The earlier commit that some benchmarks run beside this one."""

import io
import subprocess
import tarfile
from pathlib import Path

BASELINE = "13c784e"
PROJECT = Path(__file__).resolve().parents[1]


def check_out_baseline(folder):
    archive = subprocess.run(["git", "archive", BASELINE], cwd=PROJECT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(tree := Path(folder) / "before")
    return tree
