"""Spreads frames, ranges of samples or a list of scenes over the workers of a Dask cluster.

    render("street.json", "frame_####.png", ["--renderer", "path", "--frames", "0-239"], workers=4)

The options are those of `rushlight render`. A Dask scheduler runs any code that it is sent: see docs/long-renders.md.
"""
from __future__ import annotations

import argparse
import contextlib
import importlib.util
import logging
import math
import os
import sys
import time
import uuid
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

from distributed import Client, KilledWorker, as_completed

from ._local_cluster import is_local, local_client
from ._native import PathLike
from ._program import Program
from ._worker import Batch, Job, Outcome, SharedJob, serve_alone, serve_shared
from .errors import Error, InvalidArgumentError

__all__ = ["IncompleteError", "local_client", "render", "render_scenes"]

_THREADS_PER_WORKER = 4
#: Real-time frames go out in runs, since each run starts with a warm-up. Its pictures come back together.
_LONGEST_RUN = 64
#: More ranges than workers, so that a fast worker takes more of them and a lost one costs little.
_RANGES_PER_WORKER = 3
_INTERRUPT_SECONDS = 0.1

Progress = Callable[[float], object]


class IncompleteError(Error):
    """Some parts failed; the others were written. `failures` gives the cause by frame number, or by name."""

    def __init__(self, failures: dict[int | str, str]) -> None:
        names = [f"frame {part}" if isinstance(part, int) else part for part in failures]
        super().__init__("\n".join(f"{name}: {cause}" for name, cause in zip(names, failures.values())))
        self.failures = failures


class _Plan:
    """One scene's render, as the program describes it. A wrong call, a bad scene or a bad output is its `error`."""

    def __init__(self, scene: PathLike, output: PathLike, options: Sequence[str]) -> None:
        name = os.fspath(scene)
        self.words = (name if name.startswith("demo:") else os.path.abspath(name), *options)
        self.output = os.path.abspath(output)
        self.facts: dict[str, Any] = {"inputs": [name], "outputs": [], "gpus": []}
        self.error: Error | None = None
        with Program([*self.words, "-o", self.output, "--plan"]) as program:
            try:
                self.facts = program.answer()
                program.wait()
                sys.stderr.write(program.said())
            except Error as error:
                self.error = error

    def job(self, client: Client) -> Job:
        files = {Path(os.path.abspath(name)): Path(name).read_bytes() for name in self.facts["files"]}
        allowed = tuple(Path(os.path.abspath(name)) for name in self.facts["allowed"])
        words = self.words
        gpus: tuple[str, ...] = ()
        if is_local(client):
            words = ("--threads", str(math.ceil(_cores() / _worker_count(client))), *words)
            gpus = tuple(self.facts["gpus"])
        suffix = Path(self.output).suffix.lower().replace(".mp4", ".png")
        return Job(words, Path.cwd(), files, allowed, self.facts["job"], suffix, gpus)


class _Collector(Program):
    """Writes a plan's outputs by the rules of `rushlight render`. `requests` are what the workers must still make."""

    def __init__(self, plan: _Plan, *words: str) -> None:
        super().__init__([*plan.words, "-o", plan.output, "--collect", plan.facts["job"], *words])
        self._plan = plan
        self._failures: dict[str, str] = {}
        try:
            answer = self.answer()
        except BaseException:
            self.close()
            raise
        self.requests: list[str] = answer["requests"]
        self._finished: bool = answer["finished"]

    def take(self, requests: Sequence[str], future: Any) -> None:
        try:
            outcomes: list[Outcome] = future.result()
        except KilledWorker:
            outcomes = ["each worker that took it died"] * len(requests)
        future.release()
        for request, outcome in zip(requests, outcomes):
            if isinstance(outcome, bytes):
                self.ask(f"put {len(outcome)} {request}", outcome)
            else:
                self._failures[request] = outcome

    def _name_of(self, request: str) -> int | str:
        kind, first, *count = request.split()
        if kind == "samples":
            return f"samples {first} to {int(first) + int(count[0]) - 1}"
        return int(first) if self._plan.facts["sequence"] else self._plan.output

    def finish(self) -> None:
        if self._failures:
            failed = [request for request in self.requests if request in self._failures]
            raise IncompleteError({self._name_of(request): self._failures[request] for request in failed})
        if not self._finished:
            self.ask("finish")


def _identity_of(name: str) -> object:
    """Equal for all names of one file."""
    try:
        found = os.stat(name)
    except OSError:
        return os.path.realpath(name)
    return found.st_dev, found.st_ino


def _refuse_clashes(plans: Sequence[_Plan]) -> None:
    """The program has checked each scene's outputs against its own files. This checks them against the others'."""
    taken = {_identity_of(name): f"a file of {plan.words[0]}" for plan in plans for name in plan.facts["inputs"]}
    for plan in plans:
        for output in [] if plan.error else plan.facts["outputs"]:
            if role := taken.get(identity := _identity_of(output)):
                plan.error = InvalidArgumentError(f"{output}: is {role}; write to another name")
                break
            taken[identity] = f"an output of {plan.words[0]}"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _worker_count(client: Client) -> int:
    return max(len(client.nthreads()), 1)


@contextlib.contextmanager
def _plugged_in(client: Client, plugin: SharedJob | Batch) -> Iterator[str]:
    found = client.run(lambda: importlib.util.find_spec("rushlight") is not None)
    if lacking := sorted(worker for worker, has_it in found.items() if not has_it):
        raise Error(f"the worker at {lacking[0]} has no rushlight package; install it in that worker's Python")
    name = f"rushlight-{uuid.uuid4().hex}"
    try:
        # Dask renamed it in 2023.
        (getattr(client, "register_plugin", None) or client.register_worker_plugin)(plugin, name=name)
        yield name
    finally:
        with contextlib.suppress(KeyError, ValueError):  # An interrupt may have come first.
            client.unregister_worker_plugin(name)


def _spread(client: Client, job: Job, collector: _Collector, run: int, progress: Progress) -> None:
    runs = [collector.requests[first:first + run] for first in range(0, len(collector.requests), run)]
    with _plugged_in(client, SharedJob(job)) as name:
        futures = client.map(serve_shared, [name] * len(runs), runs, pure=False)
        try:
            waiting = dict(zip(futures, runs))
            for future in as_completed(futures, loop=client.loop):
                collector.take(waiting.pop(future), future)
                progress(1 - len(waiting) / len(runs))
        finally:
            client.cancel(futures)


def _connect(client: Client | None, workers: int | None, gpus: int) -> contextlib.AbstractContextManager[Client]:
    if workers is not None and (workers < 1 or client is not None):
        raise InvalidArgumentError("workers: must be at least 1, and is only for a local cluster")
    if client is not None:
        return contextlib.nullcontext(client)
    return local_client(workers or gpus or max(_cores() // _THREADS_PER_WORKER, 1))


def render(scene: PathLike, output: PathLike, options: Sequence[str] = (), *, client: Client | None = None,
           workers: int | None = None, progress: Progress = lambda share: None) -> None:
    """Spreads a sequence by frames, and a path-traced still by ranges of samples.

    With no client it starts a local cluster, by default with a worker for each GPU that the job can use, or else for
    every four cores. Each frame is written as it arrives. Raises IncompleteError at the end if any failed.
    """
    plan = _Plan(scene, output, options)
    if plan.error:
        raise plan.error
    with _connect(client, workers, len(plan.facts["gpus"])) as joined:
        count = _worker_count(joined)
        films = count * _RANGES_PER_WORKER if plan.facts["shares_samples"] else 0
        with _Collector(plan, f"--films={films}") as collector:
            run = min(math.ceil(len(collector.requests) / count), _LONGEST_RUN) if plan.facts["realtime"] else 1
            _spread(joined, plan.job(joined), collector, max(run, 1), progress)
            collector.finish()


def render_scenes(scenes: Sequence[PathLike], output: str, options: Sequence[str] = (), *, client: Client | None = None,
                  workers: int | None = None, progress: Progress = lambda share: None) -> None:
    """Gives each scene to one worker. `{name}` in the output stands for the scene's file name, without its extension.

    Raises IncompleteError at the end, by scene, if any failed. With --resume, what is finished is skipped.
    """
    outputs = {output.replace("{name}", Path(os.fspath(scene).removeprefix("demo:")).stem): scene for scene in scenes}
    if len(outputs) != len(scenes):
        raise InvalidArgumentError(f"{output}: two scenes would share an output; each needs a {{name}} of its own")

    with ThreadPoolExecutor(_cores()) as pool:
        plans = list(pool.map(lambda path: _Plan(outputs[path], path, options), outputs))
    _refuse_clashes(plans)

    def render_one(plan: _Plan) -> str | None:
        if plan.error:
            return str(plan.error)
        try:
            with _Collector(plan, "--batch") as collector:
                if requests := collector.requests:
                    collector.take(requests, joined.submit(serve_alone, name, plan.job(joined), requests, pure=False))
                collector.finish()
        except (Error, OSError, CancelledError) as error:
            return str(error)
        return None

    failures: dict[int | str, str] = {}
    gpus = max((len(plan.facts["gpus"]) for plan in plans), default=0)
    # A few more scenes than workers are in flight, so that the client holds only those.
    with _connect(client, workers, gpus) as joined, ThreadPoolExecutor(2 * _worker_count(joined)) as pool:
        with _plugged_in(joined, Batch()) as name, contextlib.ExitStack() as leaving:
            leaving.callback(pool.shutdown, wait=False, cancel_futures=True)
            futures = [pool.submit(render_one, plan) for plan in plans]
            for done, (scene, future) in enumerate(zip(scenes, futures), 1):
                # Ctrl-C may land on another thread, and then does not end a wait that has no timeout.
                while not wait([future], timeout=_INTERRUPT_SECONDS).done:
                    pass
                if (cause := future.result()) is not None:
                    failures[os.fspath(scene)] = cause
                progress(done / len(scenes))
    if failures:
        raise IncompleteError(failures)


def main() -> int:
    parser = argparse.ArgumentParser("rushlight-distributed", allow_abbrev=False,
                                     usage="%(prog)s SCENE... -o OUT [--workers N | --scheduler ADDRESS] [options]",
                                     description="Renders on a Dask cluster, with the options of `rushlight render`.")
    parser.add_argument("scenes", nargs="+", metavar="SCENE", help="they come before any option")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="with {name} in it for several scenes")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="the size of the local cluster")
    where.add_argument("--scheduler", metavar="ADDRESS", help="joins a running cluster instead")
    given, options = parser.parse_known_args()
    start = time.monotonic()
    # A cluster that closes abandons some of Dask's own waits, and asyncio would report each as it is collected.
    logging.getLogger("asyncio").addFilter(lambda record: "exception was never retrieved" not in record.getMessage())

    def show(share: float) -> None:
        if sys.stderr.isatty():
            left = (time.monotonic() - start) * (1 - share) / share
            sys.stderr.write(f"\r\033[KRendering {share:4.0%}, {left:.0f} s left" if share < 1 else "\r\033[K")

    try:
        with Client(given.scheduler) if given.scheduler else contextlib.nullcontext() as client:
            if len(given.scenes) == 1 and "{name}" not in given.output:
                render(given.scenes[0], given.output, options, client=client, workers=given.workers, progress=show)
            else:
                render_scenes(given.scenes, given.output, options, client=client, workers=given.workers, progress=show)
    except (Error, OSError) as error:
        print(f"rushlight-distributed: {error}", file=sys.stderr)
        return 2 if isinstance(error, InvalidArgumentError) else 1
    except KeyboardInterrupt:
        print("rushlight-distributed: interrupted; add --resume to go on", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
