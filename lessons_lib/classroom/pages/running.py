"""Running notebooks on this interpreter, some side by side, with their widgets frozen."""

import asyncio
import os
import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from joblib import cpu_count
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell

from lessons_lib.classroom.lab import OwnKernel
from lessons_lib.classroom.pages.cells import FROZEN

FAILURES = (CellExecutionError, CellTimeoutError, DeadKernelError)
MOST_KERNELS = 4  # each takes up to 400 MB
BUDGET: dict[str, float] = {}  # a widget's `size` and `seconds`, where not frozen.py's own
PREPARATION = """\
__import__("importlib").import_module("lessons_lib.views.frozen").freeze_on_display(
    get_ipython(), {mime!r}, **{budget!r})
__import__("importlib").import_module("lessons_lib.views.render.fonts").chinese_in_matplotlib()"""


@dataclass(frozen=True)
class Job:
    notebook: Any  # it is run in place
    folder: Path | None  # where it runs; None for an empty folder
    alone: bool  # whether it may depend on an earlier one, or times what it does


def own_client(notebook: Any, folder: Path | str, **options: Any) -> NotebookClient:
    """A client that runs a notebook in `folder`, on this interpreter."""
    ensure_event_loop(prefer_selector_loop=True)  # zmq needs that kind, on Windows
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel())
    manager.transport_encryption = "auto"
    resources = {"metadata": {"path": str(folder)}}
    client = NotebookClient(notebook, manager, resources=resources, timeout=600, **options)
    client.owns_km = True  # so that it stops the kernel, whatever happens
    return client


async def _execute(client: NotebookClient, environment: dict[str, str], stop: Event) -> None:
    running = asyncio.ensure_future(client.async_execute(env=environment))
    while not running.done():
        await asyncio.wait([running], timeout=0.1)
        if stop.is_set() and client.kc is not None:  # a kernel that is starting cannot be stopped
            client.shutdown_kernel = "immediate"
            running.cancel()
            break
    with suppress(asyncio.CancelledError):
        await running


def _run(job: Job, environment: dict[str, str], stop: Event) -> Exception | None:
    """Returns what went wrong, if anything did."""
    loop = ensure_event_loop(prefer_selector_loop=True)
    job.notebook.cells.insert(0, new_code_cell(PREPARATION.format(mime=FROZEN, budget=BUDGET)))
    options = {"coalesce_streams": True, "store_widget_state": False, "record_timing": False}
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            client = own_client(job.notebook, job.folder or scratch, **options)
            loop.run_until_complete(_execute(client, environment, stop))
    except FAILURES as error:
        return error
    finally:
        del job.notebook.cells[0]
        loop.run_until_complete(_cancel_the_rest())
        loop.close()
    return None


async def _cancel_the_rest() -> None:
    rest = asyncio.all_tasks() - {asyncio.current_task()}
    for task in rest:
        task.cancel()
    await asyncio.gather(*rest, return_exceptions=True)


def run_all(jobs: Sequence[Job], with_data: bool) -> Generator[tuple[int, Exception | None]]:
    """Each job's number and failure, as it ends. Closing the iterator stops the kernels.

    They run in threads, so that Ctrl-C reaches the caller and not nbclient's own handler.
    """
    environment = os.environ | {"HYPERPLANE_LESSONS_EXPORT": "with-data" if with_data else "public"}
    stop = Event()
    for alone, width in ((False, min(cpu_count(), MOST_KERNELS)), (True, 1)):
        pool = ThreadPoolExecutor(width)
        try:
            runs = {
                number: pool.submit(_run, job, environment, stop)
                for number, job in enumerate(jobs)
                if job.alone == alone
            }
            for number, run in runs.items():
                while not run.done():  # on Windows, Ctrl-C cannot end a wait that has no limit
                    with suppress(TimeoutError):
                        run.exception(timeout=0.2)
                yield number, run.result()
        except BaseException:
            stop.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
