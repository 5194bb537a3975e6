"""Builds the wheel: CMake makes the library and the program, and copies them into the package with all that they load.

RUSHLIGHT_BUILD_FOLDER names a configured CMake folder to reuse.
"""
import os
import re
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).parent.resolve()


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildWithCMake(build_py):
    def run(self) -> None:
        super().run()
        folder = os.environ.get("RUSHLIGHT_BUILD_FOLDER")
        if not folder:
            folder = str(ROOT / "build")
            subprocess.run(["cmake", "--preset", "release"], cwd=ROOT, check=True)
        targets = ["rushlight_cli", "rushlight_shared_rushlight"]
        subprocess.run(["cmake", "--build", folder, f"-j{os.cpu_count()}", "--target", *targets], check=True)
        native = Path(self.build_lib, "rushlight", "native").resolve()
        subprocess.run(["cmake", "--install", folder, "--component", "wheel", "--prefix", native], check=True)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(version=re.findall(r"project\(rushlight VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
      distclass=NativeDistribution,
      cmdclass={"build_py": BuildWithCMake, "bdist_wheel": WheelForAnyPython},
      options={"build": {"build_base": "build-python"}, "egg_info": {"egg_base": "python"}})
