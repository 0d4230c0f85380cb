"""Where shipped files and users' data live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]

SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
"""The folder with app.py, pages/, models/ and data/: inside a wheel's package, or the top of a checkout."""

DEMO = SHIPPED / "data" / "demo"


def home() -> Path:
    """The store's folder."""
    return Path(os.environ.get("TONGUE_HOME") or platformdirs.user_data_dir("Tongue", appauthor=False)).expanduser()


def downloads() -> Path:
    """The folder for downloaded models, which hold nothing personal."""
    return Path(os.environ.get("TONGUE_MODELS") or platformdirs.user_cache_dir("Tongue", appauthor=False))
