"""The zip for Windows, unpacked and used under Wine. scripts/check-platforms names it in the environment."""
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

PROJECT = Path(__file__).parents[2]
WINE = PROJECT / "scripts/wine"
COMPILER = "x86_64-w64-mingw32-gcc-posix"
FOLDER = "Jeux d'été 灯"
PROGRAM = "rushlight/bin/rushlight.exe"
CORNELL = "render demo:cornell --size 16x16 --set device=cpu"
ENDLESS = f"{CORNELL} --renderer path --spp 16000000 --set checkpoint.seconds=0.05 -o é.png"


@pytest.fixture(autouse=True)
def unpacked(tmp_path, monkeypatch):
    subprocess.run(["unzip", "-q", os.environ["RUSHLIGHT_ZIP"], "-d", tmp_path / FOLDER], check=True)
    shutil.copy(PROJECT / "tests/formats/samples/sail.gltf", tmp_path / FOLDER / "voilé 帆.gltf")
    monkeypatch.chdir(tmp_path / FOLDER)
    monkeypatch.delenv("WINEPATH", raising=False)  # The zip must hold all that it loads.


def run(*words, status=0):
    done = subprocess.run([WINE, *words], capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def windows_path(name):
    return "Z:" + str(Path(name).resolve()).replace("/", "\\")


def assert_is_the_native_picture(name):
    subprocess.run([os.environ["RUSHLIGHT_PROGRAM"], "render", "voilé 帆.gltf", "--size", "64x48", "--renderer",
                    "realtime", "-o", "native.png"], check=True)
    native, other = (cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR) for file in ("native.png", name))
    assert native.std() > 5
    assert np.abs(native.astype(int) - other).max() <= 1


def test_the_program_renders_in_real_time_and_caches_its_pipelines():
    cache = Path(run("winepath", "-u", run("cmd", "/c", "echo %LOCALAPPDATA%").strip()).strip()) / "rushlight"
    for file in cache.glob("pipelines-*"):
        file.unlink()
    run(PROGRAM, "render", windows_path("voilé 帆.gltf"), "--size", "64x48", "--renderer", "realtime", "-o", "帆 é.png")
    assert_is_the_native_picture("帆 é.png")
    assert list(cache.glob("pipelines-*"))


def test_programs_in_c_and_cpp_build_against_the_package_and_run():
    subprocess.run(["cmake", "-S", PROJECT / "tests/package/consumer", "-B", "game", "-G", "Ninja", "--toolchain",
                    PROJECT / "cmake/mingw.cmake", f"-DCMAKE_FIND_ROOT_PATH={Path('rushlight').resolve()}"], check=True)
    subprocess.run(["cmake", "--build", "game"], check=True)
    for library in Path("rushlight/bin").glob("*.dll"):
        shutil.copy(library, "game")
    shutil.copy("voilé 帆.gltf", "sail.gltf")  # Their main() does not get UTF-8.
    for language in ("c", "cpp"):
        run(f"game/from_{language}.exe", "sail.gltf", f"{language}.png")
        assert_is_the_native_picture(f"{language}.png")
    assert "missing.gltf: cannot read" in run("game/from_c.exe", "missing.gltf", "c.png", status=1)


def test_a_second_render_is_locked_out_and_ctrl_c_saves_the_first():
    with subprocess.Popen([WINE, PROGRAM, *ENDLESS.split()], stderr=subprocess.PIPE, text=True) as first:
        try:
            end = time.monotonic() + 100
            while not Path("é.png.checkpoint").exists():
                assert first.poll() is None and time.monotonic() < end
                time.sleep(0.01)
            assert "é.png: another render is writing to it" in run(PROGRAM, *ENDLESS.split(), status=1)
            first.send_signal(signal.SIGINT)  # Wine makes it a Ctrl-C.
            assert "add --resume" in first.communicate(timeout=100)[1]
        finally:
            first.kill()
    assert Path("é.partial.png").exists() and not Path("é.png").exists() and not list(Path().glob("*.part"))


def test_ffmpeg_gets_what_it_does_natively():
    words = [*f"{CORNELL} --renderer whitted --frames 0-1 -o".split(), "l'été 1.mp4"]
    assert "needs the ffmpeg program" in run(PROGRAM, *words, status=1)
    subprocess.run([COMPILER, "-municode", Path(__file__).with_name("record_call.c"), "-o", "ffmpeg.exe"], check=True)
    assert "needs the ffmpeg program" in run(PROGRAM, *words, status=1), "the current folder is not trusted"
    shutil.move("ffmpeg.exe", "rushlight/bin")
    run(PROGRAM, *words)
    options, signature, frames = Path("l'été 1.mp4").read_bytes().partition(b"\x89PNG")
    subprocess.run(["ffmpeg", *options.decode().splitlines(), "real.mp4"], input=signature + frames, check=True)
    assert cv2.VideoCapture("real.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == 2


def test_what_windows_makes_of_a_name_is_heeded():
    words = f"{CORNELL} --renderer whitted -o".split()
    assert "may hold none of" in run(PROGRAM, *words, "12:30.png", status=1)
    run(PROGRAM, *words, "a.png", "--stats", "NUL")
    assert not Path("NUL").exists()
    assert "write to another name" in run(PROGRAM, "render", "voilé 帆.gltf", "--renderer", "whitted", "-o", "a.png",
                                          "--stats", "VOILÉ 帆.GLTF", status=2)
