"""A Jupyter server extension: a kernel's messages go to the browser at once.

TCP holds a small message back until the one before it is acknowledged (Nagle's algorithm), which
can take 40 ms or more. In a drag, that is the picture, waiting behind the kernel's "busy".
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    usual: Any = settings["kernel_websocket_connection_class"]

    class Prompt(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = Prompt
