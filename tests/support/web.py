"""A real HTTP server on loopback whose answers a test sets, and which notes what it was asked."""

import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """`body` is text, bytes, or an iterator of bytes that is sent piece by piece."""

    body: object = b""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    method: str
    path: str
    headers: Message
    body: bytes
    time: float


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class WebServer:
    """`server["/path"] = ...` takes text, a Reply, or a function from a Hit to either. Other paths give 404."""

    def __init__(self, host="127.0.0.1", port=0, tls=None):
        self.routes = {}
        self.hits = []
        self._server = _Server((host, port), _Handler)
        self._server.owner = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host, self.port = self._server.server_address
        self.origin = f"{'https' if tls else 'http'}://{self.host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def url(self, path="/"):
        return self.origin + path

    def hits_on(self, path):
        return [hit for hit in self.hits if hit.path == path]

    def answer(self, hit):
        reply = self.routes.get(hit.path, self.routes.get(hit.path.partition("?")[0], Reply("Not found", 404)))
        reply = reply(hit) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    def close(self):
        self._server.closed = True
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    closed = False

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in many tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.server.closed:
            self.close_connection = True
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hit = Hit(self.command, self.path, self.headers, body, time.monotonic())
        self.server.owner.hits.append(hit)
        reply = self.server.owner.answer(hit)
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        whole = isinstance(content, bytes)
        self.send_response(reply.status)
        length = {"Content-Length": len(content)} if whole else {"Connection": "close"}
        for name, value in {"Content-Type": reply.type, **length, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [content] if whole else content:
            self.wfile.write(piece)

    do_POST = do_GET

    def log_message(self, *args):
        pass
