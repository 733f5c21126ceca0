"""The JIT, on the collector that makes a stale reference fail."""

import ctypes
import os
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tenure
from programs import BOX, ROUND_TRIP, UNSELECTABLE, managed

CALLS_BACK = """
declare i64 @back(i64)
define i64 @twice(i64 %n) {
  %cell = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
  store volatile i64 %n, ptr addrspace(1) %cell
  %first = call i64 @back(i64 %n)
  %second = call i64 @back(i64 %first)
  %kept = load volatile i64, ptr addrspace(1) %cell
  %sum = add i64 %second, %kept
  ret i64 %sum
}
"""


class JitTest(unittest.TestCase):
    def setUp(self):
        self.compiler = tenure.Compiler(collector="tenure-checked")
        self.jit = self.compiler.jit()
        self.addCleanup(self.jit.close)

    def refuses(self, part):
        return self.assertRaisesRegex(tenure.TenureError, part)

    def test_links_modules_in_any_order(self):
        self.jit.add(managed(ROUND_TRIP))
        self.jit.add(managed(BOX))
        self.assertEqual(self.jit["round_trip"](-7), -7)

    def test_replaces_a_module(self):
        box, user = self.jit.add(managed(BOX, "box.ll")), self.jit.add(managed(ROUND_TRIP, "a.ll"))
        old = self.jit["round_trip"]
        with self.refuses("'round_trip' is defined already"):
            self.jit.add(managed(ROUND_TRIP))
        with self.refuses("box.ll: error: a.ll uses 'box'; remove that module first"):
            box.remove()
        user.remove()
        self.jit.add(managed(ROUND_TRIP.replace("ret i64 %read", "ret i64 5")))
        self.assertEqual(self.jit["round_trip"](1), 5)
        for action in user.remove, lambda: old(1):
            with self.refuses("has been removed"):
                action()
        self.jit.close()
        with self.refuses("is closed"):
            self.jit.add("")

    def test_keeps_the_module_whose_weak_function_another_shares(self):
        shared = "define linkonce_odr i32 @shared() { ret i32 1 }"
        first, second = self.jit.add(shared), self.jit.add(shared)
        with self.refuses("uses 'shared'"):
            first.remove()
        second.remove()
        first.remove()

    def test_runs_c_cxx_and_mlir(self):
        cxx = """#include <stdexcept>
            static int made = [] { try { throw std::range_error("7"); }
                                   catch (std::exception &e) { return atoi(e.what()); } }();
            extern "C" int seven() { return made; }"""
        c = """#include <math.h>
            #include <tenure.h>
            int seven(void);
            TENURE_GC double root(float x) {
              return cbrt(x) + TENURE_LENGTH(TENURE_NEW_ARRAY(char, seven()));
            }"""
        mlir = """func.func @odd(%n: i8) -> i1 {
              %low = arith.trunci %n : i8 to i1
              return %low : i1
            }"""
        for text, name in (cxx, "a.cc"), (c, "a.c"), (mlir, "a.mlir"):
            self.jit.add(tenure.Source(text, name))
        self.assertAlmostEqual(self.jit["root"](8), 9)
        self.assertEqual([self.jit["odd"](n) for n in (2, 255)], [False, True])

    def test_gives_main_its_arguments(self):
        text = "int atoi(const char *);\nint main(int n, char **v) { return n + atoi(v[2]); }"
        self.jit.add(tenure.Source(text, "a.c"))
        self.assertEqual(self.jit.run("a", "40"), 43)

    def test_gives_the_address_of_a_variable(self):
        self.jit.add("@count = global i32 9")
        self.assertEqual(ctypes.c_int32.from_address(self.jit.address("count")).value, 9)
        with self.refuses("is a variable"):
            self.jit["count"]

    def test_calls_python_which_calls_the_jit(self):
        for text in BOX, ROUND_TRIP, CALLS_BACK:
            self.jit.add(managed(text))
        self.jit.define("back", lambda n: self.jit["round_trip"](n) * 10, "i64 (i64)")
        with ThreadPoolExecutor(4) as pool:
            sums = list(pool.map(self.jit["twice"], range(100)))
        self.assertEqual(sums, [101 * n for n in range(100)])

    def test_raises_what_a_callback_raised(self):
        module = self.jit.add(managed(CALLS_BACK))
        actions = [module.remove, self.jit.close, lambda: 2**64]
        self.jit.define("back", lambda n: actions[n](), "i64 (i64)")
        for index, part in enumerate(["while its code is running", "while it is in use"]):
            with self.refuses(part):
                self.jit["twice"](index)
        self.assertRaises(OverflowError, self.jit["twice"], 2)

    def test_refuses_calls_that_would_go_wrong(self):
        self.jit.add(managed(BOX))
        self.jit.add("""define void @byte(i8 %n) { ret void }
                        define fastcc void @fast() { ret void }
                        define void @copied(ptr byval([4 x i64]) %p) { ret void }""")
        self.assertRaises(OverflowError, self.jit["byte"], 256)
        self.assertRaises(TypeError, self.jit["byte"], 1, 2)
        for name, part in (
            ("box", "takes or returns a reference"),
            ("fast", "calling convention"),
            ("copied", "ptr byval"),
            ("missing", "no module defines"),
        ):
            with self.refuses(part):
                self.jit[name]

    def test_goes_on_after_bad_modules(self):
        with self.refuses("Cannot select"):
            self.jit.add(UNSELECTABLE)
        lonely = self.jit.add(managed(ROUND_TRIP, "lonely.ll"))
        with self.refuses("lonely.ll: error: nothing defines 'box'"):
            self.jit["round_trip"]
        lonely.remove()
        self.jit.add(managed(BOX))
        mistaken = self.jit.add(managed(ROUND_TRIP.replace("addrspace(1)", "")))
        with self.refuses("disagree.*'box'|'box'.*disagree"):
            self.jit["round_trip"]
        mistaken.remove()

    def test_uses_a_library_and_inlines_from_it(self):
        with tempfile.TemporaryDirectory() as folder:
            compiler = tenure.Compiler(collector="tenure-checked", flags=["-shared"])
            bitcode = compiler.build(managed(BOX), output=Path(folder, "box.bc"), emit="bc")
            library = compiler.build(bitcode, output=Path(folder, "libbox.so"), emit="shared")
            with tenure.Compiler(flags=[f"--inline-from={bitcode}"]).jit() as jit:
                jit.load_library(library)
                jit.add(managed(ROUND_TRIP))
                self.assertEqual(jit["round_trip"](3), 3)
        with self.refuses("cannot load a library"):
            self.jit.load_library(Path("missing.so"))

    def test_refuses_a_second_collector(self):
        with self.refuses("an earlier JIT chose 'tenure-checked', not 'tenure'"):
            tenure.Compiler(collector="tenure").jit()
        self.jit.add('define void @f() gc "tenure-boehm" { ret void }')
        with self.refuses("for the collector 'tenure-boehm'"):
            self.jit["f"]


if __name__ == "__main__":
    os.environ["TENURE_STRESS"] = "1"
    unittest.main()
