"""A web host for the static site, whose downloads can be slow, stalled, cut short or refused."""

import contextlib
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SLOW_BYTES_A_SECOND = 50_000


class Host(ThreadingHTTPServer):
    """`trouble` maps a part of a file's name to `slow`, `stall`, `drop`, `damage` or `refuse`.

    A slow download speeds up when its entry goes. A stalled one is lost, as on a dead connection.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.trouble, self.asked = folder, {}, []
        self.address = f"http://127.0.0.1:{self.server_port}/"
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def server_close(self):
        self.closed.set()
        self.shutdown()
        super().server_close()


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, client, host):
        with contextlib.suppress(ConnectionError):
            super().__init__(request, client, host, directory=host.folder)

    def log_message(self, *_):
        pass

    def trouble(self):
        return next(
            (how for part, how in self.server.trouble.copy().items() if part in self.path), None
        )

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.trouble() == "refuse":
            self.send_error(503)
        else:
            super().do_GET()

    def end_headers(self):
        if self.path.endswith(".bin"):
            self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def copyfile(self, source, sink):
        content, how, sent = source.read(), self.trouble(), 0
        if how == "damage":
            content = content[:-9] + bytes(9)
        if how in ("stall", "drop"):
            sink.write(content[: len(content) // 2])
            if how == "stall":
                self.server.closed.wait()
            return
        # The last byte stays back, so that no test has to race a slow download.
        while self.trouble() == "slow" and not self.server.closed.is_set():
            end = min(sent + SLOW_BYTES_A_SECOND // 10, len(content) - 1)
            sent += sink.write(content[sent:end])
            time.sleep(0.1)
        sink.write(content[sent:])
