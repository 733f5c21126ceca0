// The operations of the gc dialect that stand in a module, and the one that refers to them.

#ifndef TENURE_DIALECT_SYMBOL_OPS_TD_
#define TENURE_DIALECT_SYMBOL_OPS_TD_

include "dialect/op_base.td"
include "mlir/IR/SymbolInterfaces.td"

class Gc_VariableOp<string mnemonic>
    : Gc_Op<mnemonic, [Symbol, HasParent<"::mlir::ModuleOp">,
                       DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let description = [{
    ```mlir
    gc.}] # mnemonic # [{ private constant @origin : !Point = {x = 0.0, y = 0.0}
    ```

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

def Gc_LayoutOp : Gc_Op<"layout", [HasParent<"::mlir::ModuleOp">,
                                   DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Sets the language's word for every object of a type";
  let description = [{
    ```mlir
    gc.layout !Circle = @circle_class
    gc.layout !Square = 2
    ```

    `gc.word` reads it through an object's header, so objects need no field for their class. It
    holds for the whole program, whichever file allocates.

    Constraints:
    - The type is complete.
    - The word is a `gc.global`, a function or a 64-bit integer.
    - A program has at most one `gc.layout` for each type. Lowering or linking refuses a second.
  }];
  let arguments = (ins TypeAttr:$object_type, AnyAttrOf<[FlatSymbolRefAttr, I64Attr]>:$word);
  let assemblyFormat = "$object_type `=` $word attr-dict-with-keyword";
  let hasVerifier = 1;
}

def Gc_AddressOfOp : Gc_Op<"address_of", [Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Gives the address of a global or a static object";
  let description = [{
    ```mlir
    %p = gc.address_of @origin : !gc.ptr<!Point>
    ```

    Constraints:
    - The result is a `!gc.ptr` to the type of a `gc.global`, or a `!gc.ref` to that of a
      `gc.static`. Its referent may also be `none`.
  }];
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let results = (outs Gc_MemberAddress:$result);
  let assemblyFormat = "$symbol attr-dict `:` type($result)";
}

#endif  // TENURE_DIALECT_SYMBOL_OPS_TD_
