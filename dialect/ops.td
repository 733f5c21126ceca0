// The operations of the gc dialect: those on memory and addresses here, and the rest by inclusion.

#ifndef TENURE_DIALECT_OPS_TD_
#define TENURE_DIALECT_OPS_TD_

include "dialect/box_ops.td"
include "dialect/call_ops.td"
include "dialect/control_ops.td"
include "dialect/op_base.td"
include "dialect/reference_ops.td"
include "dialect/symbol_ops.td"
include "dialect/variant_ops.td"
include "mlir/Interfaces/MemorySlotInterfaces.td"

//===----------------------------------------------------------------------===//
// Memory operations
//===----------------------------------------------------------------------===//

class Gc_AllocationOp<string mnemonic, string address, list<Trait> traits = []>
    : Gc_Op<mnemonic, traits> {
  let arguments = (ins Optional<Gc_Integer>:$count);
  let assemblyFormat = "custom<Allocated>(type($result), \"" # address # "()\")" # [{
    (`,` $count^ `` custom<IntegerType>(type($count)))? attr-dict-with-keyword
  }];
  let hasVerifier = 1;
}

def Gc_AllocaOp : Gc_AllocationOp<"alloca", "PtrType", [
    DeclareOpInterfaceMethods<PromotableAllocationOpInterface>,
    DeclareOpInterfaceMethods<DestructurableAllocationOpInterface>]> {
  let summary = "Allocates stack memory";
  let description = [{
    ```mlir
    %pair = gc.alloca !Pair
    %bytes = gc.alloca !gc.array<? x i8>, %n
    ```

    The contents start undefined, and references stored there are roots. The memory is good until
    the function returns or this operation runs again. A fixed size takes one slot however often it
    runs; a dynamic array takes more stack each time, and is empty if its count is negative.

    Constraints:
    - The type is complete, and is not a record with a tail.
    - There is a count if and only if the type is a dynamic array.
  }];
  let results = (outs Res<Gc_PtrType, "", [MemAlloc<AutomaticAllocationScopeResource>]>:$result);
}

def Gc_AllocMemOp : Gc_AllocationOp<"allocmem", "HeapType"> {
  let summary = "Allocates a zeroed block that is freed by hand";
  let description = [{
    ```mlir
    %table = gc.allocmem !gc.array<? x !gc.ref<none>>, %n
    ```

    The block never moves. If it holds references, it is a root until it is freed. Running out of
    memory ends the program, as it does for `gc.new`.

    Constraints:
    - The type is complete.
    - There is a count if and only if the type has a tail.
  }];
  let results = (outs Res<Gc_HeapType, "", [MemAlloc]>:$result);
}

def Gc_FreeMemOp : Gc_Op<"freemem"> {
  let summary = "Frees a block from `gc.allocmem`";
  let description = [{
    ```mlir
    gc.freemem %block : !gc.heap<i64>
    ```

    Freeing null does nothing.

    Constraints:
    - The operand is a `!gc.heap`.
  }];
  let arguments = (ins Arg<Gc_HeapType, "", [MemFree]>:$block);
  let assemblyFormat = "$block attr-dict `:` qualified(type($block))";
}

def Gc_NewOp : Gc_AllocationOp<"new", "RefType"> {
  let summary = "Allocates a zeroed object in the managed heap";
  let description = [{
    ```mlir
    %node = gc.new !Node
    %text = gc.new !gc.array<? x i8>, %n : i32
    ```

    A count that is negative or too large ends the program, unless the object is optimized away.

    Constraints:
    - The type is complete.
    - There is a count if and only if the type has a tail.
  }];
  let results = (outs Res<Gc_RefType, "", [MemAlloc]>:$result);
}

def Gc_LoadOp : Gc_Op<"load", [
    DeclareOpInterfaceMethods<PromotableMemOpInterface>,
    DeclareOpInterfaceMethods<SafeMemorySlotAccessOpInterface>]> {
  let summary = "Reads a value";
  let description = [{
    ```mlir
    %value = gc.load %p : !gc.ref<i64>
    ```

    Constraints:
    - The result has the referent's type.
    - The referent is not a box of unknown rank or type.
    - By the time it is lowered, the referent is complete and has no tail.
  }];
  let arguments = (ins Arg<Gc_Address, "", [MemRead]>:$address);
  let results = (outs AnyType:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$address), [{
    build($_builder, $_state, referentOf(address.getType()), address);
  }]>];
  let assemblyFormat = "$address attr-dict `:` custom<Access>(type($address), type($result))";
  let hasVerifier = 1;
}

def Gc_StoreOp : Gc_Op<"store", [
    DeclareOpInterfaceMethods<PromotableMemOpInterface>,
    DeclareOpInterfaceMethods<SafeMemorySlotAccessOpInterface>,
    DeclareOpInterfaceMethods<DestructurableAccessorOpInterface>]> {
  let summary = "Writes a value";
  let description = [{
    ```mlir
    gc.store %value to %p : !gc.ptr<i64>
    ```

    Constraints:
    - The value has the referent's type.
    - The referent is not a box of unknown rank or type.
    - By the time it is lowered, the referent is complete and has no tail.
  }];
  let arguments = (ins AnyType:$value, Arg<Gc_Address, "", [MemWrite]>:$address);
  let assemblyFormat = [{
    $value `to` $address attr-dict `:` custom<Access>(type($address), type($value))
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Bulk and atomic accesses
//===----------------------------------------------------------------------===//

def Gc_CopyOp : Gc_Op<"copy"> {
  let summary = "Copies consecutive values";
  let description = [{
    ```mlir
    gc.copy %from to %to, %n : !gc.ref<f64> to !gc.ptr<f64>
    ```

    Each address is that of a first element, and the two ranges may overlap. With no count it
    copies one value. A count below 1 copies nothing.

    Constraints:
    - The referents are the same type, which is complete and has no tail.
  }];
  let arguments = (ins Arg<Gc_Address, "", [MemRead]>:$source,
                       Arg<Gc_Address, "", [MemWrite]>:$target, Optional<Gc_Integer>:$count);
  let assemblyFormat = [{
    $source `to` $target (`,` custom<Count>($count, type($count))^)? attr-dict `:`
    type($source) `to` type($target)
  }];
  let hasVerifier = 1;
}

def Gc_FillOp : Gc_Op<"fill"> {
  let summary = "Writes one value to consecutive elements";
  let description = [{
    ```mlir
    gc.fill %value to %first, %n : !gc.ref<f64>
    ```

    A count below 1 writes nothing.

    Constraints:
    - The value has the referent's type, which is complete and has no tail.
  }];
  let arguments = (ins AnyType:$value, Arg<Gc_Address, "", [MemWrite]>:$address,
                       Gc_Integer:$count);
  let assemblyFormat = [{
    $value `to` $address `,` custom<Count>($count, type($count)) attr-dict `:`
    custom<Access>(type($address), type($value))
  }];
  let hasVerifier = 1;
}

// They order other threads' accesses to all memory, so their effects name no single address.
class Gc_AtomicOp<string mnemonic, list<Trait> traits>
    : Gc_Op<mnemonic, !listconcat(traits, [MemoryEffects<[MemRead, MemWrite]>])> {
  let hasVerifier = 1;
}

def Gc_ExchangeOp : Gc_AtomicOp<"exchange", [AllTypesMatch<["value", "previous"]>]> {
  let summary = "Atomically writes a value, and returns the previous value";
  let description = [{
    ```mlir
    %previous = gc.exchange %value to %p : !gc.ref<i64>
    ```

    It is sequentially consistent.

    Constraints:
    - The value has the referent's type: an address, `index`, or an integer of 8, 16, 32 or 64 bits.
  }];
  let arguments = (ins AnyType:$value, Arg<Gc_Address, "", [MemRead, MemWrite]>:$address);
  let results = (outs AnyType:$previous);
  let assemblyFormat = [{
    $value `to` $address attr-dict `:` custom<Access>(type($address), type($value))
  }];
}

def Gc_CompareExchangeOp
    : Gc_AtomicOp<"compare_exchange", [AllTypesMatch<["value", "expected", "previous"]>]> {
  let summary = "Atomically writes a value if memory holds the expected value";
  let description = [{
    ```mlir
    %previous, %written = gc.compare_exchange %value to %p if %expected : !gc.ref<i64>
    ```

    It is sequentially consistent, and never fails spuriously.

    Constraints:
    - Both values have the referent's type: an address, `index`, or an integer of 8, 16, 32 or 64
      bits.
  }];
  let arguments = (ins AnyType:$value, Arg<Gc_Address, "", [MemRead, MemWrite]>:$address,
                       AnyType:$expected);
  let results = (outs AnyType:$previous, I1:$written);
  let assemblyFormat = [{
    $value `to` $address `if` $expected attr-dict `:` custom<Access>(type($address), type($value))
  }];
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

class Gc_MemberOp<string mnemonic> : Gc_Op<mnemonic, [
    Pure, InferTypeOpAdaptor, DeclareOpInterfaceMethods<SafeMemorySlotAccessOpInterface>,
    DeclareOpInterfaceMethods<DestructurableAccessorOpInterface>]> {
  let results = (outs Gc_MemberAddress:$result);
}

def Gc_FieldOp : Gc_MemberOp<"field"> {
  let summary = "Gives the address of a record's field";
  let description = [{
    ```mlir
    %next = gc.field %node[next] : !gc.ref<!Node>
    ```

    Constraints:
    - The referent is a record that has the field.
    - The field is not the tail. `gc.element` and `gc.length` reach that through the record, so a
      reference to a dynamic array is always the start of an object, where its length is known.
  }];
  let arguments = (ins Gc_Address:$base, StrAttr:$field);
  let assemblyFormat = "$base `[` custom<FieldName>($field) `]` attr-dict `:` type($base)";
}

def Gc_ElementOp : Gc_MemberOp<"element"> {
  let summary = "Gives the address of an element of an array, or of a record's tail";
  let description = [{
    ```mlir
    %byte = gc.element %text[%i] : !gc.ref<!gc.array<? x i8>>
    ```

    The index is not checked. It may equal the length if the result is never accessed; any
    other index outside the array is undefined.

    Constraints:
    - The referent is a complete array, or a record with a tail.
  }];
  let arguments = (ins Gc_Address:$base, Gc_Integer:$index);
  let assemblyFormat = [{
    $base `[` $index `` custom<IntegerType>(type($index)) `]` attr-dict `:` type($base)
  }];
}

def Gc_OffsetOp : Gc_Op<"offset", [Pure, AllTypesMatch<["base", "result"]>]> {
  let summary = "Steps from one element of an array to another";
  let description = [{
    ```mlir
    %next = gc.offset %byte[%one] : !gc.ref<i8>
    ```

    The result lies in the same array, or just past its end. A step of zero folds.

    Constraints:
    - The referent is complete and has no tail.
  }];
  let arguments = (ins Gc_MemberAddress:$base, Gc_Integer:$index);
  let results = (outs Gc_MemberAddress:$result);
  let assemblyFormat = [{
    $base `[` $index `` custom<IntegerType>(type($index)) `]` attr-dict `:` type($base)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

// A length never changes, so this has no effect. Null has no length, which limits speculation.
def Gc_LengthOp
    : Gc_Op<"length", [NoMemoryEffect, DeclareOpInterfaceMethods<ConditionallySpeculatable>]> {
  let summary = "Gives the length of an array, or of a record's tail";
  let description = [{
    ```mlir
    %n = gc.length %text : !gc.ref<!gc.array<? x i8>>
    ```

    Constraints:
    - The referent is a complete array, or a record with a tail.
    - A dynamic length is read through a `!gc.ref`.
  }];
  let arguments = (ins Gc_Address:$base);
  let results = (outs I64:$result);
  let assemblyFormat = "$base attr-dict `:` type($base)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_CastOp : Gc_Op<"cast", [Pure]> {
  let summary = "Gives an address another type, with no run-time check";
  let description = [{
    ```mlir
    %any = gc.cast %node : !gc.ref<!Node> to !gc.ref<none>
    %raw = gc.cast %block : !gc.heap<i64> to !llvm.ptr
    ```

    It changes the referent, the kind of address, or both. If the result's referent has a tail, the
    operand must be the start of an object that was allocated with that tail. If the result is a
    `!gc.heap`, the operand must be the start of a block. A cast to the same type folds, and so does
    one that undoes another.

    Constraints:
    - Both types are managed (`!gc.ref`, `!llvm.ptr<1>`), or both raw (`!gc.ptr`, `!gc.heap`,
      `!llvm.ptr`). Only `gc.pin` leads from the first group to the second.
    - A reference to a fixed array cannot be cast to a reference to a type with a tail.
    - The result's referent has no reference where the operand's has plain data. It may have them
      in the padding of the operand's referent, or past its end.
  }];
  let arguments = (ins AnyType:$address);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$address attr-dict `:` type($address) `to` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_NullOp : Gc_Op<"null", [Pure]> {
  let summary = "Gives the null address";
  let description = [{
    ```mlir
    %null = gc.null : !gc.ref<!Node>
    ```
  }];
  let results = (outs Gc_Address:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Gc_ZeroOp : Gc_Op<"zero", [Pure]> {
  let summary = "Gives the value that new memory holds";
  let description = [{
    ```mlir
    %empty = gc.zero : !Pair
    ```

    Numbers in it are zero, addresses are null, boxes have extents of zero, and variants are of
    their first case.

    Constraints:
    - The type is complete and has no tail.
  }];
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Gc_IsNullOp : Gc_Op<"is_null", [Pure]> {
  let summary = "Tests for null";
  let description = [{
    ```mlir
    %done = gc.is_null %node : !gc.ref<!Node>
    ```
  }];
  let arguments = (ins Gc_Address:$address);
  let results = (outs I1:$result);
  let assemblyFormat = "$address attr-dict `:` type($address)";
  let hasFolder = 1;
}

def Gc_EqualOp : Gc_Op<"equal", [Pure, Commutative, SameTypeOperands]> {
  let summary = "Tests whether two addresses, or two immediates, are the same";
  let description = [{
    ```mlir
    %same = gc.equal %a, %b : !gc.ref<!Node>
    ```

    Constraints:
    - The operands have one type.
  }];
  let arguments = (ins Gc_Address:$lhs, Gc_Address:$rhs);
  let results = (outs I1:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs)";
  let hasFolder = 1;
}

#endif  // TENURE_DIALECT_OPS_TD_
