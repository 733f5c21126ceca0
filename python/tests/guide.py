"""The examples of docs/python.md."""

import ctypes
from pathlib import Path

import tenure
from llvmlite import ir

byte, word = ir.IntType(8), ir.IntType(64)
raw, reference = byte.as_pointer(), byte.as_pointer(addrspace=1)
module = ir.Module("answer")

# The layout of an object that holds one word.
kind = ir.LiteralStructType([raw, ir.ArrayType(word, 0)])
layout = ir.GlobalVariable(module, kind, "cell")
layout.initializer, layout.global_constant, layout.section = kind(None), True, "tenure.layout"
allocate = ir.Function(module, ir.FunctionType(reference, [raw, word]), "tenure.alloc")
show = ir.Function(module, ir.FunctionType(ir.VoidType(), [reference]), "show")

main = ir.Function(module, ir.FunctionType(ir.IntType(32), []), "main")
builder = ir.IRBuilder(main.append_basic_block())
cell = builder.call(allocate, [layout.bitcast(raw), word(0)])
builder.store(word(42), builder.bitcast(cell, word.as_pointer(addrspace=1)))
builder.call(show, [cell])
builder.ret(ir.IntType(32)(0))

source = tenure.Source(module).mark(managed=True, native=[show])
compiler = tenure.Compiler()
compiler.build(source, Path("show.c"), output="answer")

try:
    compiler.check(tenure.Source("define void @f() {\n  ret i32 0\n}", "bad.ll"))
except tenure.TenureError as refusal:
    print(refusal.error.file, refusal.error.line, refusal.error.message)

with compiler.jit() as jit:
    jit.define("show", lambda cell: print(ctypes.c_int64.from_address(cell).value), "void (ptr)")
    added = jit.add(source)
    status = jit["main"]()
    added.remove()

raise SystemExit(status)
