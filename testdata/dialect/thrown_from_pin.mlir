// An exception ends the pin that it leaves, so a generator may go on to suspend.

!Cell = !gc.ref<i64>
!Cells = !gc.ref<() -> !Cell>

func.func private @cell(i64) -> !Cell
func.func private @print_cell(!Cell)
func.func private @tenure_collect()

func.func private @recovering(%given: !Cell) -> !Cells attributes {garbageCollector = "tenure"} {
  gc.try {
    gc.pin %given as %raw : !Cell {
      %any = gc.cast %given : !Cell to !gc.ref<none>
      gc.throw %any : !gc.ref<none>
      gc.yield
    }
    gc.yield
  } catch {
  ^caught(%any: !gc.ref<none>):
    func.call @tenure_collect() : () -> ()
    gc.yield
  }
  gc.produce %given : !Cell
  gc.finish
}

func.func @main() -> i32 attributes {garbageCollector = "tenure"} {
  %c7 = arith.constant 7 : i64
  %seven = func.call @cell(%c7) : (i64) -> !Cell
  %cells = func.call @recovering(%seven) : (!Cell) -> !Cells
  %goes_on, %first = gc.resume %cells : !Cells -> !Cell
  func.call @print_cell(%first) : (!Cell) -> ()
  %status = arith.constant 0 : i32
  return %status : i32
}
