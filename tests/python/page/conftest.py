"""One browser and one server serve all of these tests. `PLYLINE_BROWSER=firefox` picks Firefox.

With `PLYLINE_SITE=DIR` they run on the static site that `scripts/site DIR` has written.
"""

import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import pytest

from support import PATIENCE, command, running

from .visitor import STATIC_SITE, Visitor

IS_FIREFOX = os.environ.get("PLYLINE_BROWSER") == "firefox"


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")
def browser(downloads):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if IS_FIREFOX:
            path = shutil.which("firefox") or shutil.which("firefox-esr")
            assert path, "install Firefox"
            launched = playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, downloads_path=downloads
            )
        else:
            found = shutil.which("chromium") or shutil.which("google-chrome")
            path = os.environ.get("CHROMIUM") or found
            assert path, "install Chromium, or set CHROMIUM to its path"
            launched = playwright.chromium.launch(
                executable_path=path, args=["--disable-gpu"], downloads_path=downloads
            )
        yield launched
        launched.close()


class PlainHost(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The page's address. The tests know nothing else of how it is served."""
    if STATIC_SITE:
        # In a folder of the host, as on most of them.
        top = tmp_path_factory.mktemp("host")
        shutil.copytree(STATIC_SITE, top / "board")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainHost, directory=top)) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{host.server_port}/board/"
            host.shutdown()
        return
    environment = os.environ | {"PLYLINE_TABLES": str(tmp_path_factory.mktemp("tables"))}
    words = command("board --port 0 --no-browser")
    with running(words, stdout=subprocess.PIPE, env=environment) as server:
        yield re.search(r"http://\S+", server.stdout.readline())[0]
        server.terminate()
        assert server.wait() == 0


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture(scope="package")
def window(browser):
    """A page, and the errors in it. A new window for each test would take most of their time."""
    page, errors = (
        browser.new_context(reduced_motion="reduce", accept_downloads=True).new_page(),
        [],
    )
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    return page, errors


@pytest.fixture
def user(window, site, expect):
    """A newcomer to the page. Any error in it, or request to another site, fails the test."""
    page, errors = window
    visitor = Visitor(page, site, expect)

    def check(request):
        if not request.url.removeprefix("blob:").startswith(urljoin(visitor.site, "/")):
            errors.append(request.url)

    errors.clear()
    page.set_viewport_size({"width": 1100, "height": 800})
    page.on("request", check)
    yield visitor
    page.remove_listener("request", check)
    seen = list(errors)
    if page.url != "about:blank":
        page.evaluate("addEventListener('pagehide', () => localStorage.clear())")
        page.goto("about:blank")
    assert not seen
