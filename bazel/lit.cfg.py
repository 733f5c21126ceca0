"""lit's configuration for every test. lit defines `config` before it runs this file."""

import os
from pathlib import Path
from typing import Any

import lit.formats

suite: Any = globals()["config"]
suite.name = "tenure"
suite.test_format = lit.formats.ShTest(execute_external=True)
suite.suffixes = [".ll", ".mlir", ".txt"]
tools = {Path(path).name: Path(path) for path in os.environ["LIT_TOOLS"].split(":") if path}
suite.substitutions += [("%{" + name + "}", str(path)) for name, path in tools.items()]

# lit itself is pinned, whatever TENURE_LLVM says.
if tools["FileCheck"].resolve().is_relative_to(tools["lit"].resolve().parents[1]):
    suite.available_features.add("pinned")
if os.uname().machine == "x86_64":
    suite.available_features.add("x86-host")
