"""The real `propsuggest serve`, on a free port of the loopback."""

import json
import re
import socket
import subprocess
import threading
import time
from http.client import HTTPConnection
from typing import NamedTuple

from commands import spawn

AS_THE_EXTENSION = {"Content-Type": "application/x-www-form-urlencoded", "User-Agent": "MediaWiki/1.39.0"}


class Reply(NamedTuple):
    status: int
    json: object
    headers: object


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Server:
    def __init__(self, store, *options, **process):
        arguments = "serve", "--store", store, "--port", 0, *options
        workers = () if "--workers" in options else ("--workers", 1)
        self.process, self.log = spawn(*arguments, *workers, stdout=subprocess.DEVNULL, **process), ""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stderr:
            self.log += line

    def __enter__(self):
        until(lambda: "http://" in self.log or not self._reader.is_alive())
        address = re.search(r"http://127\.0\.0\.1:(\d+)", self.log)
        assert address, self.log
        self.port = int(address[1])
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.ended()

    def ended(self):
        """The log closes only when every worker has gone too."""
        status = self.process.wait(30)
        self._reader.join(30)
        assert not self._reader.is_alive()
        assert "Traceback" not in self.log
        self.process.stdin.close()
        self.process.stderr.close()
        return status

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=20)

    def socket(self, sent):
        client = socket.create_connection(("127.0.0.1", self.port), timeout=20)
        client.sendall(sent)
        return client

    def ask(self, path, body=None, method="POST", headers=AS_THE_EXTENSION, over=None):
        connection = over or self.connect()
        try:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
            reply = connection.getresponse()
            return Reply(reply.status, json.loads(reply.read()), reply.headers)
        finally:
            if over is None:
                connection.close()

    def recommend(self, properties=(), types=(), over=None):
        reply = self.ask("/recommender", {"Properties": properties, "Types": types}, over=over)
        assert reply.status == 200, reply
        return {each["property"]: each["probability"] for each in reply.json["recommendations"]}

    @property
    def health(self):
        return self.ask("/health", method="GET").json
