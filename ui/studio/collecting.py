"""Keeps loaded code out of garbage collection, which would stop the server for 0.2 s each time it walked all of it."""

import gc
import sys

_WORTH_SPARING = 200  # Modules. What else is alive then is spared too, so it happens only a few times.
_modules_spared = 0


def spare_loaded_code() -> None:
    """From now on, since the large libraries are loaded only when first needed."""
    _spare()
    if _after_collection not in gc.callbacks:
        gc.callbacks.append(_after_collection)


def _after_collection(phase: str, _: dict[str, int]) -> None:
    if phase == "stop" and len(sys.modules) >= _modules_spared + _WORTH_SPARING:
        _spare()


def _spare() -> None:
    global _modules_spared
    _modules_spared = len(sys.modules)
    gc.freeze()
