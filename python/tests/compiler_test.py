"""Checking, compiling and linking."""

import os
import pickle
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tenure
from llvmlite import ir
from programs import BOX, DECLARATIONS, ROUND_TRIP, UNSELECTABLE, managed

MAIN = """#include <stdio.h>
long round_trip(long);
int main(void) { printf("%ld", round_trip(NUMBER)); }
"""

HIDES = """
declare ptr @malloc(i64)
define void @hide(ptr addrspace(1) %object) {
  %memory = call ptr @malloc(i64 8)
  store volatile ptr addrspace(1) %object, ptr %memory
  ret void
}
"""


class CompilerTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(" it's données")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.compiler = tenure.Compiler(flags=["-DNUMBER=42"])

    def error_of(self, *sources):
        with self.assertRaises(tenure.TenureError) as caught:
            self.compiler.check(*sources)
        return caught.exception.error

    def output_of(self, program):
        return subprocess.check_output([program], text=True, env={"TENURE_STRESS": "1"})

    def test_links_text_bytes_and_files(self):
        Path("-main.c").write_text(MAIN)
        box = tenure.Source((DECLARATIONS + BOX).encode()).mark(managed="box")
        program = self.compiler.build(box, managed(ROUND_TRIP), Path("-main.c"), output="-")
        self.assertEqual(self.output_of(program), "42")

    def test_links_its_own_object(self):
        made = self.compiler.build(managed(BOX), managed(ROUND_TRIP), output="a.o", emit="obj")
        main = tenure.Source("\ufeff" + MAIN.replace("\n", "\r\n"), "main.c")
        self.assertEqual(self.output_of(self.compiler.build(made, main, output="a")), "42")

    def test_emits_each_kind(self):
        for emit, part in ("asm", b".globl\tbox"), ("llvm", b"define "), ("bc", b"BC\xc0\xde"):
            self.assertIn(
                part, self.compiler.build(managed(BOX), output="a", emit=emit).read_bytes()
            )

    def test_c_from_memory_includes_the_files_beside_its_name(self):
        Path("folder").mkdir()
        Path("folder/seven.h").write_text("enum { seven = 7 };")
        error = self.error_of(
            tenure.Source('#include "seven.h"\nint a = seven, b = x;', "folder/a.c")
        )
        self.assertEqual((error.file, error.line, error.column), ("folder/a.c", 2, 20))

    def test_locates_errors_in_each_language(self):
        for name, text, column in (
            ("a: b.ll", "\ndefine void @f() { x: error: y }", 23),
            ("a.mlir", '\nfunc.func @f() { "a: error: b" }', 32),
            ("a.c", '\nint n = missing("a.c: error: b");', 9),
        ):
            with self.subTest(name), self.assertRaises(tenure.TenureError) as caught:
                self.compiler.check(tenure.Source(text, name))
            errors = [
                each for each in caught.exception.diagnostics if "error: b" not in each.message
            ]
            self.assertEqual({each.file for each in caught.exception.diagnostics}, {name})
            self.assertEqual((errors[0].line, errors[0].column), (2, column))
            self.assertIn(text.strip(), errors[0].text)

    def test_names_the_function_where_there_is_no_line(self):
        error = self.error_of(managed(HIDES, "hides.ll"))
        self.assertEqual((error.file, error.line, error.function), ("hides.ll", None, "hide"))
        self.assertIn("store volatile", error.text)

    def test_compares_sources(self):
        error = self.error_of(managed(BOX), managed(ROUND_TRIP.replace("addrspace(1)", "")))
        self.assertIn("'box'", error.message)

    def test_survives_what_ends_llvm_and_keeps_the_output(self):
        damaged = self.compiler.build(managed(BOX), output="a.bc", emit="bc").read_bytes()[:200]
        Path("kept").write_text("old")
        for source in tenure.Source(damaged, "a.bc"), UNSELECTABLE, "", Path("missing.ll"):
            with self.assertRaises(tenure.TenureError) as caught:
                self.compiler.build(source, output="kept")
            self.assertEqual(
                str(pickle.loads(pickle.dumps(caught.exception))), str(caught.exception)
            )
        self.assertEqual(Path("kept").read_text(), "old")

    def test_gives_warnings_to_the_callback_or_to_python(self):
        source = tenure.Source("\n#warning careful", "a.c")
        with self.assertWarnsRegex(tenure.TenureWarning, "a.c:2:2: warning: careful") as caught:
            self.compiler.check(source)
        self.assertEqual(caught.filename, __file__)
        seen = []
        tenure.Compiler(on_diagnostic=seen.append).check(source)
        self.assertEqual([(each.severity, each.line) for each in seen], [("warning", 2)])

    def test_marks_the_functions_of_llvmlite(self):
        module, reference = ir.Module("made"), ir.IntType(8).as_pointer(addrspace=1)
        kind = ir.FunctionType(ir.VoidType(), [reference])
        outside, quick = ir.Function(module, kind, 'out "side"'), ir.Function(module, kind, "quick")
        caller = ir.Function(module, kind, "caller")
        builder = ir.IRBuilder(caller.append_basic_block())
        for callee in outside, quick:
            builder.call(callee, caller.args)
        builder.ret_void()
        source = tenure.Source(module).mark(managed=caller, native=[outside], leaf="quick")
        lowered = self.compiler.build(source, output="a.ll", emit="llvm").read_text()
        self.assertRegex(lowered, r'void @caller.* gc "tenure"')
        self.assertIn('@"tenure.native.out \\22side\\22"', lowered)
        self.assertRegex(lowered, r"\n  (tail )?call void @quick\(")

    def test_refuses_bad_marks(self):
        self.assertIn("no function 'bxo'", self.error_of(managed(BOX).mark(native="bxo")).message)
        both = tenure.Source(DECLARATIONS + BOX).mark(managed="box", native="box")
        self.assertIn("both managed and native", self.error_of(both).message)
        other = managed('define void @f() gc "shadow-stack" { ret void }').mark(managed="f")
        self.assertIn("cannot be managed", self.error_of(other).message)
        self.assertIn("only LLVM IR", self.error_of(managed("", "a.c")).message)

    def test_refuses_ir_with_references_and_no_mark(self):
        self.assertIn("names no collector", self.error_of(DECLARATIONS + BOX).message)

    def test_refuses_bad_settings(self):
        for settings, part in (
            ({"collector": "copying"}, "no collector is named 'copying'"),
            ({"collector": {"name": "a", "extends": "tenure", "tags": 1}}, "'tags' is not a field"),
            ({"flags": ["--help"]}, "not an option of a build"),
            ({"flags": ["-I", "include"]}, "in the same word"),
            ({"flags": ["-oops"]}, "names its own output"),
            ({"flags": ["--fast"]}, "unknown option '--fast'"),
        ):
            with self.assertRaisesRegex(tenure.TenureError, part):
                tenure.Compiler(**settings).check("")

    def test_is_copied_by_its_settings(self):
        self.compiler = pickle.loads(pickle.dumps(self.compiler))
        self.assertIn(
            "42", self.error_of(tenure.Source('_Static_assert(NUMBER == 1, "");', "a.c")).text
        )

    def test_serves_several_threads(self):
        with ThreadPoolExecutor(4) as pool:
            errors = pool.map(lambda n: self.error_of("\n" * n + "bad"), range(8))
        self.assertEqual([each.line for each in errors], list(range(1, 9)))


if __name__ == "__main__":
    unittest.main()
