"""Small pieces of pages. Users' text goes through these, never through Markdown."""

import base64
import posixpath
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
import streamlit as st

from tongue.core.errors import explain
from tongue.feedback.translation import N_, _

if TYPE_CHECKING:
    import plotly.graph_objects as go

_SIGNS = {"info": N_("Note"), "success": N_("Done"), "error": N_("Problem")}
_IMPORT = re.compile(r'^import .* from "(\..+)";$', re.MULTILINE)


@cache
def web_file(name: str) -> str:
    return (Path(__file__).parents[1] / "web" / name).read_text(encoding="utf-8")


@cache
def script_of(name: str) -> str:
    """A module with those that it imports put before it, since Streamlit loads one text with no address to import
    from. So the modules' top-level names must all differ."""
    texts: dict[str, str] = {}

    def gather(path: str) -> None:
        for imported in _IMPORT.findall(web_file(path)):
            gather(posixpath.normpath(posixpath.join(posixpath.dirname(path), imported)))
        texts.setdefault(path, _IMPORT.sub("", web_file(path)))

    gather(name)
    return "".join(texts.values())


def stylesheet(name: str) -> None:
    st.html(f"<style>{web_file(name)}</style>")


def packed(value: object) -> bytes:
    """Data for a component, which `decoded` in dom.js reads: JSON, with bytes in base 64 and NaN as null."""
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist())


def component(name: str, data: object, *, key: str, events: tuple[str, ...] = ()) -> Any:
    """Mount `web/<name>.js`, and give the values of the events that it has just sent."""
    script = script_of(f"{name}.js")
    mount = st.components.v2.component(f"tongue_{name.replace('/', '_')}", js=script, isolate_styles=False)
    handlers: dict[str, Any] = {f"on_{event}_change": lambda: None for event in events}
    return mount(data=data, key=key, **handlers)


def text(words: str, tag: str = "p", style: str = "") -> None:
    st.html(f'<{tag} class="tongue {style}">{escape(words)}</{tag}>')


def notice(kind: Literal["info", "success", "error"], words: str) -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="notice {kind}" role="{role}"><b>{_(_SIGNS[kind])}</b> {escape(words)}</div>')


def done(words: str) -> None:
    """Show the page afresh after a change, with a message at its top."""
    st.session_state["done"] = words
    st.rerun()


@contextmanager
def reporting() -> Iterator[None]:
    """Show a failure here, and let the rest of the page go on."""
    try:
        yield
    except Exception as error:
        notice("error", explain(error))


def confirmed(label: str, question: str, *, key: str) -> bool:
    """A button that asks first. One question is answered once: a second click belongs to a button that has gone."""
    answered = st.session_state.setdefault(f"answered-{key}", 0)
    with st.popover(label, key=f"ask-{key}-{answered}"):
        text(question)
        yes = st.button(f"Yes, {label[0].lower()}{label[1:]}", type="primary", key=f"yes-{key}-{answered}")
    st.session_state[f"answered-{key}"] += yes
    return yes


def download(label: str, name: str, make: Callable[[], bytes | str], *, key: str | None = None) -> None:
    """The file is made on the click, after the page's access check, and travels over this session's own connection.
    It never has a URL that someone else could open."""
    if st.button(label, icon=":material/download:", key=key):
        with reporting(), st.spinner("Preparing the file"):
            content = make()
            body = content.encode() if isinstance(content, str) else content
            component("save", f"{safe_name(name)}\n".encode() + body, key=uuid.uuid4().hex)


def safe_name(name: str) -> str:
    """A file name that every system takes. It keeps its ending, which may be double, as in `.csv.gz`."""
    stem, ending, _rest = re.split(r"(\.\w+(?:\.gz)?)$", name)
    return (re.sub(r"[\W_]+", "-", stem).strip("-")[:60] or "tongue") + ending


def typed_path(label: str, value: str = "", **options: Any) -> Path | None:
    """A box for a path on Tongue's computer. Windows copies paths with quotation marks around them."""
    typed = st.text_input(label, value, placeholder="its full path", **options).strip().strip("\"'")
    return Path(typed).expanduser() if typed else None


def data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def audio_figure(wav: bytes, caption: str) -> str:
    """HTML that plays a WAV file, and needs no script and no server."""
    audio = f'<audio controls aria-label="{escape(caption)}" src="{data_url(wav, "audio/wav")}"></audio>'
    return f'<div class="hear">{audio}<span class="quiet">{escape(caption)}</span></div>'


def chart(figure: "go.Figure", **options: Any) -> Any:
    margin = {"l": 10, "r": 10, "t": 30, "b": 10} | figure.layout.margin.to_plotly_json()
    figure.update_layout(margin=margin, legend={"orientation": "h", "y": 1, "yanchor": "bottom", "title": ""})
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "sendChartToCloud"],
        "showSendToCloud": False,
    }
    return st.plotly_chart(figure, config=config, **options)
