"""The real model that tests use."""

from filelock import FileLock

from engine.support.folders import models_folder


def turn_with_it():
    """Two tests at once would race to download it, and then for the cores."""
    models_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(models_folder() / "tests.lock")
