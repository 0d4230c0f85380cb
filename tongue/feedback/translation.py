"""What students read, in their language. Each language but English is one gettext file in data/translations/."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from tongue.core.paths import SHIPPED

ENGLISH = "en"
CATALOGUES = SHIPPED / "data" / "translations"

_language = ContextVar("language", default=ENGLISH)


@cache
def languages() -> dict[str, str]:
    """Each language's own name for itself, by its code. English comes first."""
    codes = [ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po"))]
    return {code: Locale.parse(code).display_name or code for code in codes}


@contextmanager
def in_language(code: str) -> Iterator[None]:
    """Inside this, `_` and the cues speak that language; English if there is no catalogue for it."""
    token = _language.set(code if code in languages() else ENGLISH)
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


def _(message: str, /, **values: object) -> str:
    """A message in the current language, with `values` in its {placeholders}."""
    translated = _catalogue(current_language()).gettext(message)
    return translated.format(**values) if values else translated


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `_`, for a message whose form depends on its {count}."""
    return _catalogue(current_language()).ngettext(singular, plural, count).format(count=count, **values)


def N_(message: str) -> str:
    """Mark a constant for the catalogues. It is translated later, by `_`."""
    return message


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    compiled = BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file, locale=code))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))
