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

_BYTES_A_PARAMETER = {"Q4": 0.62, "Q5": 0.74, "Q6": 0.84, "Q8": 1.07}  # With the tensors that are kept finer.
ORIGINAL_BYTES_A_PARAMETER = 2


def bytes_a_parameter(quantization: str) -> float:
    """Roughly, for a quantization or a file that is named after one."""
    sizes = (size for name, size in _BYTES_A_PARAMETER.items() if name in quantization.upper())
    return next(sizes, ORIGINAL_BYTES_A_PARAMETER)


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
    def parameters(self) -> float:
        """As its title gives them, such as 3B or 360M. Otherwise 0."""
        found = re.search(r"(?<![\w.])(\d+(?:\.\d+)?)([BM])(?![a-z\d])", self.title.replace("_", "-"), re.I)
        return float(found[1]) * (1e9 if found[2].upper() == "B" else 1e6) if found else 0

    @property
    def likely_size(self) -> int:
        """On disk, for an entry of the catalogue, without asking the hub."""
        return int(self.parameters * bytes_a_parameter(self.gguf.file if self.gguf else ""))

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


def better_than_installed() -> list[Weights]:
    """The entries that fit this computer, and are above the best that is here. None if no entry is here."""
    best = best_installed()
    if best not in catalogue():
        return []
    return [weights for weights in suitable() if catalogue().index(weights) < catalogue().index(best)]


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
