"""Offering a model, and installing it in the background once the person agrees."""

import errno
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from engine.errors import UserError
from engine.models.local import hub, runtime, speed
from engine.models.local.weights import ORIGINAL_BYTES_A_PARAMETER, Weights, bytes_a_parameter, check_gguf, suitable
from engine.support.text import file_size

_SPARE_ROOM = 200_000_000  # Left free, so that the database can still be written.


@dataclass(frozen=True)
class Offer:
    weights: Weights
    files: tuple[hub.HubFile, ...]
    needs_converting: bool = False

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def size_on_disk(self) -> int:
        """Once it is installed. For weights that are converted, this is an estimate."""
        if not (self.needs_converting and self.weights.convert):
            return self.size
        return int(self.size / ORIGINAL_BYTES_A_PARAMETER * bytes_a_parameter(self.weights.convert.quantization))

    @property
    def prospects(self) -> str:
        """What a person should know beside the download's size, in sentences."""
        kept = f"Once it is prepared, it takes about {file_size(self.size_on_disk)} of disk." * self.needs_converting
        return f"{kept} {speed.step_time(self.weights, self.size_on_disk)}".strip()

    @property
    def folder(self) -> Path:
        """Work in progress. Only a finished, checked file is moved out of here."""
        return self.weights.path.with_suffix(".partial")

    @property
    def already_fetched(self) -> int:
        places = (file.place_in(self.folder) for file in self.files)
        return sum(place.stat().st_size for place in places if place.exists())

    @property
    def room_needed(self) -> int:
        converted = self.size_on_disk if self.needs_converting else 0
        return self.size - self.already_fetched + converted + _SPARE_ROOM

    @property
    def leftovers(self) -> list[Path]:
        """Of an unfinished conversion, or of files that the hub has since replaced."""
        wanted = {file.place_in(self.folder) for file in self.files}
        return [path for path in self.folder.glob("*") if path not in wanted]

    @property
    def fits_on_disk(self) -> bool:
        try:
            free = shutil.disk_usage(next(filter(Path.exists, self.folder.parents))).free
            return free + sum(path.stat().st_size for path in self.leftovers) >= self.room_needed
        except OSError:  # The installation says what is wrong with the folder.
            return True


def offer(weights: Weights | None, among: Sequence[Weights] = ()) -> Offer:
    """What it takes to get these weights. With none named, the best that the hub serves and there is room for."""
    if problem := runtime.problem():  # Said before a download that would be of no use.
        raise UserError(" ".join(problem if weights and weights.embeds else (*problem, runtime.USE_A_SERVER)))
    refusal = hub.NotServed("No model in the list loads on this computer. Choose another in Settings.")
    too_large = []
    for candidate in [weights] if weights else among or suitable():
        try:
            if (found := _offer_for(candidate)).fits_on_disk:
                return found
            too_large.append(found)
        except hub.NotServed as error:
            refusal = error
    if too_large:  # Its installation says how much room to make.
        return min(too_large, key=lambda found: found.room_needed)
    raise refusal


def _offer_for(weights: Weights) -> Offer:
    ready, original = weights.gguf, weights.convert
    try:
        if ready:
            name = ready.file or hub.pick_gguf(ready.repo, ready.quantization)
            return Offer(weights, (hub.look_up(ready.repo, name),))
    except hub.NotServed:
        if original is None:
            raise
    assert original, "only downloadable weights are offered"
    files = tuple(hub.look_up(original.repo, name) for name in original.files)
    return Offer(weights, files, needs_converting=True)


class _Cancelled(Exception):
    pass


class Installation:
    """One download, on a thread of its own. Pages and the terminal read its progress."""

    def __init__(self, accepted: Offer) -> None:
        self.offer = accepted
        self.state: Literal["working", "done", "cancelled", "failed"] = "working"
        self.share = 0.0
        self.text = "Starting the download"
        self._retry = "try again" if accepted.weights.embeds else "try again, or choose a smaller model"
        self._converter: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._work, name="model download", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        if self.state == "working":
            self.state = "cancelled"
            if self._converter:  # One large tensor can keep it silent for many seconds.
                self._converter.kill()

    def wait(self, seconds: float | None = None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _work(self) -> None:
        folder = self.offer.folder
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock"), timeout=3):
                if not self.offer.weights.installed:
                    self._install()
                shutil.rmtree(folder, ignore_errors=True)
            self.state = "done"
        except _Cancelled:
            pass
        except Timeout:
            self._fail("Another Loopglass is downloading this model. Wait for it to finish, then try again.")
        except UserError as error:
            self._fail(str(error))
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                shutil.rmtree(folder, ignore_errors=True)
                self._fail(f"The disk filled up, so the unfinished download was removed. {self._make_room()}")
            else:
                self._fail(
                    f"The model cannot be saved in {folder.parent} ({error.strerror}). "
                    "Set LOOPGLASS_MODELS to a folder that you can write to."
                )

    def _install(self) -> None:
        folder = self.offer.folder
        folder.mkdir(exist_ok=True)
        for leftover in self.offer.leftovers:
            leftover.unlink()
        free = shutil.disk_usage(folder).free
        if free < self.offer.room_needed:
            raise UserError(f"The disk has only {file_size(free)} free. {self._make_room()}")
        places = self._download()
        result = self._convert(places) if self.offer.needs_converting else places[0]
        try:
            check_gguf(result)
        except UserError:
            result.unlink()
            raise
        result.replace(self.offer.weights.path)

    def _download(self) -> list[Path]:
        total, before = self.offer.size, 0
        places = [file.place_in(self.offer.folder) for file in self.offer.files]
        for file, place in zip(self.offer.files, places, strict=True):
            for size in hub.download(file, place):
                done = before + size
                self._report(done / max(total, done), f"Downloaded {file_size(done)} of {file_size(total)}")
            before += file.size
            for checked in hub.check(file, place):
                self._report(
                    before / max(total, 1), f"Checking what has arrived: {checked / max(file.size, checked):.0%}"
                )
        return places

    def _convert(self, places: list[Path]) -> Path:
        assert self.offer.weights.convert
        output = self.offer.folder / "converted.gguf"
        program = Path(__file__).with_name("convert.py")
        command = [sys.executable, "-P", program, self.offer.weights.convert.quantization, output, *places]
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as child:
            assert child.stdout
            self._converter = child
            try:
                for share in chain([0], map(float, child.stdout)):
                    self._report(share, "Downloaded. Preparing the model for this computer")
            except _Cancelled:
                child.kill()
                raise
        if child.returncode == errno.ENOSPC:
            raise OSError(errno.ENOSPC, "No space left on device")
        if child.returncode:
            raise UserError(
                f"The model could not be prepared, perhaps for lack of memory. Close other programs and {self._retry}."
            )
        return output

    def _report(self, share: float, text: str) -> None:
        if self.state == "cancelled":
            raise _Cancelled
        self.share, self.text = share, text

    def _fail(self, message: str) -> None:
        if self.state == "working":
            self.text, self.state = message, "failed"

    def _make_room(self) -> str:
        return (
            f"This model needs {file_size(self.offer.room_needed)} in {self.offer.folder.parent}. "
            f"Free some space and {self._retry}."
        )
