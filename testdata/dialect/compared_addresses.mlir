// MLIR takes a cast for pure, and so merges, hoists and sinks it across collections. Addresses still
// compare rightly, since an object stays where it is once its address has left as a number.

!Object = !llvm.ptr<1>

func.func private @tenure_collect()
func.func private @print_bit(i1)
func.func private @cell(i64) -> !gc.ref<i64>
func.func private @print_cell(!gc.ref<i64>)

gc.global @seen : i64

func.func private @object() -> !Object attributes {garbageCollector = "tenure", no_inline} {
  %c42 = arith.constant 42 : i64
  %cell = func.call @cell(%c42) : (i64) -> !gc.ref<i64>
  %object = gc.cast %cell : !gc.ref<i64> to !Object
  return %object : !Object
}

// --cse replaces %x by %early.
func.func @merged(%a: !Object, %b: !Object) attributes {garbageCollector = "tenure", no_inline} {
  %early = llvm.ptrtoint %a : !Object to i64
  %seen = gc.address_of @seen : !gc.ptr<i64>
  gc.store %early to %seen : !gc.ptr<i64>
  func.call @tenure_collect() : () -> ()
  %x = llvm.ptrtoint %a : !Object to i64
  %y = llvm.ptrtoint %b : !Object to i64
  %same = arith.cmpi eq, %x, %y : i64
  func.call @print_bit(%same) : (i1) -> ()
  return
}

// --loop-invariant-code-motion takes %x out of the loop.
func.func @hoisted(%a: !Object, %b: !Object) attributes {garbageCollector = "tenure", no_inline} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %b) -> !Object : i64 {
    func.call @tenure_collect() : () -> ()
    %x = llvm.ptrtoint %a : !Object to i64
    %y = llvm.ptrtoint %carried : !Object to i64
    %same = arith.cmpi eq, %x, %y : i64
    func.call @print_bit(%same) : (i1) -> ()
    scf.yield %a : !Object
  }
  return
}

// --control-flow-sink takes %back past the collection.
func.func @sunk(%a: !Object, %wanted: i1) attributes {garbageCollector = "tenure", no_inline} {
  %seen = gc.address_of @seen : !gc.ptr<i64>
  %number = gc.load %seen : !gc.ptr<i64>
  %back = llvm.inttoptr %number : i64 to !Object
  func.call @tenure_collect() : () -> ()
  scf.if %wanted {
    %cell = gc.cast %back : !Object to !gc.ref<i64>
    func.call @print_cell(%cell) : (!gc.ref<i64>) -> ()
  }
  %kept = gc.cast %a : !Object to !gc.ref<i64>
  gc.keep_alive %kept : !gc.ref<i64>
  return
}

// As @merged, with raw pointers for numbers.
func.func @merged_raw(%a: !Object, %b: !Object) attributes {garbageCollector = "tenure", no_inline} {
  %null = llvm.mlir.zero : !llvm.ptr
  %early = llvm.addrspacecast %a : !Object to !llvm.ptr
  %exists = llvm.icmp "ne" %early, %null : !llvm.ptr
  func.call @print_bit(%exists) : (i1) -> ()
  func.call @tenure_collect() : () -> ()
  %x = llvm.addrspacecast %a : !Object to !llvm.ptr
  %y = llvm.addrspacecast %b : !Object to !llvm.ptr
  %same = llvm.icmp "eq" %x, %y : !llvm.ptr
  func.call @print_bit(%same) : (i1) -> ()
  return
}

func.func @main() attributes {garbageCollector = "tenure"} {
  %true = arith.constant true
  %first = func.call @object() : () -> !Object
  func.call @merged(%first, %first) : (!Object, !Object) -> ()
  func.call @sunk(%first, %true) : (!Object, i1) -> ()
  %second = func.call @object() : () -> !Object
  func.call @hoisted(%second, %second) : (!Object, !Object) -> ()
  %third = func.call @object() : () -> !Object
  func.call @merged_raw(%third, %third) : (!Object, !Object) -> ()
  return
}
