// Operations on what only references have: immediates, layouts, and dealings with the collector.

#ifndef TENURE_DIALECT_REFERENCE_OPS_TD_
#define TENURE_DIALECT_REFERENCE_OPS_TD_

include "dialect/op_base.td"

// Immediates.

def Gc_TagOp : Gc_Op<"tag", [Pure]> {
  let summary = "Puts an integer in the place of a reference";
  let description = [{
    ```mlir
    %small = gc.tag %integer : !gc.ref<none>
    ```

    The result is an *immediate*. It may be kept wherever a reference may, and addresses nothing.
    The tag displaces the integer's top bit, or more bits if the collector's description says so.
  }];
  let arguments = (ins I64:$integer);
  let results = (outs Gc_RefType:$result);
  let assemblyFormat = "$integer attr-dict `:` qualified(type($result))";
}

def Gc_UntagOp : Gc_Op<"untag", [Pure]> {
  let summary = "Gives the integer in an immediate, sign-extended";
  let description = [{
    ```mlir
    %integer = gc.untag %small : !gc.ref<none>
    ```

    For any other reference the result is an unspecified number.
  }];
  let arguments = (ins Gc_RefType:$reference);
  let results = (outs I64:$result);
  let assemblyFormat = "$reference attr-dict `:` qualified(type($reference))";
}

def Gc_IsImmediateOp : Gc_Op<"is_immediate", [Pure]> {
  let summary = "Tests for an immediate";
  let description = [{
    ```mlir
    %is_small = gc.is_immediate %value : !gc.ref<none>
    ```

    The operand is null, an immediate or the start of an object.
  }];
  let arguments = (ins Gc_RefType:$reference);
  let results = (outs I1:$result);
  let assemblyFormat = "$reference attr-dict `:` qualified(type($reference))";
  let hasFolder = 1;
}

// Layouts. A header never changes, so these have no effect; but not every reference has one.

def Gc_IsInstanceOp : Gc_Op<"is_instance", [NoMemoryEffect]> {
  let summary = "Tests the type that an object was made with";
  let description = [{
    ```mlir
    %is_circle = gc.is_instance %shape of !Circle : !gc.ref<none>
    ```

    The operand is the start of an object, or null or an immediate, which are instances of nothing.
    The test is exact, and holds across files. For subtypes, test the result of `gc.word`.

    Constraints:
    - The type is complete.
  }];
  let arguments = (ins Gc_RefType:$reference, TypeAttr:$object_type);
  let results = (outs I1:$result);
  let assemblyFormat = "$reference `of` $object_type attr-dict `:` qualified(type($reference))";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_WordOp : Gc_Op<"word", [NoMemoryEffect]> {
  let summary = "Gives the language's word of an object's layout";
  let description = [{
    ```mlir
    %class = gc.word %shape : !gc.ref<none> -> !gc.ptr<!Class>
    ```

    The operand is the start of an object. The word is what `gc.layout` gave its type, or zero.

    Constraints:
    - The result is an `i64`, a `!gc.ptr`, an `!llvm.ptr` or a function.
  }];
  let arguments = (ins Gc_RefType:$reference);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$reference attr-dict `:` qualified(type($reference)) `->` type($result)";
  let hasVerifier = 1;
}

// The collector.

def Gc_SafepointOp : Gc_Op<"safepoint", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Lets another thread's collection go ahead";
  let description = [{
    ```mlir
    gc.safepoint
    ```

    Put it in a long loop that neither allocates nor calls. It costs a load and a branch. Like a
    call, it may change any memory that other threads can reach.
  }];
  let assemblyFormat = "attr-dict";
}

def Gc_KeepAliveOp : Gc_Op<"keep_alive", [MemoryEffects<[MemWrite<Gc_Collector>]>]> {
  let summary = "Keeps an object alive up to this point";
  let description = [{
    ```mlir
    gc.keep_alive %file : !gc.ref<!File>
    ```

    Otherwise an object may die after its last use. It may still move. No code is emitted.
  }];
  let arguments = (ins Gc_RefType:$reference);
  let assemblyFormat = "$reference attr-dict `:` qualified(type($reference))";
}

def Gc_PinOp : Gc_Op<"pin", [RecursiveMemoryEffects]> {
  let summary = "Holds an object in place, and gives its region a raw pointer";
  let description = [{
    ```mlir
    %length = gc.pin %text as %bytes : !gc.ref<i8> -> i64 {
      %n = func.call @strlen(%bytes) : (!gc.ptr<i8>) -> i64
      gc.yield %n : i64
    }
    ```

    The operand may address a member, and pins the whole object. The region may allocate, call and
    pin again. The pin ends with the region, also if an exception or a `longjmp` leaves the
    function.

    Constraints:
    - The referent holds no references.
    - The region's argument is a `!gc.ptr` to the referent.
    - Control leaves the region by `gc.yield`, with values of the result types.
    - No address that is derived from the argument is yielded.
  }];
  let arguments = (ins Gc_RefType:$reference);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def Gc_YieldOp : Gc_Op<"yield", [Pure, Terminator, ParentOneOf<["PinOp", "SwitchOp", "TryOp"]>]> {
  let summary = "Ends a region of a `gc.pin`, a `gc.switch` or a `gc.try`, and gives its results";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

#endif  // TENURE_DIALECT_REFERENCE_OPS_TD_
