"""Where Loopglass keeps things."""

import os
from pathlib import Path

import platformdirs

CONTENT = Path(__file__).resolve().parents[2] / "content"


def home_folder() -> Path:
    return _from_environment("LOOPGLASS_HOME") or platformdirs.user_data_path("loopglass", appauthor=False)


def models_folder() -> Path:
    """Weights can be downloaded again, so they live in the cache and every home shares them."""
    default = platformdirs.user_cache_path("loopglass", appauthor=False) / "models"
    return _from_environment("LOOPGLASS_MODELS") or default


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(value).expanduser().absolute() if value else None
