// The types of the gc dialect.

#ifndef TENURE_DIALECT_TYPES_TD_
#define TENURE_DIALECT_TYPES_TD_

include "dialect/dialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/Interfaces/DataLayoutInterfaces.td"

class Gc_Type<string name, string keyword, list<Trait> traits = []>
    : TypeDef<Gc_Dialect, name, !listconcat(traits, [DataLayoutTypeInterface])> {
  let mnemonic = keyword;
  code layoutMethods = [{
    ::llvm::TypeSize getTypeSizeInBits(const ::mlir::DataLayout &layout,
                                       ::mlir::DataLayoutEntryListRef) const {
      return detail::sizeInBits(*this, layout);
    }
    uint64_t getABIAlignment(const ::mlir::DataLayout &layout,
                             ::mlir::DataLayoutEntryListRef) const {
      return detail::alignment(*this, layout);
    }
  }];
  let extraClassDeclaration = layoutMethods;
}

class Gc_AddressType<string name, string keyword>
    : Gc_Type<name, keyword, [MemRefElementTypeInterface]> {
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
    Null, an immediate, or the address of an object or of one of its members. The collector keeps
    the object alive, and updates the reference when the object moves.

    Constraints:
    - The referent is a signless integer, `index`, a float, a one-dimensional vector, a function,
      an `!llvm.ptr`, a ranked `memref` or a type of this dialect. `none` means that it is unknown.
  }];
}

def Gc_PtrType : Gc_AddressType<"Ptr", "ptr"> {
  let summary = "raw pointer";
  let description = [{
    Null, or an address that the collector does not change: on the stack, in a global, in a
    hand-freed block, in foreign memory or in a pinned object. The referent is as for `!gc.ref`.
  }];
}

def Gc_HeapType : Gc_AddressType<"Heap", "heap"> {
  let summary = "hand-freed block";
  let description = [{
    Null, or the start of a block from `gc.allocmem`. The address of one of its members is a
    `!gc.ptr`, and so cannot be freed. The referent is as for `!gc.ref`.
  }];
}

def Gc_BoxType : Gc_Type<"Box", "box"> {
  let summary = "array descriptor";
  let description = [{
    A value that describes a strided view: a base, and an extent and a stride for each dimension.
    It keeps managed storage alive, and may itself be kept anywhere, the heap included.

    ```mlir
    !gc.box<!gc.array<? x 3 x f64>>   // rank 2
    !gc.box<f64>                      // rank 0
    !gc.box<raw !gc.array<? x f64>>   // of memory that a !gc.ptr addresses
    !gc.box<!gc.array<* x f64>>       // unknown rank
    !gc.box<!gc.array<? x none>>      // unknown type
    !gc.box<none>                     // unknown rank and type
    ```

    Constraints:
    - The rank is at most 8.
    - The element has no tail.
    - A box of unknown rank or type is passed and returned, but not kept in memory.
  }];
  let parameters = (ins "::mlir::Type":$contents, "bool":$raw);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = layoutMethods # [{
    static constexpr unsigned kMaxRank = 8;
    // `extents` are outermost first, and may be ArrayType::kDynamic.
    static ::mlir::Type contentsOf(::llvm::ArrayRef<int64_t> extents, ::mlir::Type element);
    bool hasRank() const;
    bool hasElementType() const;
    bool isKnown() const { return hasRank() && hasElementType(); }
    // Empty if the rank is unknown.
    ::llvm::SmallVector<int64_t> getExtents() const;
    // `none` if it is unknown.
    ::mlir::Type getElementType() const;
    // The !gc.ref or !gc.ptr to one element.
    ::mlir::Type getElementAddressType() const;
    // The number of 64-bit integers that follow the base in the descriptor.
    unsigned getNumIntegers() const;
  }];
}

def Gc_ArrayType : Gc_Type<"Array", "array"> {
  let summary = "array of fixed or dynamic length";
  let description = [{
    ```mlir
    !gc.array<4 x i32>
    !gc.array<? x i32>
    !gc.array<? x 3 x i32>   // short for an array of arrays
    ```

    Constraints:
    - A fixed length is at least 1.
    - In memory, a dynamic array is a whole object or the last field of one: its *tail*. A dynamic
      inner length, an unknown rank (`* x T`) and a `none` element have meaning only in a `!gc.box`.
  }];
  let parameters = (ins "int64_t":$length, "::mlir::Type":$elementType);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = layoutMethods # [{
    static constexpr int64_t kDynamic = ::mlir::ShapedType::kDynamic;
    static constexpr int64_t kUnranked = -1;
    bool isDynamic() const { return getLength() == kDynamic; }
    bool isUnranked() const { return getLength() == kUnranked; }
  }];
}

def Gc_RecordType : Gc_Type<"Record", "record", [MutableType]> {
  let summary = "named record";
  let description = [{
    The name alone identifies a record, so records may refer to themselves and to each other.

    ```mlir
    !gc.record<Node {next: !gc.ref<!gc.record<Node>>, value: i64}>
    ```

    Constraints:
    - Every body given for one name is the same.
    - No variant has the name.
    - Fields have distinct names.
    - A record that is held by value already has its body, and has no tail.
  }];
  let parameters = (ins StringRefParameter<>:$name);
  let genStorageClass = 0;
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = layoutMethods # [{
    // Fails, with an error, if the body is invalid or the record already has another.
    ::mlir::LogicalResult setBody(::llvm::ArrayRef<Field> fields, EmitError emitError);
    bool hasBody() const;
    bool holdsReferences() const;
    ::llvm::ArrayRef<Field> getFields() const;
    std::optional<unsigned> findField(::mlir::StringAttr name) const;
  }];
}

def Gc_VariantType : Gc_Type<"Variant", "variant", [MutableType]> {
  let summary = "named sum type";
  let description = [{
    A value of exactly one of several named cases, each with a payload of zero or more values. As
    with a record, the name alone identifies it.

    ```mlir
    !gc.variant<List {Nil, Cons(i64, !gc.ref<!gc.variant<List>>)}>
    ```

    Constraints:
    - Every body given for one name is the same, and no record has the name.
    - There is at least one case, and cases have distinct names.
    - The types of a payload are complete, and have no tail.
    - A payload has at most 1,024 scalars. Each element and lane counts, and so does each word of a
      wider number.
  }];
  let parameters = (ins StringRefParameter<>:$name);
  let genStorageClass = 0;
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = layoutMethods # [{
    // Fails, with an error, if the body is invalid or the variant already has another. It copies
    // the payloads, and numbers the cases.
    ::mlir::LogicalResult setBody(::llvm::ArrayRef<Case> cases, EmitError emitError);
    bool hasBody() const { return !getCases().empty(); }
    ::llvm::ArrayRef<Case> getCases() const;
    // Null if there is none.
    const Case *findCase(::mlir::StringAttr name) const;
    const VariantLayout &getLayout() const;
  }];
}

def Gc_Address : AnyTypeOf<[Gc_RefType, Gc_PtrType, Gc_HeapType]>;
def Gc_MemberAddress : AnyTypeOf<[Gc_RefType, Gc_PtrType]>;
def Gc_Integer : AnyTypeOf<[I8, I16, I32, I64, Index]>;

#endif  // TENURE_DIALECT_TYPES_TD_
