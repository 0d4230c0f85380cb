"""The live route. The server imports this as it starts, so the rest is imported only when a browser connects."""

from importlib import import_module

from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

PATH = "/live"


async def _serve(socket: WebSocket) -> None:
    connection = await run_in_threadpool(import_module, "tongue.ui.live.connection")
    await connection.serve(socket)


ROUTES = [WebSocketRoute(PATH, _serve)]
