"""A live lesson in Firefox and in WebKitGTK, where they are installed.

Playwright drives only its own builds of these, so each is asked through its WebDriver protocol.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import websocket

pytestmark = pytest.mark.slow
PATIENCE = 300  # seconds
# Drags a point by keys, edits the update rule, and answers an exercise.
STUDENT = """(async () => {
  const until = async (test) => { while (!test()) await new Promise(r => setTimeout(r, 100)); };
  const state = () => document.documentElement.dataset.python;
  await until(() => ["ready", "off"].includes(state()));
  if (state() === "off") return document.getElementById("live-status").outerHTML;
  const run = async (area, text) => {
    area.value = text;
    area.dispatchEvent(new Event("input", {bubbles: true}));
    area.closest(".cell").querySelector("button.run").click();
    await until(() => state() === "ready");
    return area.closest(".cell").querySelector(".outputs").textContent;
  };
  const pictures = () => [...document.querySelectorAll(".hp-panels canvas")]
    .map(canvas => canvas.toDataURL()).join();
  let before = pictures();
  const hint = [...document.querySelectorAll(".hp-hint")].find(h => /Drag/.test(h.textContent));
  for (const key of ["n", "ArrowUp", "ArrowUp", "ArrowUp"])
    hint.closest(".hp").querySelector(".hp-panels canvas")
      .dispatchEvent(new KeyboardEvent("keydown", {key}));
  await until(() => pictures() !== before);
  const rule = [...document.querySelectorAll("textarea")].find(a => /def primal_s/.test(a.value));
  before = pictures();
  await run(rule, rule.value.replace("b + eta", "b + 3 * eta"));
  const answer = document.querySelector("[data-exercise='01a'] textarea");
  return JSON.stringify({
    followed: pictures() !== before,
    frozen: document.querySelectorAll("[data-packed]:not([data-live])").length,
    verdict: (await run(answer, 'check("01a", 6 / 5)')).trim()[0],
    passed: JSON.parse(localStorage["hyperplane-lessons:passed"]).passed,
  });
})()"""


@contextmanager
def started(*command, home):
    """The process, which ends with all that it has started."""
    if os.name != "posix" or not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    environment = os.environ | {"HOME": str(home)}
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def in_firefox(address, home):
    options = ("--headless", "--profile", str(home), "--remote-debugging-port=0")
    with started("firefox-esr", *options, home=home) as process:
        listening = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
        connection = websocket.create_connection(
            f"{listening[0]}/session", PATIENCE, suppress_origin=True, http_no_proxy=["*"]
        )
        numbers = count()

        def call(method, **params):
            connection.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
            return json.loads(connection.recv())["result"]

        with closing(connection):
            call("session.new", capabilities={})
            tab = {"context": call("browsingContext.create", type="tab")["context"]}
            call("browsingContext.navigate", url=address, wait="complete", **tab)
            done = call("script.evaluate", expression=STUDENT, target=tab, awaitPromise=True)
            return done.get("result", {}).get("value", str(done))


def in_webkit(address, home):
    if not shutil.which("WebKitWebDriver"):
        pytest.skip("WebKitWebDriver is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def call(path, **body):
        request = Request(f"http://127.0.0.1:{port}{path}", json.dumps(body).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
            return json.load(reply)["value"]

    with started("xvfb-run", "-a", "WebKitWebDriver", f"--port={port}", home=home):
        for _ in range(10 * PATIENCE):
            with socket.socket() as knock:
                if knock.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        wanted = {"alwaysMatch": {"timeouts": {"script": 1000 * PATIENCE}}}
        session = "/session/" + call("/session", capabilities=wanted)["sessionId"]
        call(f"{session}/url", url=address)
        return call(f"{session}/execute/sync", script=f"return {STUDENT}", args=[])


@pytest.mark.parametrize("lesson_page", ["en-01"], indirect=True)
@pytest.mark.parametrize("engine", [in_firefox, in_webkit])
def test_a_lesson_is_live_in_other_browsers(engine, lesson_page, tmp_path):
    seen = engine(lesson_page.as_uri(), tmp_path)
    assert seen.startswith('{"'), seen
    assert json.loads(seen) == {"followed": True, "frozen": 0, "verdict": "✓", "passed": ["01a"]}
