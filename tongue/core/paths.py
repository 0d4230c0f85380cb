"""Where shipped files and users' data live."""

import os
import sys
from functools import cache
from pathlib import Path

import platformdirs

from tongue.core.earlier_stores import bring_along

_PACKAGE = Path(__file__).resolve().parents[1]

SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
"""The folder with app.py, pages/, models/ and data/: inside a wheel's package, or the top of a checkout."""

DEMO = SHIPPED / "data" / "demo"


def home() -> Path:
    """The store's folder."""
    chosen = os.environ.get("TONGUE_HOME")
    return Path(chosen).expanduser() if chosen else _usual_home()


@cache
def _usual_home() -> Path:
    """On Windows it is neither under AppData, which some Pythons redirect, nor in Documents, which OneDrive uploads."""
    application_data = Path(platformdirs.user_data_dir("Tongue", appauthor=False))
    if sys.platform != "win32":
        return application_data
    folder = Path.home() / "Tongue data"
    bring_along(application_data.parent, folder)
    return folder


def downloads() -> Path:
    """The folder for downloaded models, which hold nothing personal."""
    return Path(os.environ.get("TONGUE_MODELS") or platformdirs.user_cache_dir("Tongue", appauthor=False))
