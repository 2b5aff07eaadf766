"""Makes `.venv` when it is missing or stale. Needs nothing but Python."""

import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
VENV = PROJECT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def prepare(*extras_wanted: str, for_tests: bool = False) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  This is the check that tells people so.
        sys.exit("Loopglass needs Python 3.11 or newer. Install it from python.org, then run this again.")
    stamp, fingerprint = VENV / "installed.txt", _fingerprint()
    installed = stamp.read_text(encoding="utf-8").split() if stamp.exists() and _works() else []
    extras = sorted({*installed[1:], *["dev"] * for_tests, *extras_wanted})
    if installed == [fingerprint, *extras]:
        return
    print("Setting Loopglass up in .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    try:
        if not _works():
            venv.create(VENV, with_pip=True, clear=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"{VENV} could not be made ({error}). Check that you can write to its folder. "
            "On Debian or Ubuntu, Python also needs the package python3-venv."
        )
    _install(f".[{','.join(extras)}]" if extras else ".")
    stamp.write_text(" ".join([fingerprint, *extras]), encoding="utf-8")


def _install(project: str) -> None:
    # Without a wheel pip would try to compile, which takes long and fails on all but a developer's computer.
    options = ["--quiet", "--disable-pip-version-check", "--only-binary", ":all:", "-c", "constraints.txt"]
    command = [str(PROGRAMS / "python"), "-m", "pip", "install", *options, "-e", project]
    try:
        done = subprocess.run(command, cwd=PROJECT, stderr=subprocess.PIPE, text=True, errors="replace", check=False)
    except OSError as error:
        sys.exit(f"The Python in {VENV} would not start ({error.strerror}). Delete that folder and run this again.")
    sys.stderr.write(done.stderr)
    if done.returncode:
        sys.exit(f"The set-up failed. {_cause(done.stderr)}")


def _cause(said: str) -> str:
    """Offline, pip also finds no matching distribution, so the connection is looked at first."""
    if "No space left on device" in said:
        return "The disk is full. Free about 1 GB and run this again."
    if re.search(r"Retrying \(|Could not fetch URL|Connection\w*Error|timed out|ProxyError|SSLError", said):
        return "The packages could not be downloaded. Check your internet connection and run this again."
    lacking = re.search(r"No matching distribution found for ([\w.-]+)|for your environment:\s+([\w.-]+)", said)
    if lacking or "ResolutionImpossible" in said:
        package = (lacking[1] or lacking[2]) if lacking else "One of the packages"
        python = f"Python {sys.version_info.major}.{sys.version_info.minor} on {sysconfig.get_platform()}"
        return f"{package} has no build for {python}. {_what_works()}"
    return "The lines above say why. Mend that and run this again."


def _what_works() -> str:
    if sysconfig.get_platform() == "win-arm64":
        return "On Windows for ARM, install the x64 Python from python.org, delete .venv, and run this with it."
    if sys.platform == "darwin" and int(platform.mac_ver()[0].partition(".")[0] or 0) < 13:
        return "Loopglass needs macOS 13 or newer. Update macOS, then run this again."
    return (
        "Loopglass needs a 64-bit Python from 3.11 to 3.15, on Windows, macOS or a Linux with glibc 2.28 or newer. "
        "Install one, delete .venv, and run this with it."
    )


def hand_over(program: str, *arguments: str) -> None:
    """Become the program, so that Ctrl+C and other signals reach it."""
    command = [str(PROGRAMS / program), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(1)


def _fingerprint() -> str:
    """The folder is part of it, since an environment does not survive being moved."""
    files = (PROJECT / name for name in ("pyproject.toml", "constraints.txt", "cli/launcher.py"))
    return hashlib.sha256(os.fsencode(PROJECT) + b"".join(file.read_bytes() for file in files)).hexdigest()


def _works() -> bool:
    return any((PROGRAMS / name).exists() for name in ("pip", "pip.exe")) and any(
        (PROGRAMS / name).exists() for name in ("python", "python.exe")
    )
