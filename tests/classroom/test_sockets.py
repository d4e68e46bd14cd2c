"""The server's socket to a browser, which must not hold a widget's picture back."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from lessons_lib.classroom import sockets
from lessons_lib.classroom.lab import lab_setup

# Starts a server, connects to a kernel as a browser does, and reads the server's end's option.
PROBE = """
import socket, sys
from jupyter_server.serverapp import ServerApp
from tornado.websocket import websocket_connect

server = ServerApp.instance()
server.initialize([*sys.argv[1:], "--IdentityProvider.token=t"])

async def probe():
    kernel = await server.kernel_manager.start_kernel()
    address = f"ws://127.0.0.1:{server.port}/api/kernels/{kernel}/channels?token=t&session_id=s"
    await (await websocket_connect(address)).read_message()
    (connection,) = server.kernel_websocket_connection_class._open_sockets
    end = connection.websocket_handler.ws_connection.stream.socket
    print("prompt:", bool(end.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
    await server.kernel_manager.shutdown_all(now=True)

server.io_loop.run_sync(probe, timeout=120)
"""


def probed(folder, arguments, environment):
    line = [sys.executable, "-c", PROBE, *arguments]
    return subprocess.check_output(line, env=environment, cwd=folder, text=True)


@pytest.mark.slow
def test_the_launchers_server_sends_each_message_at_once(tmp_path):
    assert "prompt: True" in probed(tmp_path, *lab_setup(tmp_path, "en", 8888))


@pytest.mark.slow
def test_so_does_any_server_that_has_the_installed_settings(tmp_path):
    (folder := tmp_path / "jupyter_server_config.d").mkdir()
    (folder / "ours.json").write_bytes(
        Path(sockets.__file__).with_name("extensions.json").read_bytes()
    )
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path)}
    assert "prompt: True" in probed(tmp_path, ["--ServerApp.ip=127.0.0.1"], environment)
