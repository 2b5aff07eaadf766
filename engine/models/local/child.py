"""The llama.cpp server, as a program of its own so that a crash cannot take Loopglass with it.

It reads its settings as one JSON line, prints its address, and lives until its input closes,
which also happens when the parent is killed.
"""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import xllamacpp

_LOW_PRIORITY = 10


def exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def has_graphics_card() -> bool:
    return any(device["type"].name.endswith("GPU") for device in xllamacpp.get_device_info())


def give_way() -> None:
    """Generating text fills every core; the page has to stay quick meanwhile."""
    process = psutil.Process()
    process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(_LOW_PRIORITY, process.nice())))
    # Linux shares the cores out by group first, so without this the browser would gain nothing. The parent
    # gives this process a group of its own. Other systems have no such file.
    with suppress(OSError), Path("/proc/self/autogroup").open("r+b", buffering=0) as group:
        group.write(str(_LOW_PRIORITY).encode())


def set_up_for_chat(params: xllamacpp.CommonParams) -> None:
    # Room to remember a few conversations, so that a loop can switch between them without reading them again.
    params.cache_ram_mib = min(1024, psutil.virtual_memory().total // 2**20 // 12)
    if not has_graphics_card():
        # llama.cpp turns it on everywhere, but on a processor it nearly halves the speed of writing.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # Progress is reported, and a stop noticed, only between batches.
        params.n_batch = params.n_ubatch = 128


def set_up_for_embedding(params: xllamacpp.CommonParams) -> None:
    params.embedding = True
    params.cache_ram_mib = 0
    params.n_batch = params.n_ubatch = params.n_ctx  # A text is read in one piece.


def build_of(params: xllamacpp.CommonParams) -> str:
    """All that a saved prefix depends on, beside the weights."""
    devices = [device["name"] for device in xllamacpp.get_device_info()]
    layout = [params.n_ctx, params.flash_attn_type, params.cache_type_k, params.cache_type_v, params.n_parallel]
    return json.dumps([xllamacpp.__version__, *devices, *map(int, layout)])


def main() -> None:
    os.umask(0o077)  # The prefixes that it saves hold instructions and documents.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=exit_with_parent, daemon=True).start()

    give_way()
    cores = psutil.cpu_count(logical=False) or 1
    if (os.cpu_count() or 1) <= 4:
        cores = os.cpu_count() or 1

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.model_alias = {Path(settings["path"]).stem}  # Or every reply, and so the log, would hold the path.
    params.api_keys = [settings["key"]]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.ui = False
    params.n_ctx = settings["window"]
    params.n_parallel = 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores
    if settings["embeds"]:
        set_up_for_embedding(params)
    else:
        set_up_for_chat(params)
    if settings["caches"]:
        with suppress(UnicodeError):  # Nothing is saved, then.
            params.slot_save_path = settings["caches"] + os.sep
    params.verbosity = 1
    about = {"build": build_of(params), "parking_room": params.cache_ram_mib * 2**20}
    server = xllamacpp.Server(params)
    print(json.dumps({"address": server.listening_address, **about}), flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    main()
