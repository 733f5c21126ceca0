// The operations that make variants and take them apart.

#ifndef TENURE_DIALECT_VARIANT_OPS_TD_
#define TENURE_DIALECT_VARIANT_OPS_TD_

include "dialect/op_base.td"

def Gc_MakeOp : Gc_Op<"make", [Pure]> {
  let summary = "Makes a variant of one case";
  let description = [{
    ```mlir
    %some = gc.make Some(%node) : !Option
    %none = gc.make None : !Option
    ```

    It allocates nothing.

    Constraints:
    - The variant has the case.
    - The operands have the types of the case's payload.
  }];
  let arguments = (ins StrAttr:$case_name, Variadic<AnyType>:$payload);
  let results = (outs Gc_VariantType:$result);
  let assemblyFormat = [{
    custom<FieldName>($case_name) (`(` $payload^ `)`)? attr-dict `:`
    custom<Payload>(ref($case_name), type($result), type($payload))
  }];
  let hasVerifier = 1;
}

def Gc_IsCaseOp : Gc_Op<"is_case", [Pure]> {
  let summary = "Tests whether a variant is of one case";
  let description = [{
    ```mlir
    %found = gc.is_case %option[Some] : !Option
    ```

    It folds if the case is known: from `gc.make` or `gc.zero`, from a `gc.switch` around it, or
    because the type has no other.

    Constraints:
    - The variant has the case.
  }];
  let arguments = (ins Gc_VariantType:$variant, StrAttr:$case_name);
  let results = (outs I1:$result);
  let assemblyFormat = [{
    $variant `[` custom<FieldName>($case_name) `]` attr-dict `:` qualified(type($variant))
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_CaseIndexOp : Gc_Op<"case_index", [Pure]> {
  let summary = "Gives the position of a variant's case in its type";
  let description = [{
    ```mlir
    %index = gc.case_index %option : !Option
    ```

    The first case is 0. Use it with `cf.switch` where a case must leave a loop or a function. It
    folds as `gc.is_case` does.

    Constraints:
    - The variant has its body.
  }];
  let arguments = (ins Gc_VariantType:$variant);
  let results = (outs I64:$result);
  let assemblyFormat = "$variant attr-dict `:` qualified(type($variant))";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_UnpackOp : Gc_Op<"unpack", [Pure]> {
  let summary = "Gives the payload of one case of a variant";
  let description = [{
    ```mlir
    %head, %tail = gc.unpack %list[Cons] : !List
    ```

    If the variant is of another case, each result is what `gc.zero` gives. It folds if the payload
    is known.

    Constraints:
    - The variant has the case.
    - The results have the types of the case's payload.
  }];
  let arguments = (ins Gc_VariantType:$variant, StrAttr:$case_name);
  let results = (outs Variadic<AnyType>:$payload);
  let assemblyFormat = [{
    $variant `[` custom<FieldName>($case_name) `]` attr-dict `:`
    custom<Payload>(ref($case_name), type($variant), type($payload))
  }];
  let hasCanonicalizeMethod = 1;
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_SwitchOp : Gc_Op<"switch", [RecursiveMemoryEffects, RecursivelySpeculatable]> {
  let summary = "Runs the region for a variant's case, and gives it the payload";
  let description = [{
    ```mlir
    %number = gc.switch %value : !Value -> f64
    case Number(%x) {
      gc.yield %x : f64
    }
    default {
      gc.yield %nan : f64
    }
    ```

    If the case is known, canonicalization replaces the operation by that region, provided that it
    is one block that ends in `gc.yield`.

    Constraints:
    - It names at least one case of the variant, and none twice.
    - It names every case, or has a default region.
    - A case's region has the payload as its arguments. The default region has none.
    - Control leaves each region by `gc.yield`, with values of the result types.
  }];
  let arguments = (ins Gc_VariantType:$variant, StrArrayAttr:$case_names);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region VariadicRegion<MinSizedRegion<1>>:$arms);
  let extraClassDeclaration = [{
    // The case of an arm, or null for the default, which is the last.
    ::mlir::StringAttr getCaseOf(::mlir::Region &arm);
    // Creates the values of an arm's arguments.
    ::mlir::ValueRange unpackFor(::mlir::Region &arm, ::mlir::OpBuilder &builder);
  }];
  let hasCanonicalizeMethod = 1;
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

#endif  // TENURE_DIALECT_VARIANT_OPS_TD_
