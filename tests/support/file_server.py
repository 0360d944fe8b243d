"""A server of one file on loopback, which can be told to misbehave."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class FileServer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/dump.json.gz"
        self.content, self.etag, self.ranges = b"", '"one"', True
        self.script = []
        """For each request in turn: a number of bytes to send before hanging up, a status, or a function."""
        self.asked = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that stops early is no error."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        step = server.script.pop(0) if server.script else None
        server.asked.append(self.headers["Range"])
        if callable(step):
            step = step()
        if isinstance(step, str):
            self.send_error(int(step))
            return
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and server.ranges else 0
        size = len(server.content)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(size - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        if server.etag:
            self.send_header("ETag", server.etag)
        self.end_headers()
        self.wfile.write(server.content[start:][:step])

    def log_message(self, *_):
        pass
