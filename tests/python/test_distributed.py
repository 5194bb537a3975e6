"""Rendering on a real local Dask cluster, against the program on its own."""
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

import numpy as np
import psutil
import pytest

import rushlight as rl
from rushlight import distributed

SAMPLES = Path(__file__).parent.parent / "formats" / "samples"
PATH = ["--renderer", "path", "--size", "24x16"]


@pytest.fixture(scope="module")
def client() -> Iterator[Any]:
    with distributed.local_client(2) as joined:
        yield joined


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def render_alone(scene: str, output: str, options: list[str]) -> None:
    subprocess.run([rl.program(), "render", scene, "-o", output, *options], check=True)


def pixels(name: str) -> Any:
    return np.frombuffer(Path(name).read_bytes().split(b"\n", 3)[3], np.float32)


def test_it_listens_on_loopback_only(client: Any) -> None:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    hosts = {socket.laddr.ip for process in processes for socket in process.connections() if socket.status == "LISTEN"}
    assert hosts == {"127.0.0.1"}


def test_ranges_of_samples_give_the_picture_of_one_process(client: Any) -> None:
    render_alone("demo:cornell", "alone.pfm", [*PATH, "--spp", "50"])
    distributed.render("demo:cornell", "spread.pfm", [*PATH, "--spp", "50"], client=client)
    np.testing.assert_allclose(pixels("spread.pfm"), pixels("alone.pfm"), rtol=1e-6)
    assert sorted(os.listdir()) == ["alone.pfm", "spread.pfm"]


def test_workers_need_none_of_the_clients_files(client: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(SAMPLES, "assets/models")
    Path("assets/scenes").mkdir()
    Path("assets/scenes/sail.json").write_text('{"rushlight": 1, "objects": [{"model": "../models/sail.gltf"}]}')
    sky = os.path.abspath("assets/models/sky.hdr")
    options = [*PATH, "--spp", "4", "--frames", "2-5", "--fps", "8", "--set", f"environment.map={sky}"]
    render_alone("assets/scenes/sail.json", "alone#.pfm", options)
    spread = distributed._spread

    def without_files(*arguments: Any) -> Any:
        shutil.rmtree("assets")
        return spread(*arguments)

    monkeypatch.setattr(distributed, "_spread", without_files)
    distributed.render("assets/scenes/sail.json", "spread#.pfm", options, client=client)
    assert not np.array_equal(pixels("alone2.pfm"), pixels("alone5.pfm"))
    for frame in range(2, 6):
        np.testing.assert_array_equal(pixels(f"spread{frame}.pfm"), pixels(f"alone{frame}.pfm"))


def test_a_frame_that_always_fails_is_named_and_the_others_finish(client: Any) -> None:
    # At frame 2 the eye passes through its target.
    keys = [{"time": time, "eye": [0, 0, z], "target": [0, 0, 0]} for time, z in [(0, 2), (1, -2)]]
    Path("path.json").write_text(json.dumps({"keys": keys}))
    with pytest.raises(distributed.IncompleteError, match="^frame 2: .*where the eye is") as caught:
        distributed.render("demo:cornell", "f#.png", [*PATH, "--camera-path", "path.json", "--fps", "4"], client=client)
    assert list(caught.value.failures) == [2]
    assert sorted(os.listdir()) == ["f0.png", "f1.png", "f3.png", "f4.png", "path.json"]


def test_a_bad_scene_in_a_list_is_named_and_the_others_finish(client: Any) -> None:
    Path("broken.gltf").write_text("{")
    with pytest.raises(distributed.IncompleteError) as caught:
        distributed.render_scenes(["demo:glass", "broken.gltf", SAMPLES / "features.glb"], "{name}.pfm", PATH,
                                  client=client)
    assert list(caught.value.failures) == ["broken.gltf"]
    render_alone("demo:glass", "alone.pfm", PATH)
    np.testing.assert_array_equal(pixels("glass.pfm"), pixels("alone.pfm"))
    assert Path("features.pfm").exists()


def test_joins_do_not_show_in_real_time(client: Any) -> None:
    options = ["--size", "32x24", "--turntable", "2", "--frames", "0-3", "--set", "device=cpu", "quality=low"]
    render_alone(str(SAMPLES / "sail.gltf"), "alone#.pfm", options)
    distributed.render(SAMPLES / "sail.gltf", "spread#.pfm", options, client=client)
    for frame in range(4):
        np.testing.assert_allclose(pixels(f"spread{frame}.pfm"), pixels(f"alone{frame}.pfm"), atol=1e-3)


def test_the_command_joins_a_scheduler_resumes_and_makes_a_video(client: Any) -> None:
    Path("turn.mp4.frames").mkdir()
    rl.write_image("turn.mp4.frames/000000.png", np.full((16, 24, 4), 255, np.uint8))
    subprocess.run([sys.executable, "-m", "rushlight.distributed", "demo:cornell", "-o", "turn.mp4", *PATH, "--resume",
                    "--turntable", "1", "--fps", "3", "--scheduler", client.scheduler.address], check=True)
    assert os.listdir() == ["turn.mp4"]
    video = subprocess.check_output("ffmpeg -v error -i turn.mp4 -f rawvideo -pix_fmt gray -".split())
    assert [frame.min() > 250 for frame in np.frombuffer(video, np.uint8).reshape(3, -1)] == [True, False, False]


def test_a_wrong_call_fails_on_the_client(client: Any) -> None:
    with pytest.raises(rl.InvalidArgumentError, match="--sp"):
        distributed.render("demo:cornell", "out.png", ["--sp", "4"], client=client)


def test_a_worker_without_the_package_is_named(client: Any) -> None:
    worker = min(client.nthreads())
    client.run(lambda: sys.modules.update(kept=__import__("rushlight"), rushlight=None), workers=[worker])
    try:
        with pytest.raises(rl.Error, match=f"{worker} has no rushlight package"):
            distributed.render("demo:cornell", "a.pfm", PATH, client=client)
    finally:
        client.run(lambda: sys.modules.update(rushlight=sys.modules.pop("kept")), workers=[worker])


def test_a_worker_killed_in_mid_job_changes_nothing(client: Any) -> None:
    options = [*PATH, "--spp", "3000"]
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(share: float) -> None:
        if victims:
            assert share < 1
            os.kill(victims.pop(), signal.SIGKILL)

    distributed.render("demo:cornell", "spread.pfm", options, client=client, progress=kill_one)
    assert not victims
    render_alone("demo:cornell", "alone.pfm", options)
    np.testing.assert_allclose(pixels("spread.pfm"), pixels("alone.pfm"), rtol=1e-6)
