"""The LEANWALL_* environment variables, and where the shipped files are."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent


def shipped(folder: str) -> Path:
    """A folder that sits beside the package in a checkout, and inside it in a wheel."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def setting(name: str) -> str:
    return os.environ.get(f"LEANWALL_{name}", "").strip()


def _folder(name: str, default: Path) -> Path:
    return Path(setting(name) or default).expanduser().resolve()


def data_folder() -> Path:
    return _folder("DATA", platformdirs.user_data_path("leanwall", appauthor=False))


def models_folder() -> Path:
    return _folder("MODELS", platformdirs.user_cache_path("leanwall", appauthor=False) / "models")


def lessons_folder() -> Path:
    return _folder("LESSONS", shipped("lessons"))


def model_name() -> str:
    return setting("MODEL") or "embedded"
