"""Compiles managed IR or the gc dialect to an object file, through the C API alone.

usage: compile_from_python.py LIBTENURE_C_SO INPUT OUTPUT [COLLECTOR [LIBRARY.bc...]]
"""

import ctypes
import os
import sys
from ctypes import byref, c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

TRIPLE = b"x86_64-unknown-linux-gnu"
LEVEL_2, POSITION_INDEPENDENT, DEFAULT_CODE_MODEL, OBJECT_FILE = 2, 2, 0, 1

# LLVM's and MLIR's own functions are found through it too.
library = ctypes.CDLL(sys.argv[1])


def call(name: str, *arguments: Any) -> c_void_p:
    function = library[name]
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def fails(name: str, *arguments: Any) -> bool:
    return bool(library[name](*arguments))


def text_at(address: c_void_p) -> str:
    return ctypes.string_at(address).decode(errors="replace")


def read_buffer(path: Path) -> c_void_p:
    contents = path.read_bytes()
    size, name = c_size_t(len(contents)), os.fsencode(path)
    return call("LLVMCreateMemoryBufferWithMemoryRangeCopy", contents, size, name)


def read_llvm(path: Path, context: c_void_p) -> c_void_p:
    buffer, module, message = read_buffer(path), c_void_p(), c_void_p()
    if fails("LLVMParseIRInContext", context, buffer, byref(module), byref(message)):
        sys.exit(text_at(message))
    return module


class MlirStringRef(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("length", c_size_t))


def read_mlir(path: Path, context: c_void_p) -> c_void_p:
    registry = call("mlirDialectRegistryCreate")
    call("tenure_register_dialects", registry)
    mlir = call("mlirContextCreateWithRegistry", registry, c_bool(False))
    name = os.fsencode(path)
    source = call("mlirModuleCreateParseFromFile", mlir, MlirStringRef(name, len(name)))
    module = source and call("tenure_translate_module", source, context, c_bool(True))
    # MLIR has printed the errors.
    return module or sys.exit(1)


def create_machine() -> c_void_p:
    for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter"):
        call("LLVMInitializeX86" + part)
    target = call("LLVMGetTargetFromName", b"x86-64")
    choices = map(c_int, (LEVEL_2, POSITION_INDEPENDENT, DEFAULT_CODE_MODEL))
    return call("LLVMCreateTargetMachine", target, TRIPLE, b"x86-64", b"", *choices)


def main() -> None:
    source, output = Path(sys.argv[2]), os.fsencode(sys.argv[3])
    collector = sys.argv[4].encode() if sys.argv[4:] else None
    read = read_mlir if source.suffix == ".mlir" else read_llvm
    module, machine, message = read(source, call("LLVMContextCreate")), create_machine(), c_void_p()
    buffers = [read_buffer(Path(each)) for each in sys.argv[5:]]
    inlined = (c_void_p * len(buffers))(*buffers), c_size_t(len(buffers))
    if error := call("tenure_compile_module_inlining", module, machine, collector, *inlined):
        sys.exit(text_at(call("LLVMGetErrorMessage", error)))
    if fails("LLVMTargetMachineEmitToFile", machine, module, output, OBJECT_FILE, byref(message)):
        sys.exit(text_at(message))


if __name__ == "__main__":
    main()
