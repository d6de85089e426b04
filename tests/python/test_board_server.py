"""The guards of the server that `board` starts."""

import asyncio
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest

from plyline.board.server import MAX_ENGINES, MAX_MESSAGE
from support import WINE, own_engines, own_processes, run, wait_until


def visit(steps):
    async def session():
        async with aiohttp.ClientSession() as client:
            await steps(client)

    asyncio.run(session())


def open_tab(client, board):
    return client.ws_connect(f"{board}engine", origin=board.rstrip("/"))


def test_it_only_answers_its_own_page_on_loopback(board):
    (server,) = own_processes()
    listening = [c.laddr.ip for c in server.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"] or (WINE and not listening)  # It hides who owns a socket.
    port = urlsplit(board).port
    assert "in use" in run(f"board --no-browser --port {port}", status=2).stderr

    async def steps(client):
        for path, headers, status in [
            ("", {}, 200),
            ("main.js", {"Host": f"localhost:{port}"}, 200),
            ("", {"Host": f"other.invalid:{port}"}, 403),
            ("", {"Origin": "http://other.invalid"}, 403),
            ("..%2Fserver.py", {}, 404),
        ]:
            async with client.get(board + path, headers=headers) as response:
                assert response.status == status, (path, headers)
        for origin in (None, "null", f"http://127.0.0.1:{port + 1}"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await client.ws_connect(f"{board}engine", origin=origin)

    visit(steps)
    assert not own_engines()


def test_a_page_can_name_no_file_and_send_nothing_huge(board):
    async def steps(client):
        for message, code in [
            ("setoption name TablePath value here", 1008),
            ("setoption name Level value 1 name TablePath value here", 1008),
            ("isready\nsetoption name TablePath value here", 1008),
            ("go \rsetoption name TablePath value here", 1008),
            ("setoption name Hash value 4096", 1008),
            ('read text "3"\nsetoption name TablePath value here', 1008),
            ("position " + "0" * MAX_MESSAGE, 1009),
        ]:
            async with open_tab(client, board) as tab:
                await tab.send_str(message)
                assert (await tab.receive()).type != aiohttp.WSMsgType.TEXT
                assert tab.close_code in (code, 1006)  # Unread data can reset the connection.

    visit(steps)


def test_each_tab_has_an_engine_up_to_a_limit_and_it_ends_with_the_tab(board):
    async def steps(client):
        tabs = [await open_tab(client, board) for _ in range(MAX_ENGINES)]
        for size, tab in enumerate(tabs, 3):
            await tab.send_str(f"newgame checkers {size}")
        for size, tab in enumerate(tabs, 3):
            await tab.send_str("query game")
            assert await tab.receive_str() == f"response checkers {size}"
        async with open_tab(client, board) as extra:
            assert "engines are in use" in (await extra.receive()).extra
        assert len(own_engines()) == MAX_ENGINES
        await tabs[0].send_str("go infinite")
        await asyncio.gather(*(tab.close() for tab in tabs))

    visit(steps)
    wait_until(lambda: not own_engines())
