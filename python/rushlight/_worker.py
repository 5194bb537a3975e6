"""The part of rushlight.distributed that runs on Dask's workers: it drives `rushlight serve`."""
from __future__ import annotations

import json
import os
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

from distributed import WorkerPlugin, get_worker

from . import program
from .errors import Error

#: A request's file, or why there is none.
Outcome = bytes | str


@dataclass(frozen=True)
class Job:
    """All that a worker needs. Paths are absolute, as on the client."""
    words: tuple[str, ...]
    folder: Path
    files: dict[Path, bytes]
    suffix: str
    #: For the workers of a local cluster to share out by their numbers.
    gpus: tuple[str, ...]


class Server:
    """A copy of a job's files, laid out as on the client, and the program with its scene loaded."""

    def __init__(self, job: Job, worker: Any) -> None:
        self._scratch = tempfile.TemporaryDirectory(dir=worker.local_directory, ignore_cleanup_errors=True)
        self._root = Path(self._scratch.name)
        for path, content in job.files.items():
            self._copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            self._copy_of(path).write_bytes(content)
        self._folder = self._copy_of(job.folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._output = self._root / f"frame_#{job.suffix}"
        self._words = [self._redirect(word, job) for word in job.words] + ["-o", str(self._output)]
        device = job.gpus[worker.name % len(job.gpus)] if job.gpus else os.environ.get("RUSHLIGHT_DEVICE")
        if device:
            self._words += ["--set", f"device={device}"]
        self._process: subprocess.Popen[str] | None = None

    def _copy_of(self, path: Path) -> Path:
        return self._root.joinpath("files", *path.parts[1:])

    def _redirect(self, word: str, job: Job) -> str:
        """Points a word that is an absolute path, or that ends in = and one, at the copy."""
        for start in [0] + [place + 1 for place, letter in enumerate(word) if letter == "="]:
            if os.path.isabs(word[start:]) and (path := Path(os.path.abspath(word[start:]))) in job.files:
                return word[:start] + str(self._copy_of(path))
        return word

    def _read_answer(self, process: subprocess.Popen[str]) -> Any:
        if process.stdout and (line := process.stdout.readline()):
            return json.loads(line)
        code = process.wait()
        self._stop()
        said = (self._root / "log").read_text(errors="replace").strip().splitlines()
        raise Error(said[-1].removeprefix("rushlight: ") if said and code > 0 else f"the program ended with {code}")

    def _ask_once(self, request: str) -> Outcome:
        process = self._process
        if process is None or process.poll() is not None:
            self._stop()
            with open(self._root / "log", "wb") as log:
                self._process = process = subprocess.Popen(
                    [program(), "serve", *self._words], cwd=self._folder, stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE, stderr=log, encoding="utf-8", errors="replace")
            self._read_answer(process)
        print(request, file=process.stdin, flush=True)
        if error := self._read_answer(process).get("error"):
            # A renderer that has lost its device is no use for the next frame.
            self._stop()
            return str(error)
        return self._output.read_bytes()

    def ask(self, request: str) -> Outcome:
        """A program that dies is started again once."""
        for _ in range(2):
            try:
                return self._ask_once(request)
            except (Error, OSError) as error:
                cause = str(error)
        return cause

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def close(self) -> None:
        """It may come while a request runs. With its folder gone, the program cannot be started again."""
        self._scratch.cleanup()
        self._stop()


class SharedJob(WorkerPlugin):  # type: ignore[misc]
    """Dask hands a plugin once to each worker, even to one that joins later."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def setup(self, worker: Any) -> None:
        self.server = Server(self._job, worker)
        self.lock = threading.Lock()

    def teardown(self, worker: Any) -> None:
        self.server.close()


def serve_shared(name: str, requests: Sequence[str]) -> list[Outcome]:
    plugin: SharedJob = get_worker().plugins[name]
    with plugin.lock:
        return [plugin.server.ask(request) for request in requests]


def serve_alone(job: Job, requests: Sequence[str]) -> list[Outcome]:
    server = Server(job, get_worker())
    try:
        return [server.ask(request) for request in requests]
    finally:
        server.close()
