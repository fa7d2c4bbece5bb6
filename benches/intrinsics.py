#!/usr/bin/env python3
"""Prints src/ir/intrinsics.tsv: the attributes that LLVM 22 gives each intrinsic.

opt-22 cannot list its intrinsics, so this asks the library that it is linked with (Debian: libllvm22).
"""

import argparse
import ctypes
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_bool, c_char, c_char_p, c_size_t, c_uint, c_void_p
from typing import Any

HEADER = """\
# The intrinsics of LLVM 22, as benches/intrinsics.py prints them. A line of attributes has those of the function, of
# the result and of each parameter, with tabs between them and `-` for none. The intrinsics that have them follow it,
# indented, without `llvm.`. A `*` marks one whose name goes on with types.
"""

# The library has the target-independent intrinsics first, and then those of each target, by name.
FIRST_TARGET, LAST_INTRINSIC = "aarch64", "xcore.zext"
FUNCTION_INDEX = 0xFFFFFFFF


class CxxString(ctypes.Structure):
    """libstdc++'s std::string."""

    _fields_ = (("data", c_void_p), ("length", c_size_t), ("short", c_char * 16))

    def text(self) -> str:
        return (bytes(self.short) if self.length < 16 else ctypes.string_at(self.data, self.length)).decode()


class Llvm:
    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)
        self.context = self.pointer("LLVMContextCreate")

    def call(self, result: type, name: str, *arguments: object) -> Any:  # noqa: ANN401
        function = self.library[name]
        function.restype = result
        return function(*arguments)

    def pointer(self, name: str, *arguments: object) -> c_void_p:
        return c_void_p(self.call(c_void_p, name, *arguments))

    def intrinsics(self) -> Iterator[tuple[int, str]]:
        for number in itertools.count(1):
            name = self.call(c_char_p, "LLVMIntrinsicGetName", number, ctypes.byref(c_size_t())).decode()[5:]
            yield number, name
            if name == LAST_INTRINSIC:
                return

    def is_overloaded(self, number: int) -> bool:
        return bool(self.call(c_uint, "LLVMIntrinsicIsOverloaded", number))

    def attributes(self, number: int) -> list[str]:
        """Those of the function, of the result, and of each parameter."""
        wide = self.pointer("LLVMInt64TypeInContext", self.context)
        # Any type that an intrinsic derives from an overloaded one can be derived from this vector.
        overloads = (c_void_p * 32)(*[self.pointer("LLVMVectorType", wide, 840)] * 32)
        signature = self.pointer("LLVMIntrinsicGetType", self.context, number, overloads, c_size_t(len(overloads)))
        count = self.call(c_uint, "LLVMCountParamTypes", signature)
        # Only `range` depends on the types, and it needs integers.
        integers = self.pointer("LLVMFunctionType", wide, (c_void_p * count)(*[wide] * count), count, 0)
        get_attributes = "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE"
        lists = ctypes.byref(self.pointer(get_attributes, self.context, number, integers))
        get_as_string = "_ZNK4llvm13AttributeList11getAsStringB5cxx11Ejb"
        indices = [FUNCTION_INDEX, *range(count + 1)]
        return [self.call(CxxString, get_as_string, lists, c_uint(index), c_bool()).text() for index in indices]


def compact(attributes: str) -> str:
    """Leaves spaces only between attributes, and drops the bounds of a range, whose spelling needs a type."""
    attributes = re.sub(r"range\(.*?\)", "range", re.sub(r"align (\d+)", r"align(\1)", attributes))
    return re.sub(r"(?<=[:,]) ", "", attributes) or "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", default="libLLVM.so.22.1")
    parser.add_argument("--targets", nargs="*", default=["x86", "aarch64.neon", "wasm"], help="prefixes of names")
    options = parser.parse_args()
    llvm, groups, in_targets = Llvm(options.library), defaultdict(list), False
    for number, name in llvm.intrinsics():
        in_targets |= name.startswith(f"{FIRST_TARGET}.")
        if not in_targets or name.startswith(tuple(f"{target}." for target in options.targets)):
            groups["\t".join(map(compact, llvm.attributes(number)))].append(name + "*" * llvm.is_overloaded(number))
    print(HEADER, end="")
    for attributes, names in sorted(groups.items()):
        print(attributes, *(f" {name}" for name in names), sep="\n")


if __name__ == "__main__":
    main()
