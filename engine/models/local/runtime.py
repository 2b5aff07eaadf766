"""Whether llama.cpp can run on this computer at all. If it cannot, no model file is to blame and none would help."""

import re
import signal
import subprocess
import sys

from engine.support.text import one_line

USE_A_SERVER = "Or choose Claude, or a server such as Ollama, in Settings."
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)


def problem() -> tuple[str, str] | None:
    """The cause and the next step. It is tried in a process of its own, which it may crash."""
    tried = subprocess.run([sys.executable, "-P", "-c", "import xllamacpp"], capture_output=True, check=False)
    if tried.returncode == 0:
        return None
    said = tried.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    cause, step = _explained(said, tried.returncode)
    return f"Models cannot run on this computer, because {cause}.", step


def _explained(said: str, exit_code: int) -> tuple[str, str]:
    if "libgomp" in said:
        return (
            "llama.cpp needs the system library libgomp.so.1",
            "Install the package libgomp1 (Debian, Ubuntu) or libgomp (Fedora, Arch), then try again.",
        )
    if missing := re.search(r"([\w.+-]+): cannot open shared object", said):
        return f"llama.cpp needs the system library {missing[1]}", "Install the package that has it, then try again."
    if "DLL load failed" in said:
        return (
            "llama.cpp needs MSVCP140.dll and VCOMP140.DLL",
            "Install Microsoft's Visual C++ Redistributable (https://aka.ms/vs/17/release/vc_redist.x64.exe).",
        )
    if "No module named 'xllamacpp'" in said:
        return "xllamacpp, which runs them, is not installed", "Install Loopglass again."
    if exit_code in _ILLEGAL_INSTRUCTION:
        return "its processor lacks instructions that llama.cpp uses", "Use a newer computer."
    return f"llama.cpp would not start ({one_line(said, 200) or f'exit code {exit_code}'})", "Install Loopglass again."
