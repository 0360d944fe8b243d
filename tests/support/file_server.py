"""A server of one file on loopback, which can be told to misbehave."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class FileServer(HTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}/dump.json.gz"
        self.content, self.etag, self.ranges = b"", '"one"', True
        self.script = []
        """For each request in turn: a number of bytes to send before hanging up, a status, or a function."""
        self.framing = "length"
        """How a reply to no range marks its end: by "length", as "chunked", or with None not at all."""
        self.extra = {}
        """Headers of every reply."""
        self.asked, self.heard = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that stops early is no error."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        step = server.script.pop(0) if server.script else None
        server.asked.append(self.headers["Range"])
        server.heard.append(self.headers)
        if callable(step):
            step = step()
        if isinstance(step, str):
            self.send_error(int(step))
            return
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and server.ranges else 0
        size = len(server.content)
        self.send_response(206 if start else 200)
        framing = "length" if start else server.framing
        body = server.content[start:]
        if framing == "length":
            self.send_header("Content-Length", str(size - start))
        elif framing == "chunked":
            self.send_header("Transfer-Encoding", "chunked")
            body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        if server.etag:
            self.send_header("ETag", server.etag)
        self.end_headers()
        self.wfile.write(body[:step])

    def end_headers(self):
        for name, value in self.server.extra.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, *_):
        pass
