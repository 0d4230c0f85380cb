"""Run the app with the shipped settings, from any folder."""

import gc
import os
import tempfile
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tongue.core.errors import TongueError, explain
from tongue.core.paths import SHIPPED, home
from tongue.ui import SIGN_IN_VARIABLE
from tongue.ui.addresses import network_address
from tongue.ui.live.route import ROUTES


def serve(port: int | None, *, share: bool, sign_in: bool, tls: tuple[Path, Path] | None, browse: bool) -> None:
    """With no `port`, take the first free one from 8501."""
    config = dict(_flatten(tomllib.loads((SHIPPED / ".streamlit" / "config.toml").read_text(encoding="utf-8"))))
    config |= {"server.port": port} if port else {}
    config |= {"server.sslCertFile": str(tls[0]), "server.sslKeyFile": str(tls[1])} if tls else {}
    if share:
        config["server.address"] = "0.0.0.0"
    if share or sign_in or os.environ.get(SIGN_IN_VARIABLE):
        os.environ[SIGN_IN_VARIABLE] = "1"
        config["server.allowedHosts"] = ["*"]
    lifespan = partial(started, browse=browse)
    st.App(SHIPPED / "app.py", lifespan=lifespan, routes=ROUTES, middleware=MIDDLEWARE).run(config=config)


def _own_hosts_only(app: ASGIApp) -> ASGIApp:
    """Streamlit itself checks the host's name only on the connection that carries data."""
    return TrustedHostMiddleware(app, st.get_option("server.allowedHosts"), www_redirect=False)


def _codes_kept_out_of_history(app: ASGIApp) -> ASGIApp:
    """Answer a student's link with a redirect to a ticket that works once, so that Back cannot sign them in again."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        query = dict(parse_qsl(scope["query_string"].decode("latin-1"))) if scope["type"] == "http" else {}
        if "code" in query:
            from tongue.school.signin import ticket_for

            query["ticket"] = ticket_for(query.pop("code"))
            await RedirectResponse(f"?{urlencode(query)}", 303, {"Cache-Control": "no-store"})(scope, receive, send)
        else:
            await app(scope, receive, send)

    return answer


MIDDLEWARE = [Middleware(_own_hosts_only), Middleware(_codes_kept_out_of_history)]


@asynccontextmanager
async def started(_app: st.App, *, browse: bool = False) -> AsyncIterator[None]:
    address = f"{'https' if st.get_option('server.sslCertFile') else 'http'}://{{}}:{st.get_option('server.port')}"
    print(f"Tongue is running at {address.format('localhost')}. Press Ctrl+C to stop it.", flush=True)
    if st.get_option("server.address") == "0.0.0.0" and "*" in st.get_option("server.allowedHosts"):
        print(f"Other devices reach it at {address.format(network_address())}.", flush=True)
    _keep_temporary_files_in_the_store()
    threading.Thread(target=_get_ready, daemon=True).start()
    if browse:
        threading.Timer(0.3, webbrowser.open, [address.format("localhost")]).start()
    yield


def _keep_temporary_files_in_the_store() -> None:
    """The web server puts each large upload in a temporary file, and uploads are personal data."""
    with suppress(OSError, TongueError):  # opening the store says what is wrong with its folder
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        (home() / "temporary").mkdir(exist_ok=True)
        tempfile.tempdir = str((home() / "temporary").resolve())


def _get_ready() -> None:
    """While the browser loads, import what the pages need, resume unfinished jobs, and store interrupted takes."""
    from tongue.live.keeping import keep_abandoned
    from tongue.school.jobs import queue
    from tongue.store.opening import open_store

    try:
        queue(store := open_store())
        threading.Thread(target=keep_abandoned, args=[store], daemon=True).start()
    except (TongueError, OSError) as error:
        print(explain(error), flush=True)
    gc.freeze()  # or each full collection would walk the libraries' objects, and hold up a click


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
