"""Every message has a translation in every language, with the same placeholders."""

import ast
import shutil
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from tongue.feedback import translation
from tongue.feedback.cues import cue_book, cue_for
from tongue.feedback.translation import CATALOGUES, _, in_language, languages, ngettext

ROOT = Path(__file__).parents[2]


@cache
def messages():
    """Each message, or its singular and plural, and the file that it is in.

    Babel's own extractor misses calls inside f-strings.
    """
    found = {}
    for path in sorted([*(ROOT / "tongue").rglob("*.py"), *(ROOT / "pages").glob("*.py")]):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("_", "N_", "ngettext"):
                assert not isinstance(call.args[0], ast.JoinedStr), f"An f-string cannot be translated: {path}"
                texts = tuple(one.value for one in call.args[:2] if isinstance(one, ast.Constant))
                if texts:
                    found.setdefault(texts if len(texts) > 1 else texts[0], path.relative_to(ROOT).as_posix())
    book = cue_book()
    cues = [sound.how for sound in (*book.sounds.values(), book.added)] + [c.tip for c in book.confusions]
    return found | dict.fromkeys([*book.names.values(), *cues], "data/cues/cues.toml")


def placeholders(text):
    return {name for _text, name, *_rest in Formatter().parse(text) if name is not None}


def faults(path):
    with path.open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    for message in messages():
        entry, english = catalogue.get(message), message if isinstance(message, str) else message[1]
        forms = [] if entry is None or entry.fuzzy else entry.string if entry.pluralizable else [entry.string]
        if not forms or not all(forms):
            yield "missing", english
        elif any(placeholders(form) != placeholders(english) for form in forms):
            yield "placeholders", english


@pytest.mark.parametrize("path", sorted(CATALOGUES.glob("*.po")), ids=lambda path: path.stem)
def test_every_message_is_translated(path):
    assert len(messages()) > 100
    assert list(faults(path)) == []


def test_a_missing_translation_and_a_wrong_placeholder_are_found(tmp_path):
    text = (CATALOGUES / "ja.po").read_text("utf-8")
    broken = text.replace('msgid "the whole word"', 'msgid "gone"').replace("練習する単語：{words}", "{word}")
    (tmp_path / "ja.po").write_text(broken, "utf-8")
    assert set(faults(tmp_path / "ja.po")) - set(faults(CATALOGUES / "ja.po")) == {
        ("missing", "the whole word"),
        ("placeholders", "Try these words: {words}."),
    }


def test_the_language_holds_only_inside_its_block_and_values_stay_text():
    with in_language("ja"):
        assert _("the sound “{label}”", label="{x}") == "「{x}」の音"
        with in_language("no such language"):
            assert _("the whole word") == "the whole word"
    assert _("the whole word") == "the whole word"
    assert [ngettext("{count} try", "{count} tries", n) for n in (1, 2)] == ["1 try", "2 tries"]


def test_a_third_language_is_one_file(tmp_path, monkeypatch):
    shutil.copy(CATALOGUES / "ja.po", tmp_path)
    (tmp_path / "es.po").write_text('msgid "This sound could not be heard."\nmsgstr "No se oyó."\n', "utf-8")
    monkeypatch.setattr(translation, "CATALOGUES", tmp_path)
    languages.cache_clear()
    try:
        assert languages() == {"en": "English", "es": "español", "ja": "日本語"}
        with in_language("es"):
            cue = cue_for("t", "-")
        assert (cue.heard, cue.how) == ("No se oyó.", cue_for("t").how)
    finally:
        languages.cache_clear()
