"""Asking for, and showing, the local model's download in a terminal."""

import sys
from collections.abc import Callable
from typing import TypeVar

from engine.errors import UserError
from engine.models.local.weights import Weights
from engine.settings.model_directory import NeedsDownload
from engine.support.text import file_size

T = TypeVar("T")


def with_download(attempt: Callable[[], T], agreed: bool) -> T:
    """Tries again after each download, since one agent can name several local models."""
    while True:
        try:
            return attempt()
        except NeedsDownload as needed:
            _download(needed.weights, agreed)


def _download(weights: Weights | None, agreed: bool) -> None:
    if not agreed and not sys.stdin.isatty():
        name = weights.title if weights else "The local model"
        raise UserError(
            f"{name} has not been downloaded yet. Add --yes to download it, or choose another with --model."
        )
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    from engine.models.local.install import Installation, offer

    offered = offer(weights)
    what = f"{offered.weights.title} ({file_size(offered.size)})"
    said = [f"Downloading {what}." if agreed else f"Download {what}?", offered.prospects, "" if agreed else "[y/N]"]
    print(*filter(None, said), file=sys.stderr)
    if not agreed and sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UserError("Nothing was downloaded. Choose another model with --model.")
    installation = Installation(offered)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    try:
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            bar = progress.add_task("", total=1)
            while not installation.wait(0.2):
                progress.update(bar, description=installation.text, completed=installation.share)
    except KeyboardInterrupt:
        installation.cancel()
        installation.wait(3)
        print("Cancelled. The download will carry on from here next time.", file=sys.stderr)
        raise
    if installation.state != "done":
        raise UserError(installation.text)
