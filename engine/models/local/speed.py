"""Roughly how long a model would take over a step on this computer, worked out before it is downloaded."""

import os
import platform
import subprocess
import sys
from functools import cache
from pathlib import Path

from engine.models.local.weights import Weights, bytes_a_parameter
from engine.support.text import count

_TOKENS_READ, _TOKENS_WRITTEN = 60, 55  # In a typical step.

# The shares of the probe's figures that llama.cpp reaches on each core. On two EPYC cores, for which the probe gives
# 85 billion operations and 18.5 GB a second, SmolLM3 3B at Q4_0 reads 19 tokens a second and writes 9.
_ARITHMETIC_SHARE, _BANDWIDTH_SHARE = 0.67, 0.45
_MOST_BANDWIDTH = 2  # All the cores together read memory about twice as fast as one.
_APPLE_SILICON = 1.5e12, 50e9  # Its graphics cores do the work, which the probe cannot time. Assumed for a plain M1.
_ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


def step_time(weights: Weights, size: int) -> str:
    """A sentence, for weights of this size on disk. It is empty if this computer could not be timed."""
    if weights.embeds or not (rates := _rates()):
        return ""
    parameters = weights.parameters or size / bytes_a_parameter("Q4")
    # Reading is bound by arithmetic, two operations a parameter. Each token written goes through the whole file.
    seconds = _TOKENS_READ * 2 * parameters / rates[0] + _TOKENS_WRITTEN * size / rates[1]
    return f"About {_roughly(seconds)} a step on this computer."


def _roughly(seconds: float) -> str:
    if seconds >= 55:
        return count(round(seconds / 60), "minute")
    nearest = 1 if seconds < 5 else 5 if seconds < 30 else 10
    return count(max(1, round(seconds / nearest) * nearest), "second")


@cache
def _rates() -> tuple[float, float] | None:
    """The operations and the bytes that llama.cpp would get through in a second."""
    import psutil

    machine = platform.machine().lower()
    if (platform.system(), machine) == ("Darwin", "arm64"):
        return _APPLE_SILICON
    # llama.cpp is built for AVX2, so numpy must use nothing wider.
    kernels = {"OPENBLAS_CORETYPE": "Haswell"} if machine in ("x86_64", "amd64") else {}
    command = [sys.executable, "-P", str(Path(__file__).with_name("probe.py"))]
    try:
        said = subprocess.run(command, env=os.environ | _ONE_THREAD | kernels, capture_output=True, timeout=10)
        arithmetic, bandwidth = map(float, said.stdout.split())
    except (OSError, subprocess.TimeoutExpired, ValueError):
        return None
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return arithmetic * _ARITHMETIC_SHARE * cores, bandwidth * min(_BANDWIDTH_SHARE * cores, _MOST_BANDWIDTH)
