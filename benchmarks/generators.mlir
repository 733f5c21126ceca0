// Usage: generators COUNT
//
// Five times over, suspends that many generators, collects, resumes each, and drops them all.

!Cell = !gc.ref<i64>
!Cells = !gc.ref<() -> !Cell>
!All = !gc.array<? x !Cells>

func.func private @atol(!gc.ptr<i8>) -> i64
func.func private @tenure_collect()

func.func private @twice(%number: i64) -> !Cells attributes {garbageCollector = "tenure"} {
  %cell = gc.new i64
  gc.store %number to %cell : !Cell
  gc.produce %cell : !Cell
  gc.produce %cell : !Cell
  gc.finish
}

func.func @main(%words: i32, %arguments: !gc.ptr<!gc.ptr<i8>>) -> i32 attributes {garbageCollector = "tenure"} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %at_count = gc.offset %arguments[%c1] : !gc.ptr<!gc.ptr<i8>>
  %text = gc.load %at_count : !gc.ptr<!gc.ptr<i8>>
  %count = func.call @atol(%text) : (!gc.ptr<i8>) -> i64
  scf.for %round = %c0 to %c5 step %c1 : i64 {
    %all = gc.new !All, %count
    scf.for %index = %c0 to %count step %c1 : i64 {
      %generator = func.call @twice(%index) : (i64) -> !Cells
      %has_value, %first = gc.resume %generator : !Cells -> !Cell
      %place = gc.element %all[%index] : !gc.ref<!All>
      gc.store %generator to %place : !gc.ref<!Cells>
    }
    func.call @tenure_collect() : () -> ()
    scf.for %index = %c0 to %count step %c1 : i64 {
      %place = gc.element %all[%index] : !gc.ref<!All>
      %generator = gc.load %place : !gc.ref<!Cells>
      %has_value, %second = gc.resume %generator : !Cells -> !Cell
      %number = gc.load %second : !Cell
      %is_right = arith.cmpi eq, %number, %index : i64
      cf.assert %is_right, "a generator has lost its value"
    }
  }
  %status = arith.constant 0 : i32
  return %status : i32
}
