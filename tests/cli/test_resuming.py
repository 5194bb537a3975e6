"""--resume uses only whole frames that the same job made, and all that a release has stored."""
import os
import random
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from conftest import files_in
from samples import png, read_pfm, write, write_obj, write_scene

QUICK = "scene.json --renderer whitted --size 8x8 --turntable 1 --fps 4"
SLOW = "scene.json --renderer path --size 16x8 --spp 600 --turntable 1 --fps 4"
RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(autouse=True)
def inputs(run):
    write_scene("scene.json")
    write_obj("crate.obj", "crate.png")
    write("crate.png", png(200, 10, 10))


def inodes(pattern):
    """A file that is written again is a new one."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path().glob(pattern)}


def fresh(run, words, output):
    shutil.rmtree("fresh", ignore_errors=True)
    os.mkdir("fresh")
    run.succeeds(f"{words} -o fresh/{output}")
    return files_in("fresh")


def test_whole_frames_are_skipped_and_others_made_again(run):
    run.succeeds(f"{QUICK} --frames 0-5 -o f#.png")
    whole, before = files_in(), inodes("f?.png")
    write("f0.png", b"")
    write("f1.png", whole["f1.png"][:-9])
    write("f2.png", whole["f3.png"])
    os.remove("f3.png")
    run.succeeds(f"{QUICK} --frames 0-5 -o f#.png --resume --threads 1")
    assert files_in() == whole
    assert [name for name, inode in sorted(inodes("f?.png").items()) if inode == before[name]] == ["f4.png", "f5.png"]


def test_a_job_that_has_moved_or_grown_keeps_its_frames(run, monkeypatch):
    run.succeeds(f"{QUICK} --frames 1-2 -o f#.png")
    shutil.copytree(".", "../moved")
    monkeypatch.chdir("../moved")
    before = inodes("f?.png")
    run.succeeds(f"{QUICK} --frames 0-3 -o f#.png --resume")
    assert before.items() < inodes("f?.png").items()


@pytest.mark.parametrize("change", ["--size 9x8", "--set tonemap=agx", "--fps 3 --frames 0-3", "--eye 0,3,3",
                                    "--show normal", "--renderer path", "scene", "texture", "sky"])
def test_frames_of_another_job_are_not_kept(run, change):
    write_scene("scene.json", objects=[{"model": "crate.obj"}])
    write("sky.png", png(90, 90, 90))
    words = f"{QUICK} --set environment.map=sky.png"
    run.succeeds(f"{words} -o f#.png")
    earlier = Path("f1.png").read_bytes(), Path("f0.png").read_bytes()
    if change == "scene":
        write_scene("scene.json")
    elif change in ("texture", "sky"):
        write("sky.png" if change == "sky" else "crate.png", png(10, 200, 10))
    else:
        words += f" {change}"
    run.succeeds(f"{words} -o f#.png --resume")
    assert (Path("f1.png").read_bytes(), Path("f0.png").read_bytes()) != earlier
    assert fresh(run, words, "f#.png").items() <= files_in().items()


def test_an_interrupted_sequence_does_not_keep_the_scene_that_it_was_replacing(run):
    run.succeeds(f"{SLOW} -o f#.png")
    write_scene("scene.json", red=0.1)
    run.stop_at(f"{SLOW} -o f#.png --set checkpoint.seconds=0.001", "f1.png.checkpoint", signal.SIGINT)
    run.succeeds(f"{SLOW} -o f#.png --resume")
    assert fresh(run, SLOW, "f#.png").items() <= files_in().items()


def test_an_empty_frame_does_not_cut_a_video_short(run):
    run.stop_at(f"{SLOW} -o v.mp4", "v.mp4.frames/000002.png", signal.SIGKILL)
    write("v.mp4.frames/000001.png", b"")
    run.succeeds(f"{SLOW} -o v.mp4 --resume")
    assert Path("v.mp4").read_bytes() == fresh(run, SLOW, "v.mp4")["v.mp4"]
    assert not os.path.exists("v.mp4.frames")


@pytest.mark.parametrize("resume", ["", "--resume"])
def test_the_users_files_among_a_videos_frames_stay_and_stay_out_of_it(run, resume):
    for name in "000001.png", "000004.png", "video.part", "notes.txt":
        write(f"v.mp4.frames/{name}", png(0, 255, 0))
    own = files_in("v.mp4.frames")
    run.succeeds(f"{QUICK} -o v.mp4 {resume}")
    assert files_in("v.mp4.frames") == own
    assert Path("v.mp4").read_bytes() == fresh(run, QUICK, "v.mp4")["v.mp4"]


def test_a_preview_of_a_video_leaves_the_path_tracers_frames(run):
    run.stop_at(f"{SLOW} -o v.mp4", "v.mp4.frames/000001.png", signal.SIGINT)
    kept = files_in("v.mp4.frames")
    run.succeeds(f"{QUICK} -o v.mp4")
    assert files_in("v.mp4.frames") == kept


@pytest.mark.parametrize("output, frames", [("still.png", ""), ("f#.png", "--turntable 1 --fps 4"),
                                            ("v.mp4", "--turntable 1 --fps 4")])
def test_any_run_that_succeeds_leaves_what_a_fresh_one_does(run, output, frames):
    """Renders, kills, changes of the scene and resumes, in a seeded order."""
    chance = random.Random(output)
    kinds = [f"--renderer path --spp {600 if frames else 2400} --size 16x8", "--renderer whitted --size 16x8",
             f"--renderer path --spp {300 if frames else 1200} --size 16x16"]
    jobs = [(red, f"scene.json {kind} {frames}") for red in (0.1, 0.8) for kind in kinds]
    expected, seconds = {}, {}
    for job in jobs:
        write_scene("scene.json", red=job[0])
        start = time.monotonic()
        expected[job] = {name: data for name, data in fresh(run, job[1], output).items() if not name.startswith(".")}
        seconds[job] = time.monotonic() - start

    os.mkdir("out")
    job, stops, successes, finished = jobs[0], 0, 0, set()
    for step in range(30):
        job = chance.choice(jobs) if chance.random() < 0.3 else job
        write_scene("scene.json", red=job[0])
        scene = Path("scene.json").read_bytes()
        resumes = chance.random() < 0.75
        process = run.start(f"{job[1]} -o out/{output} --set checkpoint.seconds=0.01 {'--resume' * resumes}")
        ending, moment = chance.choice([signal.SIGKILL, signal.SIGINT, None]), chance.random()
        if ending:
            time.sleep(seconds[job] * moment)
            process.send_signal(ending)
        code = run.finish(process)

        found = files_in("out")
        assert Path("scene.json").read_bytes() == scene
        assert finished <= found.keys(), step
        finished = expected[job].keys() & found.keys()
        for name in finished:
            assert any(found[name] == files[name] for files in expected.values()), (step, name)
        if code == 0:
            assert expected[job].items() <= found.items(), step
            # Besides those, there is only the work of other jobs, and its ledger.
            spared = (".checkpoint", ".partial", ".rushlight-ledger", ".frames/")
            assert all(any(word in name for word in spared) for name in found.keys() - finished), (step, found.keys())
        elif not ending:
            assert resumes and "the film" in run.said, run.said
        successes += code == 0
        stops += code != 0 and ending is not None
    assert successes >= 3 and stops >= 3


@pytest.mark.parametrize("release", sorted(os.listdir(RELEASED)))
class TestWhatAReleaseStored:
    """Each folder holds what that release wrote, with its own pictures of them."""

    PATH = "yard.json --renderer path --size 16x8"

    @pytest.fixture(autouse=True)
    def stored(self, run, release):
        shutil.copytree(RELEASED / release, ".", dirs_exist_ok=True)

    def test_a_film_develops(self, run):
        run.succeeds(f"{self.PATH} --merge yard.film -o out.pfm")
        np.testing.assert_array_equal(read_pfm("out.pfm"), read_pfm("yard-8.pfm"))

    @pytest.mark.parametrize("words, film, count",
                             [("--resume", "crate.pfm.checkpoint", 16), ("--merge crate.film", "crate.film", 8)])
    def test_a_checkpoint_and_a_film_take_more_samples(self, run, words, film, count):
        path = self.PATH.replace("yard", "crate")
        run.succeeds(f"{path} --merge {film} -o stored.pfm")
        run.succeeds(f"{path} --first-sample {count} --spp {40 - count} -o added.pfm")
        run.succeeds(f"{path} --spp 40 {words} -o crate.pfm")
        both = (count * read_pfm("stored.pfm") + (40 - count) * read_pfm("added.pfm")) / 40
        np.testing.assert_allclose(read_pfm("crate.pfm"), both, rtol=1e-5, atol=1e-6)
        # The added samples need not be those that the release would have drawn, but they are of the same light.
        np.testing.assert_allclose(both, read_pfm("crate-40.pfm"), atol=0.05)
        assert both.mean() == pytest.approx(read_pfm("crate-40.pfm").mean(), rel=2e-3)

    def test_a_film_of_metal_that_lost_light_takes_no_samples(self, run):
        assert run(f"{self.PATH} --merge yard.film --spp 9 -o out.pfm") == 1
        assert "rough metal or glass" in run.said

    def test_a_checkpoints_samples_are_not_taken_again(self, run):
        run.succeeds(f"{self.PATH} --spp 1 --resume -o yard.pfm --stats stats.json")
        assert '"samples": 16' in Path("stats.json").read_text()

    def test_a_film_whose_scene_now_renders_differently_develops_but_takes_no_samples(self, run):
        words = "glow.gltf --renderer path --size 16x8 --merge glow.film -o out.pfm"
        run.succeeds(words)
        np.testing.assert_array_equal(read_pfm("out.pfm"), read_pfm("glow-8.pfm"))
        assert run(f"{words} --spp 9") == 1
        assert "earlier release" in run.said and "renders differently" in run.said

    def test_a_film_with_faces_that_fought_takes_no_samples(self, run):
        assert run("decal.json --renderer path --size 16x8 --merge decal.film --spp 9 -o out.pfm") == 1
        assert "faces in one plane" in run.said

    def test_a_film_of_plastic_that_gained_energy_takes_no_samples(self, run):
        words = "plastic.json --renderer path --size 16x8 --merge plastic.film -o out.pfm"
        run.succeeds(words)
        assert run(f"{words} --spp 9") == 1
        assert "pale, glossy surfaces" in run.said

    def test_a_2d_scene_file_gives_its_picture(self, run):
        run.succeeds("yard-2d.json -o out.png")
        run.succeeds("out.png yard-2d.png --max-flip 0.001", command="compare")

    def test_a_camera_path_leads_to_its_keys(self, run):
        run.succeeds("yard.json --renderer whitted --size 9x9 --camera-path walk.json --time 1 --show depth -o out.pfm")
        assert read_pfm("out.pfm")[4, 4, 0] == pytest.approx(2, abs=1e-4)
