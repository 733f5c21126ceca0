// Variants keep their references in every kind of memory, and by value.

!Cell = !gc.ref<i64>
!Words = !gc.array<? x i64>
!View = !gc.box<!Words>
!Pair = !gc.record<Pair {n: i64, cell: !Cell}>
!Option = !gc.variant<Option {None, Some(!Cell)}>
!Value = !gc.variant<Value {Nil, Int(i64), Pair(!Pair), View(!View), Maybe(i8, !Option),
                            Cons(!Cell, !gc.ref<!gc.variant<Value>>)}>
!Values = !gc.array<? x !Value>
!Holder = !gc.record<Holder {flag: i8, value: !Value}>

func.func private @tenure_collect()
func.func private @print(i64)
func.func private @print_bit(i1)
func.func private @cell(i64) -> !Cell
func.func private @print_cell(!Cell)

gc.static private constant @seven : i64 = 7
gc.static private @end : !Value = {Maybe = [-8, {Some = [@seven]}]}
gc.global private @global : !Value = {Cons = [@seven, @end]}

// Collects, and then prints the payload.
func.func private @show(%value: !Value) attributes {garbageCollector = "tenure", no_inline} {
  func.call @tenure_collect() : () -> ()
  gc.switch %value : !Value
  case Nil {
    %nil = arith.constant -1 : i64
    func.call @print(%nil) : (i64) -> ()
  }
  case Int(%n) {
    func.call @print(%n) : (i64) -> ()
  }
  case Pair(%pair) {
    %copy = gc.alloca !Pair
    gc.store %pair to %copy : !gc.ptr<!Pair>
    %field = gc.field %copy[cell] : !gc.ptr<!Pair>
    %cell = gc.load %field : !gc.ptr<!Cell>
    func.call @print_cell(%cell) : (!Cell) -> ()
  }
  case View(%view) {
    %c0 = arith.constant 0 : i64
    %first = gc.box_element %view[%c0] : !View
    func.call @print_cell(%first) : (!Cell) -> ()
  }
  case Maybe(%small, %option) {
    %wide = arith.extsi %small : i8 to i64
    func.call @print(%wide) : (i64) -> ()
    %is_some = gc.is_case %option[Some] : !Option
    scf.if %is_some {
      gc.switch %option : !Option
      case Some(%cell) { func.call @print_cell(%cell) : (!Cell) -> () }
      default { llvm.unreachable }
    }
  }
  case Cons(%head, %tail) {
    func.call @print_cell(%head) : (!Cell) -> ()
    %rest = gc.load %tail : !gc.ref<!Value>
    func.call @show(%rest) : (!Value) -> ()
  }
  return
}

func.func private @some(%n: i64) -> !Value attributes {garbageCollector = "tenure", no_inline} {
  %cell = func.call @cell(%n) : (i64) -> !Cell
  %option = gc.make Some(%cell) : !Option
  %small = arith.trunci %n : i64 to i8
  %value = gc.make Maybe(%small, %option) : !Value
  return %value : !Value
}

// Its base is in the middle of an object that nothing else refers to.
func.func private @view(%n: i64) -> !Value attributes {garbageCollector = "tenure", no_inline} {
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %words = gc.new !gc.array<8 x i64>
  %middle = gc.element %words[%c5] : !gc.ref<!gc.array<8 x i64>>
  gc.store %n to %middle : !Cell
  %view = gc.embox %middle[%c1] : !Cell
  %value = gc.make View(%view) : !Value
  return %value : !Value
}

func.func private @in_globals() attributes {garbageCollector = "tenure"} {
  %global = gc.address_of @global : !gc.ptr<!Value>
  %initial = gc.load %global : !gc.ptr<!Value>
  func.call @show(%initial) : (!Value) -> ()
  %c10 = arith.constant 10 : i64
  %view = func.call @view(%c10) : (i64) -> !Value
  %end = gc.address_of @end : !gc.ref<!Value>
  gc.store %view to %end : !gc.ref<!Value>
  %cell = func.call @cell(%c10) : (i64) -> !Cell
  %cons = gc.make Cons(%cell, %end) : !Value
  gc.store %cons to %global : !gc.ptr<!Value>
  func.call @tenure_collect() : () -> ()
  %changed = gc.load %global : !gc.ptr<!Value>
  func.call @show(%changed) : (!Value) -> ()
  return
}

// The array is old when it is written, and is read through a box of its copy.
func.func private @in_arrays() attributes {garbageCollector = "tenure"} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c5 = arith.constant 5 : i64
  %c20 = arith.constant 20 : i64
  %array = gc.new !Values, %c5
  %at0 = gc.element %array[%c0] : !gc.ref<!Values>
  %at1 = gc.element %array[%c1] : !gc.ref<!Values>
  %at3 = gc.element %array[%c3] : !gc.ref<!Values>
  func.call @tenure_collect() : () -> ()
  %view = func.call @view(%c20) : (i64) -> !Value
  gc.fill %view to %at1, %c2 : !gc.ref<!Value>
  %int = gc.make Int(%c2) : !Value
  gc.store %int to %at1 : !gc.ref<!Value>
  %pair = gc.new !Pair
  %field = gc.field %pair[cell] : !gc.ref<!Pair>
  %cell = func.call @cell(%c3) : (i64) -> !Cell
  gc.store %cell to %field : !gc.ref<!Cell>
  %whole = gc.load %pair : !gc.ref<!Pair>
  %held = gc.make Pair(%whole) : !Value
  gc.store %held to %at3 : !gc.ref<!Value>
  %copy = gc.new !Values, %c5
  %to = gc.element %copy[%c0] : !gc.ref<!Values>
  gc.copy %at0 to %to, %c5 : !gc.ref<!Value> to !gc.ref<!Value>
  %box = gc.embox %copy : !gc.ref<!Values>
  scf.for %i = %c0 to %c5 step %c1 : i64 {
    %place = gc.box_element %box[%i] : !gc.box<!Values>
    %value = gc.load %place : !gc.ref<!Value>
    func.call @show(%value) : (!Value) -> ()
  }
  return
}

func.func private @through(%place: !gc.ptr<!Value>, %n: i64) attributes {garbageCollector = "tenure", no_inline} {
  %value = func.call @some(%n) : (i64) -> !Value
  gc.store %value to %place : !gc.ptr<!Value>
  func.call @tenure_collect() : () -> ()
  %again = gc.load %place : !gc.ptr<!Value>
  func.call @show(%again) : (!Value) -> ()
  return
}

func.func private @in_blocks_and_slots() attributes {garbageCollector = "tenure"} {
  %c30 = arith.constant 30 : i64
  %c31 = arith.constant 31 : i64
  %block = gc.allocmem !Holder
  %field = gc.field %block[value] : !gc.heap<!Holder>
  func.call @through(%field, %c30) : (!gc.ptr<!Value>, i64) -> ()
  gc.freemem %block : !gc.heap<!Holder>
  %slot = gc.alloca !Value
  func.call @through(%slot, %c31) : (!gc.ptr<!Value>, i64) -> ()
  return
}

// Neither a number nor another case's reference comes out as a reference.
func.func private @wrong_case(%value: !Value) attributes {garbageCollector = "tenure", no_inline} {
  %head, %tail = gc.unpack %value[Cons] : !Value
  %is_null = gc.is_null %head : !Cell
  func.call @print_bit(%is_null) : (i1) -> ()
  %n = gc.unpack %value[Int] : !Value
  func.call @print(%n) : (i64) -> ()
  return
}

func.func @main() attributes {garbageCollector = "tenure"} {
  func.call @in_globals() : () -> ()
  func.call @in_arrays() : () -> ()
  func.call @in_blocks_and_slots() : () -> ()
  %c40 = arith.constant 40 : i64
  %int = gc.make Int(%c40) : !Value
  func.call @wrong_case(%int) : (!Value) -> ()
  %some = func.call @some(%c40) : (i64) -> !Value
  func.call @wrong_case(%some) : (!Value) -> ()
  return
}
