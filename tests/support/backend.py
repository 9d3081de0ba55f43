"""A real backend on loopback."""

import contextlib
import email.policy
import http.server
import json
import socket
import threading

from websockets.frames import Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        if self.headers.get("upgrade"):
            self.chat()
            return
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        while self.headers.get("transfer-encoding") and (size := int(self.rfile.readline(), 16)) >= 0:
            sent += self.rfile.read(size + 2)[:-2]
            if not size:
                break
        self.server.seen.append(f"{self.command} {self.path} by {self.headers['user-agent']}")
        body = json.dumps({"real": len(self.server.seen), "token": "response-secret"}).encode()
        if self.path.startswith("/bytes/"):
            body = b"x" * int(self.path.removeprefix("/bytes/"))
        body = {"/graphql": sent, "/events": b"data: real\n\n"}.get(self.path, body)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if self.path == "/events" else "application/json")
        self.send_header("set-cookie", "id=cookie-secret")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def chat(self):
        """Answers each message with its echo."""
        protocol, self.close_connection = ServerProtocol(), True
        data = self.raw_requestline + self.headers.as_bytes(policy=email.policy.HTTP)
        while data and protocol.state is not State.CLOSED:
            protocol.receive_data(data)
            for event in protocol.events_received():
                if isinstance(event, Request):
                    self.server.seen.append(f"GET {self.path} by socket")
                    protocol.send_response(protocol.accept(event))
                elif event.opcode is Opcode.TEXT:
                    self.server.seen.append(f"MESSAGE {event.data.decode()} by socket")
                    if protocol.state is State.OPEN:
                        protocol.send_text(b"echo " + event.data)
            self.wfile.write(b"".join(protocol.data_to_send()))
            data = b"" if protocol.close_expected() else self.rfile.read1(65536)

    do_GET = do_POST = do_PUT = answer

    def send_error(self, *_):
        self.server.seen.append("OTHER bytes by socket")
        self.close_connection = True

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def backend():
    """Its `url` is its address, and `seen` the requests that have reached it.

    `/bytes/N` is a download, `/graphql` echoes, and `/events` is an event stream.
    """
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server,
        socket.socket(type=socket.SOCK_DGRAM) as server.datagrams,
    ):
        server.handle_error = lambda *_: None  # A client may leave before its answer.
        server.datagrams.bind(server.server_address)
        server.datagrams.setblocking(False)
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
