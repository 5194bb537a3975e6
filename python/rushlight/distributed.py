"""Spreads frames, ranges of samples or a list of scenes over the workers of a Dask cluster.

    render("street.json", "frame_####.png", ["--renderer", "path", "--frames", "0-239"], workers=4)

The options are those of `rushlight render`. A Dask scheduler runs any code that it is sent: see docs/long-renders.md.
"""
from __future__ import annotations

import argparse
import contextlib
import importlib.util
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

from distributed import Client, KilledWorker, LocalCluster, as_completed

from . import program
from ._native import PathLike
from ._worker import Job, Outcome, SharedJob, serve_alone, serve_shared
from .errors import Error, FileError, InvalidArgumentError

__all__ = ["IncompleteError", "local_client", "render", "render_scenes"]

_THREADS_PER_WORKER = 4
#: Real-time frames go out in runs, since each run starts with a warm-up. Its pictures come back together.
_LONGEST_RUN = 64
#: More ranges than workers, so that a fast worker takes more of them and a lost one costs little.
_RANGES_PER_WORKER = 3

Progress = Callable[[float], object]


class IncompleteError(Error):
    """Some parts failed; the others were written. `failures` gives the cause by frame number, or by name."""

    def __init__(self, failures: dict[int | str, str]) -> None:
        names = [f"frame {part}" if isinstance(part, int) else part for part in failures]
        super().__init__("\n".join(f"{name}: {cause}" for name, cause in zip(names, failures.values())))
        self.failures = failures


@dataclass(frozen=True)
class _Part:
    name: int | str
    request: str
    path: Path


def _run_program(*words: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([program(), *words], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                          errors="surrogateescape")
    if done.returncode != 0:
        message = done.stderr.strip().removeprefix("rushlight: ") or f"the program ended with {done.returncode}"
        raise (InvalidArgumentError if done.returncode == 2 else Error)(message)
    return done


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".rushlight-{uuid.uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise FileError(f"{path}: cannot write: {error.strerror}") from error


def _numbered(pattern: Path, number: int) -> Path:
    return pattern.with_name(re.sub("#+(?=[^#]*$)", lambda run: f"{number:0{len(run[0])}}", pattern.name))


class _Plan:
    """One scene's render, as the program describes it. A wrong call or a bad scene fails here, on the client."""

    def __init__(self, scene: PathLike, output: PathLike, options: Sequence[str]) -> None:
        name = os.fspath(scene)
        self.words = (name if name.startswith("demo:") else os.path.abspath(name), *options)
        self.output = Path(os.path.abspath(output))
        self.video = self.output.suffix.lower() == ".mp4"
        self.pictures = Path(f"{self.output}.frames", "######.png") if self.video else self.output
        checked = self.output.with_name("#.png") if self.video else self.output
        done = _run_program("serve", *self.words, "-o", str(checked))
        sys.stderr.write(done.stderr)
        self.facts: dict[str, Any] = json.loads(done.stdout)
        if self.video and not self.facts["frames"]:
            raise InvalidArgumentError(f"{output}: a video needs --frames, --turntable or --camera-path")

    def job(self, client: Client) -> Job:
        files = {Path(os.path.abspath(name)): Path(name).read_bytes() for name in set(self.facts["files"])}
        words = self.words
        gpus: tuple[str, ...] = ()
        if isinstance(client.cluster, LocalCluster):
            words = ("--threads", str(math.ceil(_cores() / _worker_count(client))), *words)
            gpus = tuple(self.facts["gpus"])
        return Job(words, Path.cwd(), files, self.pictures.suffix, gpus)

    def frames(self) -> list[_Part]:
        if not self.facts["frames"]:
            return [_Part(str(self.output), "frame 0", self.output)]
        first, last = self.facts["frames"]
        parts = [_Part(frame, f"frame {frame}", _numbered(self.pictures, frame)) for frame in range(first, last + 1)]
        if "--resume" not in self.words:
            return parts
        return [part for part in parts if not part.path.is_file() or Path(f"{part.path}.checkpoint").exists()]

    def sample_ranges(self, count: int) -> list[_Part]:
        samples = self.facts["samples"]
        ends = sorted({samples * index // count for index in range(count + 1)})
        return [_Part(f"samples {first} to {end - 1}", f"samples {first} {end - first}",
                      Path(f"{self.output}.films", f"{first}-{end - 1}.film")) for first, end in zip(ends, ends[1:])]

    def merge(self, ranges: Sequence[_Part]) -> None:
        words = [word for word in self.words if word != "--resume"]
        _run_program("render", *words, "-o", str(self.output), *(f"--merge={part.path}" for part in ranges))
        for part in ranges:
            part.path.unlink()
        with contextlib.suppress(OSError):
            ranges[0].path.parent.rmdir()

    def finish(self, failures: dict[int | str, str]) -> None:
        if failures:
            raise IncompleteError(failures)
        if self.video:
            _run_program("render", *self.words, "-o", str(self.output), "--resume")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _worker_count(client: Client) -> int:
    return max(len(client.nthreads()), 1)


def _save(parts: Sequence[_Part], future: Any) -> dict[int | str, str]:
    """Writes what a task gave, and returns the causes of the parts that failed."""
    try:
        outcomes: list[Outcome] = future.result()
    except KilledWorker:
        outcomes = ["each worker that took it died"] * len(parts)
    future.release()
    for part, outcome in zip(parts, outcomes):
        if isinstance(outcome, bytes):
            _write_whole(part.path, outcome)
            Path(f"{part.path}.checkpoint").unlink(missing_ok=True)
    return {part.name: outcome for part, outcome in zip(parts, outcomes) if isinstance(outcome, str)}


def _spread(client: Client, job: Job, parts: Sequence[_Part], run: int, progress: Progress) -> dict[int | str, str]:
    found = client.run(lambda: importlib.util.find_spec("rushlight") is not None)
    if lacking := sorted(worker for worker, has_it in found.items() if not has_it):
        raise Error(f"the worker at {lacking[0]} has no rushlight package; install it in that worker's Python")
    name = f"rushlight-{uuid.uuid4().hex}"
    # Dask renamed it in 2023.
    (getattr(client, "register_plugin", None) or client.register_worker_plugin)(SharedJob(job), name=name)
    runs = [parts[first:first + run] for first in range(0, len(parts), run)]
    requests = [[part.request for part in some] for some in runs]
    futures = client.map(serve_shared, [name] * len(runs), requests, pure=False)
    try:
        waiting = dict(zip(futures, runs))
        failures: dict[int | str, str] = {}
        for future in as_completed(futures, loop=client.loop):
            failures |= _save(waiting.pop(future), future)
            progress(1 - len(waiting) / len(runs))
        return {part.name: failures[part.name] for part in parts if part.name in failures}
    finally:
        client.cancel(futures)
        client.unregister_worker_plugin(name)


@contextlib.contextmanager
def local_client(workers: int) -> Iterator[Client]:
    """A cluster of processes on this machine, which listens on loopback only."""
    with tempfile.TemporaryDirectory() as scratch:
        with LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
                          worker_dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
                          memory_limit=0, local_directory=scratch) as cluster:
            with Client(cluster, set_as_default=False) as client:
                yield client


def _connect(client: Client | None, workers: int | None, gpus: int) -> contextlib.AbstractContextManager[Client]:
    if workers is not None and (workers < 1 or client is not None):
        raise InvalidArgumentError("workers: must be at least 1, and is only for a local cluster")
    if client is not None:
        return contextlib.nullcontext(client)
    return local_client(workers or gpus or max(_cores() // _THREADS_PER_WORKER, 1))


def render(scene: PathLike, output: PathLike, options: Sequence[str] = (), *, client: Client | None = None,
           workers: int | None = None, progress: Progress = lambda share: None) -> None:
    """Spreads a sequence by frames, and a path-traced still by ranges of samples.

    With no client it starts a local cluster, by default with a worker for each GPU in real time, and otherwise for
    every four cores. Each frame is written as it arrives. Raises IncompleteError at the end if any failed.
    """
    plan = _Plan(scene, output, options)
    with _connect(client, workers, len(plan.facts["gpus"])) as joined:
        job, count = plan.job(joined), _worker_count(joined)
        if plan.facts["samples"]:
            ranges = plan.sample_ranges(count * _RANGES_PER_WORKER)
            missing = [part for part in ranges if "--resume" not in options or not part.path.is_file()]
            plan.finish(_spread(joined, job, missing, 1, progress))
            plan.merge(ranges)
        else:
            frames = plan.frames()
            run = min(max(math.ceil(len(frames) / count), 1), _LONGEST_RUN) if plan.facts["realtime"] else 1
            plan.finish(_spread(joined, job, frames, run, progress))


def render_scenes(scenes: Sequence[PathLike], output: str, options: Sequence[str] = (), *, client: Client | None = None,
                  workers: int | None = None, progress: Progress = lambda share: None) -> None:
    """Gives each scene to one worker. `{name}` in the output stands for the scene's file name, without its extension.

    Raises IncompleteError at the end, by scene, if any failed. With --resume, a still that is there is skipped.
    """
    outputs = {output.replace("{name}", Path(os.fspath(scene).removeprefix("demo:")).stem): scene for scene in scenes}
    if len(outputs) != len(scenes):
        raise InvalidArgumentError(f"{output}: two scenes would share an output; each needs a {{name}} of its own")

    def render_one(path: str) -> str | None:
        if "--resume" in options and os.path.isfile(path):
            return None
        try:
            plan = _Plan(outputs[path], path, options)
            parts = plan.frames()
            requests = [part.request for part in parts]
            plan.finish(_save(parts, joined.submit(serve_alone, plan.job(joined), requests, pure=False)))
        except Error as error:
            return str(error)
        return None

    gpus = 0
    if client is None and workers is None:
        with contextlib.suppress(Error, IndexError):
            gpus = len(_Plan(scenes[0], list(outputs)[0], options).facts["gpus"])
    failures: dict[int | str, str] = {}
    # A few more scenes than workers are in flight, so that the client holds only those.
    with _connect(client, workers, gpus) as joined, ThreadPoolExecutor(2 * _worker_count(joined)) as pool:
        for done, (scene, cause) in enumerate(zip(scenes, pool.map(render_one, outputs)), 1):
            if cause is not None:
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
