"""The `rushlight` command."""
import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parent / "native" / "rushlight"
    os.execv(program, ["rushlight", *sys.argv[1:]])


if __name__ == "__main__":
    main()
