// Generators and exceptions.

#ifndef TENURE_DIALECT_CONTROL_OPS_TD_
#define TENURE_DIALECT_CONTROL_OPS_TD_

include "dialect/op_base.td"

def Gc_ProduceOp : Gc_Op<"produce", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Gives a generator's next value, and suspends it";
  let description = [{
    ```mlir
    gc.produce %number : i64
    ```

    A function that has this operation, or `gc.finish`, is a *generator*. A call of it runs none of
    its body, and returns an object for `gc.resume`. That is collected like any other, whether or
    not it has finished.

    Constraints:
    - It is in a `func.func` whose one result is a `!gc.ref<() -> T>`, where `T` is the operand's
      type and has a fixed size.
    - That function has no `func.return`.
  }];
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
  let hasVerifier = 1;
}

def Gc_FinishOp : Gc_Op<"finish", [Terminator, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Ends a generator";
  let description = [{
    ```mlir
    gc.finish
    ```

    Constraints:
    - It ends a basic block directly in the body of a `func.func`, whose result is as for
      `gc.produce`.
  }];
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

def Gc_ResumeOp : Gc_Op<"resume", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Runs a generator until its next value";
  let description = [{
    ```mlir
    %has_value, %number = gc.resume %numbers : !gc.ref<() -> i64> -> i64
    ```

    The results are false and zero if the generator finishes, has finished, has thrown an exception
    or is running already. Any thread may resume it, but only one at a time.

    Constraints:
    - The operand is a `!gc.ref<() -> T>`, where `T` is the second result's type and has a fixed
      size.
  }];
  let arguments = (ins Gc_RefType:$generator);
  let results = (outs I1:$has_value, AnyType:$value);
  let assemblyFormat = "$generator attr-dict `:` qualified(type($generator)) `->` type($value)";
  let hasVerifier = 1;
}

def Gc_ThrowOp : Gc_Op<"throw", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Throws a reference";
  let description = [{
    ```mlir
    gc.throw %error : !gc.ref<!Error>
    ```

    Control goes to the handler of the innermost `gc.try`, in this function or in a caller. With no
    such handler the program ends. The operation is no terminator, so it fits in any region, but what
    follows it never runs.
  }];
  let arguments = (ins Gc_RefType:$reference);
  let assemblyFormat = "$reference attr-dict `:` qualified(type($reference))";
}

def Gc_TryOp : Gc_Op<"try", [RecursiveMemoryEffects]> {
  let summary = "Catches what its body throws";
  let description = [{
    ```mlir
    %number = gc.try -> i64 {
      %parsed = func.call @parse(%text) : (!gc.ref<i8>) -> i64
      gc.yield %parsed : i64
    } catch {
    ^caught(%error: !gc.ref<none>):
      gc.yield %zero : i64
    }
    ```

    The handler gets every reference that is thrown. Test it with `gc.is_instance`, and throw it
    again to pass it on. Another language's exception passes by.

    Constraints:
    - The body has no argument, and the handler has one `!gc.ref<none>`.
    - Control leaves each region by `gc.yield`, with values of the result types.
  }];
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$body, MinSizedRegion<1>:$handler);
  let assemblyFormat = "(`->` type($results)^)? $body `catch` $handler attr-dict";
  let hasRegionVerifier = 1;
}

#endif  // TENURE_DIALECT_CONTROL_OPS_TD_
