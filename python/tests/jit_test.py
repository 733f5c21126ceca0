"""The JIT, on the collector that makes a stale reference fail."""

import copy
import ctypes
import os
import platform
import signal
import tempfile
import threading
import unittest
import warnings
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

    def add_c(self, text, name="a.c"):
        return self.jit.add(tenure.Source(text, name))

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

    def test_shares_the_first_of_each_weak_definition(self):
        text = """@own = linkonce_odr thread_local global i32 N
            @other = weak alias i32 (), ptr @shared
            define linkonce_odr i32 @shared() { ret i32 N }
            define i32 @sumN() {
              %a = load i32, ptr @own
              %b = call i32 @shared()
              %c = call i32 @other()
              %d = add i32 %a, %b
              %e = add i32 %d, %c
              ret i32 %e
            }"""
        first, second = (self.jit.add(text.replace("N", n)) for n in "12")
        self.assertEqual(self.jit["sum2"](), 3)
        with self.refuses("'shared' is defined already"):
            self.jit.add("define i32 @shared() { ret i32 3 }")
        with self.refuses("is a thread-local"):
            self.jit.address("own")
        with self.refuses("uses '"):
            first.remove()
        second.remove()
        first.remove()

    def test_removes_together_the_modules_that_use_each_other(self):
        even = self.add_c("int odd(int); int even(int n) { return n ? odd(n - 1) : 1; }")
        odd = self.add_c("int even(int); int odd(int n) { return n ? even(n - 1) : 0; }")
        self.assertEqual(self.jit["odd"](7), 1)
        with self.refuses("or both at once"):
            even.remove()
        self.jit.remove(even, odd)
        with self.refuses("no module defines"):
            self.jit["odd"]

    def test_keeps_a_function_that_only_generated_code_calls(self):
        own = self.jit.add("define double @fmod(double %a, double %b) { ret double 5.0 }")
        self.jit.add("define double @f(double %a) { %b = frem double %a, 3.0 ret double %b }")
        self.assertEqual(self.jit["f"](1), 5)
        with self.refuses("uses 'fmod'"):
            own.remove()

    def test_runs_constructors_as_the_loader_does(self):
        self.add_c("""int seen;
            __attribute__((constructor(200))) void late(int n, char **v) {
              seen = seen * 10 + n + !v[n];
            }
            __attribute__((constructor(101))) void early(void) { seen = 7; }""")
        self.assertEqual(ctypes.c_int32.from_address(self.jit.address("seen")).value, 72)

        self.add_c("void missing(void); __attribute__((constructor)) void a(void) { missing(); }")
        with self.refuses("nothing defines 'missing'"):
            self.jit.address("seen")
        module = self.add_c(
            "void back(void); __attribute__((constructor)) void b(void) { back(); }"
        )
        self.jit.define("back", module.remove, "void ()")
        with self.refuses("while its code is running"):
            self.jit.address("seen")

    def test_runs_no_destructor_of_a_thread_local(self):
        self.add_c(
            """int ended;
            struct A { int n = 3; ~A() { ++ended; } };
            extern "C" int three() { thread_local A a; return a.n; }""",
            "a.cc",
        )
        with ThreadPoolExecutor(1) as pool:
            self.assertEqual(pool.submit(self.jit["three"]).result(), 3)
        self.assertEqual(ctypes.c_int32.from_address(self.jit.address("ended")).value, 0)

    def test_extends_small_integers_as_their_types_say(self):
        self.add_c("""long sum(unsigned char a, signed char b, unsigned short c) {
              return a + b + c;
            }
            unsigned char high(void) { return 200; }""")
        self.assertEqual(self.jit["sum"](200, 200, 40000), 200 - 56 + 40000)
        self.assertEqual(self.jit["high"](), 200 if platform.machine() == "x86_64" else -56)

    def test_checks_pointers(self):
        self.add_c("void *give(void); long first(char *p) { return p ? *p : (long)give(); }")
        results = [ctypes.c_void_p(4096), b"gone"]
        self.jit.define("give", lambda: results.pop(0), "ptr ()")
        first = self.jit["first"]
        self.assertEqual([first(b"a"), first(None)], [97, 4096])
        for argument, kind in (None, TypeError), ("a", TypeError), (2**64, OverflowError):
            self.assertRaises(kind, first, argument)

    def test_compares_a_python_function_with_its_declarations(self):
        self.jit.add(managed(CALLS_BACK))
        with self.refuses(r"declared as i64 \(i64\) and defined as double \(i64\)"):
            self.jit.define("back", float, "double(i64)")
        self.jit.define("box", lambda n: None, "ptr (i64)")
        with self.refuses("mark it as native"):
            self.jit.add(managed(ROUND_TRIP))

    def test_raises_an_interrupt_that_comes_between_callbacks(self):
        self.add_c("int raise(int), more(void); void spin(void) { raise(2); while (more()) {} }")
        self.jit.define("more", lambda: 1, "i32 ()")
        self.addCleanup(signal.signal, 2, signal.signal(2, signal.default_int_handler))
        self.assertRaises(KeyboardInterrupt, self.jit["spin"])
        self.assertIs(signal.getsignal(2), signal.default_int_handler)

    def test_cannot_be_copied(self):
        self.assertRaises(TypeError, copy.copy, self.jit)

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
        with self.refuses("mistaken.ll: error: .*'box'"):
            self.jit.add(managed(ROUND_TRIP.replace("addrspace(1)", ""), "mistaken.ll"))
        self.jit.add(managed(ROUND_TRIP))
        self.assertEqual(self.jit["round_trip"](4), 4)

    def test_refuses_what_a_jit_lacks(self):
        for text, part in (
            ("@f = ifunc void (), ptr @g\ndefine ptr @g() { ret ptr null }", "ifunc"),
            ("@a = thread_local alias i8, ptr @b\n@b = thread_local global i8 0", "alias"),
            ('@a = global ptr null, section ".init_array"', "make its function a constructor"),
        ):
            with self.refuses(part):
                self.jit.add(text)

    def test_adds_nothing_if_a_warning_is_raised(self):
        with warnings.catch_warnings(), self.assertRaises(tenure.TenureWarning):
            warnings.simplefilter("error")
            self.add_c("#warning careful\nint n;")
        self.add_c("int n;")

    def test_compiles_a_long_chain_for_a_thread_with_a_small_stack(self):
        types = "".join(f"%t{n + 1} = type {{ %t{n} }}\n" for n in range(4000))
        text = f"%t0 = type {{ i32 }}\n{types}@deep = global %t4000 zeroinitializer"
        self.addCleanup(threading.stack_size, threading.stack_size(256 * 1024))
        with ThreadPoolExecutor(1) as pool:
            self.assertTrue(
                pool.submit(lambda: self.jit.add(text) and self.jit.address("deep")).result()
            )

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
