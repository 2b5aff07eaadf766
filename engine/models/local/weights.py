"""Which weights a name stands for, and where they are on disk."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel

from engine.errors import UserError
from engine.support.folders import CONTENT, models_folder

_PIECE = r"\w[\w.-]*"
_HUB_NAME = re.compile(
    rf"(?P<repo>{_PIECE}/{_PIECE})(?:/(?P<file>(?:{_PIECE}/)*{_PIECE}\.gguf)|:(?P<quantization>\w+))?", re.ASCII
)


class HubSource(BaseModel, frozen=True):
    repo: str
    file: str = ""
    quantization: str = ""


class Original(BaseModel, frozen=True):
    """The makers' own weights, which are converted on this computer."""

    repo: str
    quantization: str
    shards: int = 1
    template: str = "tokenizer_config.json"
    """The file that holds the chat template."""

    @property
    def files(self) -> list[str]:
        """In the order that the converter takes them."""
        shards = [f"model-{number:05}-of-{self.shards:05}.safetensors" for number in range(1, self.shards + 1)]
        return ["config.json", "tokenizer.json", self.template, *(shards if self.shards > 1 else ["model.safetensors"])]


class Weights(BaseModel, frozen=True):
    id: str
    """What follows `local:` in an agent file."""
    title: str
    about: str = ""
    licence: str = ""
    memory_gb: float = 0
    gguf: HubSource | None = None
    convert: Original | None = None
    system_suffix: str = ""
    """Words that its chat template takes as an order, and removes."""
    embeds: bool = False
    """It turns text into vectors, and does not chat."""

    @property
    def downloadable(self) -> bool:
        return bool(self.gguf or self.convert)

    @property
    def path(self) -> Path:
        if not self.downloadable:
            return Path(self.id)
        return models_folder() / f"{self.id.replace('/', '--').replace(':', '@')}.gguf"

    @property
    def installed(self) -> bool:
        return self.path.is_file()

    @property
    def failed_to_load(self) -> bool:
        return self._failure_marker.exists()

    def record_load(self, succeeded: bool) -> None:
        """Remember a failure, so that the next run is offered the next model."""
        with suppress(OSError):  # Models may be in a folder that can only be read.
            if succeeded:
                self._failure_marker.unlink(missing_ok=True)
            elif self.downloadable:
                self._failure_marker.touch()

    def remove(self) -> None:
        if self.downloadable:
            self.path.unlink(missing_ok=True)
            self._failure_marker.unlink(missing_ok=True)

    @property
    def _failure_marker(self) -> Path:
        return models_folder() / f"{self.path.name}.failed"


@cache
def catalogue() -> tuple[Weights, ...]:
    entries = yaml.safe_load((CONTENT / "local_models.yaml").read_text(encoding="utf-8"))
    return tuple(Weights.model_validate(entry) for entry in entries)


def installed() -> list[Weights]:
    """Everything downloaded: the catalogue's entries in order, then those fetched by hub name."""
    names = (path.stem.replace("--", "/").replace("@", ":") for path in sorted(models_folder().glob("*.gguf")))
    others = [find(name) for name in names if _HUB_NAME.fullmatch(name)]
    return [weights for weights in (*catalogue(), *others) if weights.installed]


def best_installed() -> Weights | None:
    return next((weights for weights in installed() if not weights.failed_to_load), None)


def suitable() -> list[Weights]:
    """The catalogue's entries that fit this computer, or failing that the smallest."""
    import psutil

    memory_gb = psutil.virtual_memory().total / 2**30
    working = [weights for weights in catalogue() if not weights.failed_to_load]
    return [weights for weights in working if weights.memory_gb <= memory_gb] or working[-1:]


def is_path(name: str) -> bool:
    return _listed(name) is None and not _HUB_NAME.fullmatch(name)


def find(name: str) -> Weights:
    """Read a catalogue id, a hub name or the full path of a GGUF file."""
    if listed := _listed(name):
        return listed
    if hub := _HUB_NAME.fullmatch(name):
        source = HubSource(**hub.groupdict(default=""))
        return Weights(id=name, title=Path(source.file).stem or name, gguf=source)
    path = Path(name).expanduser()
    if not path.is_absolute():
        known = ", ".join(weights.id for weights in catalogue())
        raise UserError(
            f"There is no local model called “{name}”. Use one of {known}, "
            "a hub name such as owner/repository, or the full path of a .gguf file."
        )
    check_gguf(path)
    return Weights(id=str(path), title=path.stem)


def check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise UserError(f"The model file {path} cannot be read ({error.strerror}). Check the path.") from error
    if magic != b"GGUF":
        raise UserError(f"{path.name} is not a GGUF model file. Choose a model in GGUF format.")


def _listed(name: str) -> Weights | None:
    for weights in catalogue():
        names = [weights.id, *(source.repo for source in (weights.gguf, weights.convert) if source)]
        if name.lower() in map(str.lower, names):
            return weights
    return None
