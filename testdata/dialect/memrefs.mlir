// Managed buffers move with their views, in records too, and memrefs of references are traced.

!Cell = !gc.ref<i64>
!Row = memref<2xi64, strided<[2], offset: 1>, 1>
!Holder = !gc.record<Holder {row: !Row, bytes: memref<1xi64, 1>}>

func.func private @print(i64)
func.func private @cell(i64) -> !Cell
func.func private @print_cell(!Cell)
func.func private @tenure_collect()

memref.global "private" @table : memref<2xi64, 1> = dense<[70, 71]>

func.func private @views() -> !gc.ref<!Holder> attributes {garbageCollector = "tenure", no_inline} {
  %numbers = memref.alloc() {alignment = 64} : memref<4xi64, 1>
  affine.for %index = 0 to 4 {
    %number = arith.index_cast %index : index to i64
    affine.store %number, %numbers[%index] : memref<4xi64, 1>
  }
  %row = memref.subview %numbers[1] [2] [2] : memref<4xi64, 1> to !Row
  %bytes = memref.alloc() : memref<24xi8, 1>
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %last = memref.view %bytes[%c16][] : memref<24xi8, 1> to memref<1xi64, 1>
  %nine = arith.constant 9 : i64
  memref.store %nine, %last[%c0] : memref<1xi64, 1>
  %holder = gc.new !Holder
  %at_row = gc.field %holder[row] : !gc.ref<!Holder>
  gc.store %row to %at_row : !gc.ref<!Row>
  %at_bytes = gc.field %holder[bytes] : !gc.ref<!Holder>
  gc.store %last to %at_bytes : !gc.ref<memref<1xi64, 1>>
  return %holder : !gc.ref<!Holder>
}

func.func private @unranked(%size: index) -> memref<*xi64, 1> attributes {garbageCollector = "tenure", no_inline} {
  %numbers = memref.alloc(%size) : memref<?xi64, 1>
  %five = arith.constant 5 : i64
  linalg.fill ins(%five : i64) outs(%numbers : memref<?xi64, 1>)
  %any = memref.cast %numbers : memref<?xi64, 1> to memref<*xi64, 1>
  return %any : memref<*xi64, 1>
}

func.func @main() -> i32 attributes {garbageCollector = "tenure"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %holder = func.call @views() : () -> !gc.ref<!Holder>
  func.call @tenure_collect() : () -> ()
  %at_row = gc.field %holder[row] : !gc.ref<!Holder>
  %row = gc.load %at_row : !gc.ref<!Row>
  %packed = memref.alloca() : memref<2xi64, 1>
  memref.copy %row, %packed : !Row to memref<2xi64, 1>
  %three = memref.load %packed[%c1] : memref<2xi64, 1>
  func.call @print(%three) : (i64) -> ()
  %at_bytes = gc.field %holder[bytes] : !gc.ref<!Holder>
  %last = gc.load %at_bytes : !gc.ref<memref<1xi64, 1>>
  %nine = memref.load %last[%c0] : memref<1xi64, 1>
  func.call @print(%nine) : (i64) -> ()

  %any = func.call @unranked(%c2) : (index) -> memref<*xi64, 1>
  func.call @tenure_collect() : () -> ()
  %fives = memref.cast %any : memref<*xi64, 1> to memref<?xi64, 1>
  %five = memref.load %fives[%c1] : memref<?xi64, 1>
  func.call @print(%five) : (i64) -> ()
  %table = memref.get_global @table : memref<2xi64, 1>
  %entry = memref.load %table[%c1] : memref<2xi64, 1>
  func.call @print(%entry) : (i64) -> ()

  // From the stack to a block, and then to an old object.
  %old = memref.alloc() : memref<2x!Cell, 1>
  func.call @tenure_collect() : () -> ()
  %local = memref.alloca() : memref<2x!Cell>
  %block = memref.alloc() : memref<2x!Cell>
  %first = func.call @cell(%three) : (i64) -> !Cell
  memref.store %first, %local[%c0] : memref<2x!Cell>
  %second = func.call @cell(%nine) : (i64) -> !Cell
  memref.store %second, %local[%c1] : memref<2x!Cell>
  memref.copy %local, %block : memref<2x!Cell> to memref<2x!Cell>
  func.call @cell(%nine) : (i64) -> !Cell
  memref.copy %block, %old : memref<2x!Cell> to memref<2x!Cell, 1>
  memref.dealloc %block : memref<2x!Cell>
  func.call @tenure_collect() : () -> ()
  %kept = memref.load %old[%c1] : memref<2x!Cell, 1>
  func.call @print_cell(%kept) : (!Cell) -> ()
  %status = arith.constant 0 : i32
  return %status : i32
}
