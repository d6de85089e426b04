"""Serves the page, and relays protocol lines between each tab and an engine of its own."""

import asyncio
import contextlib
import re
import signal
import socket
import time
from collections.abc import Awaitable, Callable
from importlib import resources

from aiohttp import WSCloseCode, WSMsgType, web

from plyline.client.errors import EngineNotFound
from plyline.client.launch import Launch
from plyline.client.process import Process
from plyline.client.reader import LONGEST_RECORD
from plyline.client.system import ENDING_SIGNAL

MAX_ENGINES = 8
MAX_MESSAGE = 256 << 10
_HEARTBEAT_SECONDS = 20
_WRITE_SECONDS = 10
_CONTENT_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}

# What a page may say. No option that names a file, or takes memory or threads, is among it.
_ALLOWED = re.compile(
    r"(ugi|isready|newgame|position|move|undo|go|stop|solve|scores|query|read)( [ -~]*)?"
    r"|setoption name (Level|MultiPV) value [0-9]{1,3}"
)


async def serve(listener: socket.socket, options: dict[str, str]) -> None:
    """Runs until Ctrl-C, or until the system asks it to end. Each engine gets `options`."""
    site = _Site(listener.getsockname()[1], options)
    app = web.Application(middlewares=[site.guard])
    app.add_routes([web.get("/engine", site.relay), web.get("/{name:[^/]*}", site.file)])
    app.on_shutdown.append(site.close_tabs)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    ending, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, ENDING_SIGNAL):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(ending.set))
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        await ending.wait()
    finally:
        await runner.cleanup()


class _Site:
    def __init__(self, port: int, options: dict[str, str]) -> None:
        self._settings = [f"setoption name {name} value {value}" for name, value in options.items()]
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}
        page = resources.files("plyline.board") / "page"
        self._files = {file.name: file for file in page.iterdir()}
        self._tabs: set[web.WebSocketResponse] = set()

    @web.middleware
    async def guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """Keeps out other sites, even one whose name has been pointed at this machine."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        needs_origin = origin is not None or request.path == "/engine"
        if host not in self._hosts or (needs_origin and origin != f"http://{host}"):
            raise web.HTTPForbidden(text="This server only answers its own page.\n")
        return await handler(request)

    async def file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        content_type = _CONTENT_TYPES.get(name.rpartition(".")[2])
        if name not in self._files or content_type is None:
            raise web.HTTPNotFound
        policy = f"default-src 'self'; connect-src ws://{request.host}; frame-ancestors 'none'"
        headers = {
            "Content-Security-Policy": policy,
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",
        }
        body = self._files[name].read_bytes()
        return web.Response(body=body, content_type=content_type, charset="utf-8", headers=headers)

    async def relay(self, request: web.Request) -> web.WebSocketResponse:
        tab = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE, heartbeat=_HEARTBEAT_SECONDS, compress=False, timeout=1
        )
        await tab.prepare(request)
        if len(self._tabs) >= MAX_ENGINES:
            reason = f"All {MAX_ENGINES} engines are in use. Close another tab."
            await tab.close(code=WSCloseCode.TRY_AGAIN_LATER, message=reason.encode())
            return tab
        self._tabs.add(tab)
        try:
            with contextlib.suppress(EngineNotFound):
                await _converse(tab, self._settings)
            await tab.close(code=WSCloseCode.INTERNAL_ERROR, message=b"The engine has stopped.")
        finally:
            self._tabs.discard(tab)
        return tab

    async def close_tabs(self, _: web.Application) -> None:
        reason = b"The server has stopped."
        closing = (tab.close(code=WSCloseCode.GOING_AWAY, message=reason) for tab in self._tabs)
        await asyncio.gather(*closing)


async def _converse(tab: web.WebSocketResponse, settings: list[str]) -> None:
    """Runs an engine until it or the tab ends."""
    engine = Process(Launch().command(), is_async=True, longest_line=LONGEST_RECORD)
    engine.send(settings)
    directions = [asyncio.create_task(x(tab, engine)) for x in (_pass_commands, _pass_replies)]
    try:
        await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
    finally:
        engine.close()
        for direction in directions:
            direction.cancel()
        await asyncio.gather(*directions, return_exceptions=True)


async def _pass_commands(tab: web.WebSocketResponse, engine: Process) -> None:
    async for message in tab:
        if message.type != WSMsgType.TEXT or not _ALLOWED.fullmatch(message.data):
            reason = b"The page sent a command that is not allowed."
            await tab.close(code=WSCloseCode.POLICY_VIOLATION, message=reason)
            return
        engine.send([message.data])
        deadline = time.monotonic() + _WRITE_SECONDS
        while len(engine.unsent) > MAX_MESSAGE:
            if time.monotonic() > deadline:
                return
            await engine.pause(0.001)


async def _pass_replies(tab: web.WebSocketResponse, engine: Process) -> None:
    while lines := await engine.receive(None):
        engine.mark_answered()
        while lines:
            await tab.send_str(lines.popleft())
