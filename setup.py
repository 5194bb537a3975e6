"""Builds the wheel: CMake makes the library and the program, and copies them into the package with all that they load.

RUSHLIGHT_BUILD_FOLDER names a configured CMake folder to reuse.
"""
import os
import re
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent.resolve()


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


# No spelling of the licence in pyproject.toml suits both Debian 12's setuptools and the newest.
setup(version=re.findall(r"project\(rushlight VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
      license="MIT",
      cmdclass={"build_py": BuildWithCMake},
      options={"build": {"build_base": "build-python"}, "egg_info": {"egg_base": "python"},
               "bdist_wheel": {"plat_name": sysconfig.get_platform()}})
