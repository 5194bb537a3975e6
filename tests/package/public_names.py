"""Fails if a name in public-names.txt is gone, or if the library exports one that no public header has.

With --update, it adds the new names to the list.
"""
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

import rushlight
from rushlight import _native

LIST = Path(__file__).with_name("public-names.txt")
HEADERS = Path(__file__).parents[2] / "include"


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def exported() -> set[str]:
    """Each function, with its parameters in short to tell overloads apart."""
    names = set()
    for line in output_of("nm", "-DC", "--defined-only", _native.FOLDER / "librushlight.so").splitlines():
        symbol = re.sub(r"\[abi:\w+\]|rushlight::", "", line.split(" ", 2)[2])
        for _ in range(6):
            symbol = re.sub(r"<([\w:]+Tag)>", r"[\1]", symbol)
            symbol = re.sub(r"<[^<>]*>", "", symbol)
        names.add(re.sub(r"std::(\w+::)*(basic_)?| const|&", "", symbol))
    return names


def command_line() -> Iterator[str]:
    program = rushlight.program()
    for command in re.findall(r"^  (\w+)  ", output_of(program, "--help").split("Subcommands:")[1], re.MULTILINE):
        for line in re.findall(r"^  (-\S+)", output_of(program, command, "--help"), re.MULTILINE):
            yield from (f"rushlight {command} {flag}" for flag in line.split(","))


def settings() -> Iterator[str]:
    yield from (f"setting {key}" for key in rushlight.Scene().settings)
    section = output_of(rushlight.program(), "info").split("Settings of 2D")[1].split("\n\n")[0]
    yield from (f"2D setting {key}" for key in re.findall(r"^  ([a-z_.]+) ", section, re.MULTILINE))


def python_names() -> Iterator[str]:
    for module in rushlight, rushlight.flat:
        for name in module.__all__:
            thing = getattr(module, name)
            members = {member for base in getattr(thing, "__mro__", ()) if base.__module__.startswith("rushlight")
                       for member in vars(base)}
            members.update(getattr(thing, "__dataclass_fields__", ()))
            yield f"{module.__name__}.{name}"
            yield from (f"{module.__name__}.{name}.{member}" for member in members if not member.startswith("_"))


def c_layouts() -> Iterator[str]:
    """A field or a constant that moves breaks programs as one that disappears does."""
    header = _native.header
    for struct, slots in header.structs.items():
        yield from (f"{struct}.{name} at {getattr(header.types[struct], name).offset}" for name in slots)
    for enum, words in header.enums.items():
        yield from (f"{enum}.{word} = {value}" for value, word in enumerate(words))


def main() -> int:
    functions = exported()
    now = {*functions, *command_line(), *settings(), *python_names(), *c_layouts()}
    promised = set(LIST.read_text().splitlines())
    if "--update" in sys.argv:
        LIST.write_text("".join(f"{name}\n" for name in sorted(promised | now)))

    declared = set(re.findall(r"\w+", "".join(path.read_text() for path in HEADERS.rglob("*.h*"))))
    own_names = {name: re.findall(r"\w+", name.split("(")[0])[-1] for name in functions}
    faults = [f"gone: {name}" for name in promised - now]
    faults += [f"exported, but in no public header: {name}" for name, own in own_names.items() if own not in declared]
    print(*sorted(faults), sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
