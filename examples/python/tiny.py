"""A compiler for a tiny part of Python, on llvmlite and Tenure.

usage: tiny.py PROGRAM [-o EXECUTABLE]

Without -o, it runs the program in the JIT. A value is an integer of 63 bits or a tuple. A program
has functions of one `return`, and calls of `print` on an integer.
"""

import argparse
import ast
import sys
from pathlib import Path

import tenure
from llvmlite import ir

# An even word is an integer, shifted left. An odd one is a tuple's address plus 1.
TAGS = {"name": "tiny", "extends": "tenure", "tag_mask": 1, "immediate": {"mask": 1, "equals": 0}}

BIT, BYTE, INT, WORD = map(ir.IntType, (1, 8, 32, 64))
RAW, VALUE = BYTE.as_pointer(), BYTE.as_pointer(addrspace=1)
ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.Gt: ">"}


class Program:
    """The module, with what its functions share."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.module = ir.Module(path.stem)
        self.allocate = self.declare("tenure.alloc", VALUE, RAW, WORD)
        self.length = self.declare("tenure.length", WORD, VALUE)
        self.tag = self.declare("tenure.tag", VALUE, WORD)
        self.untag = self.declare("tenure.untag", WORD, VALUE)
        self.is_integer = self.declare("tenure.is_immediate", BIT, VALUE)
        self.printf = ir.Function(self.module, ir.FunctionType(INT, [RAW], var_arg=True), "printf")
        self.exit = self.declare("exit", ir.VoidType(), INT)
        # A tuple is an array of values, of a length that each allocation gives.
        layout = ir.LiteralStructType([RAW, ir.ArrayType(ir.ArrayType(VALUE, 0), 0)])
        self.tuple = self.constant("tuple", layout(None), "tenure.layout")
        self.functions: dict[str, ir.Function] = {}

    def declare(self, name: str, result: ir.Type, *parameters: ir.Type) -> ir.Function:
        return ir.Function(self.module, ir.FunctionType(result, parameters), name)

    def constant(self, name: str, value: ir.Constant, section: str = "") -> ir.Constant:
        variable = ir.GlobalVariable(self.module, value.type, self.module.get_unique_name(name))
        variable.initializer, variable.section = value, section
        variable.global_constant, variable.linkage = True, "internal"
        return variable.bitcast(RAW)

    def text(self, text: str) -> ir.Constant:
        data = bytearray(text.encode(errors="replace") + b"\0")
        return self.constant("text", ir.ArrayType(BYTE, len(data))(data))

    def translate(self) -> tenure.Source:
        statements = ast.parse(self.path.read_bytes(), self.path).body
        definitions = [each for each in statements if isinstance(each, ast.FunctionDef)]
        for each in definitions:
            name = self.module.get_unique_name("tiny." + each.name)
            self.functions[each.name] = self.declare(name, VALUE, *[VALUE] * len(each.args.args))
        main = Body(self, self.declare("main", INT), [])
        for statement in statements:
            main.statement(statement)
        main.builder.ret(INT(0))
        return tenure.Source(self.module).mark(managed=True, native=[self.printf, self.exit])


class Body:
    """Emits one function. It lists no roots and has no barriers."""

    def __init__(self, program: Program, function: ir.Function, names: list[str]) -> None:
        self.program = program
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.variables = dict(zip(names, function.args, strict=True))

    def statement(self, node: ast.stmt) -> None:
        program = self.program
        match node:
            case ast.FunctionDef(name, args, [ast.Return(ast.expr() as result)]):
                if program.functions[name].blocks:
                    sys.exit(f"{self.place(node)}: error: '{name}' is defined twice")
                body = Body(program, program.functions[name], [each.arg for each in args.args])
                body.builder.ret(body.value(result))
            case ast.Expr(ast.Call(ast.Name("print"), [argument], [])):
                self.builder.call(program.printf, [program.text("%ld\n"), self.integer(argument)])
            case _:
                sys.exit(f"{self.place(node)}: error: this statement is not in the language")

    def value(self, node: ast.expr) -> ir.Value:
        program, builder = self.program, self.builder
        match node:
            case ast.Constant(int(number)) if number < 2**62:
                return builder.call(program.tag, [WORD(int(number))])
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
                operation = getattr(builder, ARITHMETIC[type(operator)])
                return builder.call(program.tag, [operation(*map(self.integer, (left, right)))])
            case ast.Compare(left, [operator], [right]) if type(operator) in COMPARISONS:
                operands = map(self.integer, (left, right))
                truth = builder.icmp_signed(COMPARISONS[type(operator)], *operands)
                return builder.call(program.tag, [builder.zext(truth, WORD)])
            case ast.IfExp(test, yes, no):
                return self.choice(test, yes, no)
            case ast.Tuple(elements):
                values = [self.value(each) for each in elements]
                # The collector may move each of those values here.
                made = builder.call(program.allocate, [program.tuple, WORD(len(values))])
                for position, each in enumerate(values):
                    builder.store(each, self.slot(made, WORD(position)))
                return builder.gep(made, [WORD(1)])
            case ast.Subscript(whole, subscript):
                tagged, index = self.value(whole), self.integer(subscript)
                is_tuple = builder.not_(builder.call(program.is_integer, [tagged]))
                self.require(is_tuple, whole, "this is not a tuple")
                start = builder.gep(tagged, [WORD(-1)])
                inside = builder.icmp_unsigned("<", index, builder.call(program.length, [start]))
                self.require(inside, subscript, "this index is out of range")
                return builder.load(self.slot(start, index))
            case ast.Call(ast.Name(name), arguments, []) if name in program.functions:
                if len(arguments) == len(program.functions[name].args):
                    return builder.call(program.functions[name], list(map(self.value, arguments)))
        sys.exit(f"{self.place(node)}: error: this expression is not in the language")

    def integer(self, node: ast.expr) -> ir.Value:
        value = self.value(node)
        self.require(self.builder.call(self.program.is_integer, [value]), node, "this is a tuple")
        return self.builder.call(self.program.untag, [value])

    def choice(self, test: ast.expr, *choices: ast.expr) -> ir.Value:
        results = []
        truth = self.builder.icmp_signed("!=", self.integer(test), WORD(0))
        with self.builder.if_else(truth) as branches:
            for branch, chosen in zip(branches, choices, strict=True):
                with branch:
                    results.append((self.value(chosen), self.builder.block))
        merged = self.builder.phi(VALUE)
        for value, block in results:
            merged.add_incoming(value, block)
        return merged

    def slot(self, start: ir.Value, index: ir.Value) -> ir.Value:
        return self.builder.gep(self.builder.bitcast(start, VALUE.as_pointer(1)), [index])

    def require(self, condition: ir.Value, node: ast.expr, message: str) -> None:
        with self.builder.if_then(self.builder.not_(condition), likely=False):
            texts = map(self.program.text, ("%s\n", f"{self.place(node)}: error: {message}"))
            self.builder.call(self.program.printf, list(texts))
            self.builder.call(self.program.exit, [INT(1)])
            self.builder.unreachable()

    def place(self, node: ast.expr | ast.stmt) -> str:
        return f"{self.program.path}:{node.lineno}:{node.col_offset + 1}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Compiles a program, or runs it.")
    parser.add_argument("program", type=Path)
    parser.add_argument("-o", dest="output", type=Path, help="the executable to write")
    arguments = parser.parse_args()
    source = Program(arguments.program).translate()
    compiler = tenure.Compiler(collector=TAGS)
    if arguments.output:
        compiler.build(source, output=arguments.output)
        return 0
    with compiler.jit() as jit:
        jit.add(source)
        return jit.run()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, SyntaxError, tenure.TenureError) as error:
        sys.exit(str(error))
