"""The server over streamable HTTP."""

import contextlib
import os
import subprocess

import httpx2
from mcp.client.streamable_http import streamable_http_client

from tests.support import BIN

TOKEN = "a-token-for-the-tests"


@contextlib.contextmanager
def http_server():
    command = [BIN / "marionette", "mcp", "--http", "--port", "0"]
    environment = os.environ | {"MARIONETTE_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def transport_to(url):
    client = httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=60)
    return streamable_http_client(url, http_client=client)
