// The types of the gc dialect.

#ifndef TENURE_DIALECT_TYPES_TD_
#define TENURE_DIALECT_TYPES_TD_

include "dialect/dialect.td"
include "mlir/IR/AttrTypeBase.td"

class Gc_Type<string name, string keyword, list<Trait> traits = []>
    : TypeDef<Gc_Dialect, name, traits> {
  let mnemonic = keyword;
}

class Gc_AddressType<string name, string keyword> : Gc_Type<name, keyword> {
  let parameters = (ins "::mlir::Type":$referent);
  let builders = [TypeBuilderWithInferredContext<(ins "::mlir::Type":$referent), [{
    return $_get(referent.getContext(), referent);
  }]>];
  let assemblyFormat = "`<` $referent `>`";
  let genVerifyDecl = 1;
}

def Gc_RefType : Gc_AddressType<"Ref", "ref"> {
  let summary = "managed reference";
  let description = [{
    Null, or the address of an object or of one of its members. The collector keeps the object
    alive, and updates the reference when the object moves. `!gc.ref<none>` has no known referent.
  }];
}

def Gc_PtrType : Gc_AddressType<"Ptr", "ptr"> {
  let summary = "raw pointer";
  let description = [{
    Null, or an address outside the managed heap.
  }];
}

def Gc_ArrayType : Gc_Type<"Array", "array"> {
  let summary = "array of fixed or dynamic length";
  let description = [{
    `!gc.array<4 x T>` or `!gc.array<? x T>`.

    Constraints:
    - A fixed length is at least 1.
    - A dynamic array is a whole object, or the last field of one: its *tail*.
  }];
  let parameters = (ins "int64_t":$length, "::mlir::Type":$elementType);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    static constexpr int64_t kDynamic = ::mlir::ShapedType::kDynamic;
    bool isDynamic() const { return getLength() == kDynamic; }
  }];
}

def Gc_RecordType : Gc_Type<"Record", "record", [MutableType]> {
  let summary = "named record";
  let description = [{
    `!gc.record<Node {next: !gc.ref<!gc.record<Node>>, value: i64}>`. The name alone identifies a
    record, so records may refer to themselves and to each other.

    Constraints:
    - Every body given for one name is the same.
    - Fields have distinct names.
    - A record that is held by value already has its body, and has no tail.
  }];
  let parameters = (ins StringRefParameter<>:$name);
  let genStorageClass = 0;
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    // Fails, with an error, if the body is invalid or the record already has another.
    ::mlir::LogicalResult setBody(::llvm::ArrayRef<Field> fields, EmitError emitError);
    bool hasBody() const;
    ::llvm::ArrayRef<Field> getFields() const;
    std::optional<unsigned> findField(::mlir::StringAttr name) const;
  }];
}

def Gc_Address : AnyTypeOf<[Gc_RefType, Gc_PtrType]>;
def Gc_Integer : AnyTypeOf<[I8, I16, I32, I64, Index]>;

#endif  // TENURE_DIALECT_TYPES_TD_
