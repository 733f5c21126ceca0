// Operations that make, slice and read boxes. A box is a value, so none of them touches memory.

#ifndef TENURE_DIALECT_BOX_OPS_TD_
#define TENURE_DIALECT_BOX_OPS_TD_

include "dialect/op_base.td"

// It may read a length, and null has none, so it is not speculated.
def Gc_EmboxOp : Gc_Op<"embox", [NoMemoryEffect, AttrSizedOperandSegments, InferTypeOpAdaptor]> {
  let summary = "Makes a box";
  let description = [{
    ```mlir
    %all = gc.embox %array : !gc.ref<!gc.array<? x f64>>
    %matrix = gc.embox %first[%rows, %columns] : !gc.ref<f64>
    %transposed = gc.embox %first[%columns, %rows] strides[%eight, %row_size] : !gc.ref<f64>
    ```

    With no extents the box describes the whole referent, or a record's tail. With extents, which
    are `i64`s, the base is the first element and each extent adds a dimension. Strides are in
    bytes; by default the elements are contiguous, and the last index varies fastest. The box is
    `raw` unless the base is a `!gc.ref`.

    Constraints:
    - The referent is complete.
    - A referent with a tail is reached through a `!gc.ref`, and takes no extents.
    - There is a stride for each extent, or for none.
    - The rank is at most 8.
  }];
  let arguments = (ins Gc_Address:$base, Variadic<I64>:$extents, Variadic<I64>:$strides);
  let results = (outs Gc_BoxType:$result);
  let assemblyFormat = [{
    $base (`[` $extents^ `]`)? (`strides` `[` $strides^ `]`)? attr-dict `:` type($base)
  }];
}

def Gc_SliceOp : Gc_Op<"slice", [Pure, InferTypeOpAdaptor]> {
  let summary = "Makes a box of part of another";
  let description = [{
    ```mlir
    %column = gc.slice %matrix[%start : %count : %step, %j] : !gc.box<!gc.array<? x ? x f64>>
    ```

    Each dimension takes a range, whose step may be negative, or one index, which drops the
    dimension. All are `i64`s, and none is checked. The result's extents are dynamic.

    Constraints:
    - The rank is known, and there is one range or index for each dimension.
  }];
  let arguments = (ins Gc_BoxType:$box, Variadic<I64>:$subscripts, DenseBoolArrayAttr:$is_range);
  let results = (outs Gc_BoxType:$result);
  let assemblyFormat = [{
    $box `` custom<Subscripts>($subscripts, $is_range) attr-dict `:` qualified(type($box))
  }];
}

def Gc_ReboxOp : Gc_Op<"rebox", [Pure]> {
  let summary = "Forgets or asserts a box's extents, rank or element type";
  let description = [{
    ```mlir
    %any = gc.rebox %matrix : !gc.box<!gc.array<? x ? x f64>> to !gc.box<none>
    ```

    What it asserts is not checked; `gc.box_rank` and `gc.box_element_size` are there for that.

    Constraints:
    - Both boxes are `raw`, or neither is.
    - Any rank, extent or element type that both types state is the same in both.
    - A known element type is complete.
  }];
  let arguments = (ins Gc_BoxType:$box);
  let results = (outs Gc_BoxType:$result);
  let assemblyFormat = "$box attr-dict `:` qualified(type($box)) `to` qualified(type($result))";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Gc_BoxElementOp : Gc_Op<"box_element", [Pure, InferTypeOpAdaptor]> {
  let summary = "Gives the address of a box's element";
  let description = [{
    ```mlir
    %p = gc.box_element %matrix[%i, %j] : !gc.box<!gc.array<? x ? x f64>>
    ```

    The indices are `i64`s from zero, and are not checked. The result is a `!gc.ptr` if the box is
    `raw`, and otherwise a `!gc.ref`.

    Constraints:
    - The rank is known, and there is one index for each dimension.
  }];
  let arguments = (ins Gc_BoxType:$box, Variadic<I64>:$indices);
  let results = (outs Gc_MemberAddress:$result);
  let assemblyFormat = "$box `[` $indices `]` attr-dict `:` qualified(type($box))";
}

class Gc_BoxQueryOp<string mnemonic, list<Trait> traits = []>
    : Gc_Op<mnemonic, !listconcat(traits, [Pure])> {
  let arguments = (ins Gc_BoxType:$box);
  let results = (outs I64:$result);
  let assemblyFormat = "$box attr-dict `:` qualified(type($box))";
}

def Gc_BoxBaseOp : Gc_BoxQueryOp<"box_base", [InferTypeOpAdaptor]> {
  let summary = "Gives the address of a box's first element, whatever its rank";
  let description = [{
    ```mlir
    %first = gc.box_base %any : !gc.box<none>
    ```

    For an empty slice the address may lie outside the object, and must not be used.
  }];
  let results = (outs Gc_MemberAddress:$result);
}

def Gc_BoxRankOp : Gc_BoxQueryOp<"box_rank"> {
  let summary = "Gives a box's number of dimensions";
  let description = [{
    ```mlir
    %rank = gc.box_rank %any : !gc.box<none>
    ```
  }];
  let hasFolder = 1;
}

def Gc_BoxElementSizeOp : Gc_BoxQueryOp<"box_element_size"> {
  let summary = "Gives the size in bytes of a box's element";
  let description = [{
    ```mlir
    %size = gc.box_element_size %any : !gc.box<none>
    ```

    Constraints:
    - A known element type is complete.
  }];
  let hasVerifier = 1;
}

class Gc_BoxDimensionOp<string mnemonic> : Gc_BoxQueryOp<mnemonic> {
  let description = [{
    ```mlir
    %n = gc.}] # mnemonic # [{ %matrix[%dimension] : !gc.box<!gc.array<? x ? x f64>>
    ```

    Dimensions are `i64`s from zero. For one that the box does not have, the result is 0.
  }];
  let arguments = (ins Gc_BoxType:$box, I64:$dimension);
  let assemblyFormat = "$box `[` $dimension `]` attr-dict `:` qualified(type($box))";
}

def Gc_BoxExtentOp : Gc_BoxDimensionOp<"box_extent"> {
  let summary = "Gives the number of elements along one dimension of a box";
}

def Gc_BoxStrideOp : Gc_BoxDimensionOp<"box_stride"> {
  let summary = "Gives the distance in bytes between elements along one dimension of a box";
}

#endif  // TENURE_DIALECT_BOX_OPS_TD_
