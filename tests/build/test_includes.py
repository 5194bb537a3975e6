"""Builds a small project with the real rules, to see that a folder may include only the folders that it links."""
import subprocess
import time
from pathlib import Path

import pytest

RULES = Path(__file__).resolve().parents[2] / "cmake" / "targets.cmake"
FILES = {
    "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.25)
        project(small LANGUAGES CXX)
        include("{RULES}")
        foreach(folder low shared middle middle/inner high)
          add_subdirectory(src/${{folder}})
        endforeach()""",
    "src/low/CMakeLists.txt": "rushlight_library(low SOURCES a.cpp)",
    "src/shared/CMakeLists.txt": "add_library(rushlight_shared INTERFACE)\nrushlight_check_includes(shared low)",
    "src/middle/CMakeLists.txt": "rushlight_library(middle SOURCES a.cpp USES low shared)",
    "src/middle/inner/CMakeLists.txt": "rushlight_library(inner SOURCES a.cpp USES low)",
    "src/high/CMakeLists.txt": "rushlight_library(high SOURCES a.cpp USES middle)",
    "src/low/a.cpp": '#include "low/a.hpp"\n#include <stddef.h>\n// #include "high/a.hpp"',
    "src/shared/a.h": '#include "low/a.hpp"',
    "src/middle/a.cpp": '#include "low/a.hpp"\n#include "shared/a.h"\n#include "middle/stage/a.hpp"',
    "src/middle/inner/a.cpp": '#include "a.hpp"\n#include "low/a.hpp"',
    "src/high/a.cpp": '#include "middle/stage/a.hpp"',
    **{f"src/{folder}/a.hpp": "" for folder in ("low", "middle/stage", "middle/inner", "high")},
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n")


def build(project, target="all"):
    done = subprocess.run(["ninja", "-C", project / "out", target], capture_output=True, text=True)
    time.sleep(0.02)  # A file that is written next must be newer than what was built, by the file system's clock.
    return done


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")
    for name, text in FILES.items():
        write(folder / name, text)
    subprocess.run(["cmake", "-S", folder, "-B", folder / "out", "-G", "Ninja"], check=True, capture_output=True)
    return folder


def test_linked_folders_build_and_are_checked_once(project):
    assert (done := build(project)).returncode == 0, done.stdout
    assert "no work to do" in build(project).stdout


@pytest.mark.parametrize("target, name, include, owner", [
    ("low", "low/a.cpp", '"high/a.hpp"', "high"),
    ("low", "low/a.hpp", "<high/a.hpp>", "high"),
    ("low", "low/a.cpp", '"../high/a.hpp"', "high"),
    ("low", "low/new/pass.comp", '"shared/a.h"', "shared"),  # A shader, in a folder that the last build did not see.
    ("middle", "shared/a.h", '"middle/stage/a.hpp"', "middle"),  # From a folder of headers alone.
    ("middle", "middle/a.cpp", '"middle/inner/a.hpp"', "middle/inner"),  # Two targets under one folder, each way.
    ("inner", "middle/inner/a.cpp", '"middle/stage/a.hpp"', "middle"),
    ("high", "high/a.cpp", '"low/a.hpp"', "low"),  # Linked only through another.
])
def test_including_an_unlinked_folder_fails_the_build(project, target, name, include, owner):
    assert build(project).returncode == 0
    path = project / "src" / name
    write(path, f"#include {include}")
    try:
        for _ in range(2):
            done = build(project, f"rushlight_{target}")
            assert done.returncode != 0
            assert f"{path}: includes {include[1:-1]}" in done.stdout
            assert f"does not link {project / 'src' / owner}." in done.stdout
    finally:
        write(path, FILES.get(f"src/{name}", ""))
