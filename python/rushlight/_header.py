"""Makes ctypes declarations from the C headers, so that no struct or signature is written twice."""
from __future__ import annotations

import ctypes
import re
from typing import Any, NamedTuple


class Slot(NamedTuple):
    """A field or a parameter."""

    name: str
    base: str  # Its C type, less any pointer or array.
    ctype: Any
    length: int = 0  # Of an array.


class Header:
    """What the headers declare. It reads only the forms that they use."""

    def __init__(self, text: str) -> None:
        text = re.sub(r"//.*|^#(?:.*\\\n)*.*", "", text, flags=re.MULTILINE)
        self.types: dict[str, Any] = {
            "void": None, "bool": ctypes.c_bool, "char": ctypes.c_char, "float": ctypes.c_float,
            "double": ctypes.c_double, "size_t": ctypes.c_size_t, "uint8_t": ctypes.c_uint8, "int32_t": ctypes.c_int32,
            "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64,
            "rush_warning_handler": ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p)}

        # A struct of one integer is laid out and passed as the integer is.
        self.handles: set[str] = set(re.findall(r"RUSH_HANDLE\((\w+)\)", text))
        self.types.update(dict.fromkeys(self.handles, ctypes.c_uint64))

        self.enums: dict[str, list[str]] = {}
        for name, body in re.findall(r"typedef int32_t (\w+);\s*enum \{(.*?)\}", text, re.DOTALL):
            words = [word.lower().split("_")[1:] for word in re.findall(r"\w+", body)]
            prefixed = len({word[0] for word in words}) == 1
            self.enums[name] = ["_".join(word[prefixed:]) for word in words]
            self.types[name] = ctypes.c_int32

        self.structs: dict[str, dict[str, Slot]] = {}
        for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.DOTALL):
            slots = [self._slot(field, in_struct=True) for field in body.split(";")[:-1]]
            self.structs[name] = {slot.name: slot for slot in slots}
            self.types[name] = type(name, (ctypes.Structure,), {"_fields_": [(s.name, s.ctype) for s in slots]})

        self.functions: dict[str, tuple[Slot, list[Slot]]] = {}
        for head, parameters in re.findall(r"RUSH_API ([^(]+)\((.*?)\)", text, re.DOTALL):
            result = self._slot(head, in_struct=False)
            listed = [] if parameters == "void" else parameters.split(",")
            self.functions[result.name] = result, [self._slot(one, in_struct=False) for one in listed]

    def _slot(self, declaration: str, in_struct: bool) -> Slot:
        match = re.fullmatch(r"\s*(?:const )?(\w+)(\**) (\w+)(?:\[(\d+)\])?\s*", declaration)
        assert match, declaration
        base, stars, name, length = match.groups()
        ctype = self.types[base]
        if stars and base in ("char", "void"):
            ctype = ctypes.c_char_p if base == "char" else ctypes.c_void_p
            stars = stars[1:]
        if length and in_struct:
            return Slot(name, base, ctype * int(length), int(length))
        return Slot(name, base, ctypes.POINTER(ctype) if stars or length else ctype)
