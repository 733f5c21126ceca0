// The one kind of call that upstream's dialects lack.

#ifndef TENURE_DIALECT_CALL_OPS_TD_
#define TENURE_DIALECT_CALL_OPS_TD_

include "dialect/op_base.td"

def Gc_TailCallOp : Gc_Op<"tail_call", [Terminator,
    TypesMatchWith<"the arguments have the callee's input types", "callee", "arguments",
                   "::llvm::cast<::mlir::FunctionType>($_self).getInputs()">]> {
  let summary = "Ends a function by calling another in its place";
  let description = [{
    ```mlir
    gc.tail_call %code(%closure, %argument) : (!Value, !Value) -> !Value
    ```

    The callee's results are the function's. The frame is gone before the callee starts, at every
    optimization level, so no argument may point to a `gc.alloca`. `func.constant` gives a callee
    that is known.

    Constraints:
    - It ends a basic block directly in a `func.func`'s body, not in a nested MLIR region.
    - The callee has that function's type.
    - By the time it is compiled, the callee is managed: its type has a reference, or it is a known
      function with a `garbageCollector`. Its results take at most three words and two floats.
  }];
  let arguments = (ins FunctionType:$callee, Variadic<AnyType>:$arguments);
  let assemblyFormat = "$callee `(` $arguments `)` attr-dict `:` type($callee)";
  let hasVerifier = 1;
}

#endif  // TENURE_DIALECT_CALL_OPS_TD_
