// The operations of the gc dialect.

#ifndef TENURE_DIALECT_OPS_TD_
#define TENURE_DIALECT_OPS_TD_

include "dialect/types.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Gc_Op<string mnemonic, list<Trait> traits = []> : Op<Gc_Dialect, mnemonic, traits>;

// Memory.

def Gc_NewOp : Gc_Op<"new"> {
  let summary = "Allocates a zeroed object in the managed heap";
  let description = [{
    Constraints:
    - The type is complete.
    - There is a count, which is signed, if and only if the type has a tail.
  }];
  let arguments = (ins Optional<Gc_Integer>:$count);
  let results = (outs Res<Gc_RefType, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    custom<Allocated>(type($result)) (`,` $count^ `` custom<IntegerType>(type($count)))?
    attr-dict-with-keyword
  }];
  let hasVerifier = 1;
}

def Gc_LoadOp : Gc_Op<"load"> {
  let summary = "Reads a value";
  let description = [{
    Constraints:
    - The referent is complete and has no tail.
    - The result has the referent's type.
  }];
  let arguments = (ins Arg<Gc_Address, "", [MemRead]>:$address);
  let results = (outs AnyType:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$address), [{
    build($_builder, $_state, referentOf(address.getType()), address);
  }]>];
  let assemblyFormat = "$address attr-dict `:` custom<Access>(type($address), type($result))";
  let hasVerifier = 1;
}

def Gc_StoreOp : Gc_Op<"store"> {
  let summary = "Writes a value";
  let description = [{
    Constraints:
    - The referent is complete and has no tail.
    - The value has the referent's type.
  }];
  let arguments = (ins AnyType:$value, Arg<Gc_Address, "", [MemWrite]>:$address);
  let assemblyFormat = [{
    $value `to` $address attr-dict `:` custom<Access>(type($address), type($value))
  }];
  let hasVerifier = 1;
}

// Addresses.

def Gc_FieldOp : Gc_Op<"field", [Pure]> {
  let summary = "Gives the address of a record's field";
  let description = [{
    Constraints:
    - The referent is a record that has the field.
    - The field is not the tail. `gc.element` and `gc.length` reach that through the record, so a
      reference to a dynamic array is always the start of an object, where its length is known.
  }];
  let arguments = (ins Gc_Address:$base, StrAttr:$field);
  let results = (outs Gc_Address:$result);
  let assemblyFormat = [{
    $base `[` custom<FieldName>($field) `]` attr-dict `:`
    custom<FieldTypes>(ref($field), type($base), type($result))
  }];
  let hasVerifier = 1;
}

def Gc_ElementOp : Gc_Op<"element", [Pure]> {
  let summary = "Gives the address of an element of an array, or of a record's tail";
  let description = [{
    The index is signed, and is not checked against the length.

    Constraints:
    - The referent is a complete array, or a record with a tail.
  }];
  let arguments = (ins Gc_Address:$base, Gc_Integer:$index);
  let results = (outs Gc_Address:$result);
  let assemblyFormat = [{
    $base `[` $index `` custom<IntegerType>(type($index)) `]` attr-dict `:`
    custom<ElementTypes>(type($base), type($result))
  }];
  let hasVerifier = 1;
}

// A length never changes, so this has no effect. It is not speculated, since null has no length.
def Gc_LengthOp : Gc_Op<"length", [NoMemoryEffect]> {
  let summary = "Gives the length of an array, or of a record's tail";
  let description = [{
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

def Gc_NullOp : Gc_Op<"null", [Pure]> {
  let summary = "Gives the null reference or pointer";
  let results = (outs Gc_Address:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Gc_IsNullOp : Gc_Op<"is_null", [Pure]> {
  let summary = "Tests for null";
  let arguments = (ins Gc_Address:$address);
  let results = (outs I1:$result);
  let assemblyFormat = "$address attr-dict `:` type($address)";
}

def Gc_CastOp : Gc_Op<"cast", [Pure]> {
  let summary = "Gives an address another type, unchecked";
  let description = [{
    Constraints:
    - Both types are managed (`!gc.ref`, `!llvm.ptr<1>`), or both raw (`!gc.ptr`, `!llvm.ptr`).
    - A reference to a fixed array does not become one to a type with a tail.
  }];
  let arguments = (ins AnyType:$address);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$address attr-dict `:` type($address) `to` type($result)";
  let hasVerifier = 1;
}

// Symbols.

class Gc_VariableOp<string mnemonic>
    : Gc_Op<mnemonic, [Symbol, HasParent<"::mlir::ModuleOp">,
                       DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let description = [{
    With no initial value it is zeroed, unless it is `external`: defined in another module.

    Constraints:
    - The type is complete, and the initial value fits it. The value gives a tail its length.
    - An external symbol has no initial value.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, OptionalAttr<StrAttr>:$sym_visibility,
                       TypeAttr:$content_type, UnitAttr:$external, UnitAttr:$constant,
                       OptionalAttr<AnyAttr>:$initial_value);
  let assemblyFormat = [{
    `` custom<Visibility>($sym_visibility) (`external` $external^)? (`constant` $constant^)?
    $sym_name `:` $content_type (`=` $initial_value^)? attr-dict-with-keyword
  }];
  let hasVerifier = 1;
}

def Gc_GlobalOp : Gc_VariableOp<"global"> {
  let summary = "A variable whose references are roots; its address is a `!gc.ptr`";
}

def Gc_StaticOp : Gc_VariableOp<"static"> {
  let summary = "An object that never moves or dies; its address is a `!gc.ref`";
}

def Gc_AddressOfOp : Gc_Op<"address_of", [Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Gives the address of a global or a static object";
  let description = [{
    Constraints:
    - The result is a `!gc.ptr` to the type of a `gc.global`, or a `!gc.ref` to that of a
      `gc.static`.
  }];
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let results = (outs Gc_Address:$result);
  let assemblyFormat = "$symbol attr-dict `:` type($result)";
}

#endif  // TENURE_DIALECT_OPS_TD_
