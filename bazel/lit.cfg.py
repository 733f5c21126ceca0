"""lit's configuration for every test. lit defines `config` before it runs this file."""

import os
from typing import Any

import lit.formats

suite: Any = globals()["config"]
suite.name = "tenure"
suite.test_format = lit.formats.ShTest(execute_external=True)
suite.suffixes = [".ll", ".mlir", ".txt"]
for path in filter(None, os.environ["LIT_TOOLS"].split(":")):
    suite.substitutions.append(("%{" + os.path.basename(path) + "}", path))
