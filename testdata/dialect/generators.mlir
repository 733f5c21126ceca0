// A generator walks a tree by resuming others, and an exception ends one.

!Cell = !gc.ref<i64>
!Cells = !gc.ref<() -> !Cell>

func.func private @print_bit(i1)
func.func private @cell(i64) -> !Cell
func.func private @print_cell(!Cell)
func.func private @tenure_collect()

// Each number in [from, to), from the leaves of a balanced tree.
func.func private @range(%from: !Cell, %to: !Cell) -> !Cells attributes {garbageCollector = "tenure"} {
  %c1 = arith.constant 1 : i64
  %low = gc.load %from : !Cell
  %high = gc.load %to : !Cell
  %next = arith.addi %low, %c1 : i64
  %is_leaf = arith.cmpi eq, %next, %high : i64
  scf.if %is_leaf {
    gc.produce %from : !Cell
  } else {
    %sum = arith.addi %low, %high : i64
    %half = arith.shrsi %sum, %c1 : i64
    %middle = func.call @cell(%half) : (i64) -> !Cell
    %c0 = arith.constant 0 : i64
    %c2 = arith.constant 2 : i64
    scf.for %side = %c0 to %c2 step %c1 : i64 {
      %is_left = arith.cmpi eq, %side, %c0 : i64
      %start = arith.select %is_left, %from, %middle : !Cell
      %end = arith.select %is_left, %middle, %to : !Cell
      %part = func.call @range(%start, %end) : (!Cell, !Cell) -> !Cells
      scf.while : () -> !Cell {
        %has_value, %value = gc.resume %part : !Cells -> !Cell
        scf.condition(%has_value) %value : !Cell
      } do {
      ^each(%value: !Cell):
        gc.produce %value : !Cell
        scf.yield
      }
    }
  }
  gc.finish
}

func.func private @failing(%error: !Cell) -> !Cells attributes {garbageCollector = "tenure"} {
  %caught = gc.try -> !Cell {
    gc.produce %error : !Cell
    gc.throw %error : !Cell
    gc.yield %error : !Cell
  } catch {
  ^caught(%any: !gc.ref<none>):
    %cell = gc.cast %any : !gc.ref<none> to !Cell
    gc.produce %cell : !Cell
    gc.yield %cell : !Cell
  }
  gc.throw %caught : !Cell
  gc.finish
}

func.func private @show(%cells: !Cells) attributes {garbageCollector = "tenure"} {
  scf.while : () -> !Cell {
    func.call @tenure_collect() : () -> ()
    %has_value, %value = gc.resume %cells : !Cells -> !Cell
    scf.condition(%has_value) %value : !Cell
  } do {
  ^each(%value: !Cell):
    func.call @print_cell(%value) : (!Cell) -> ()
    scf.yield
  }
  return
}

func.func @main() -> i32 attributes {garbageCollector = "tenure"} {
  %c3 = arith.constant 3 : i64
  %c8 = arith.constant 8 : i64
  %three = func.call @cell(%c3) : (i64) -> !Cell
  %eight = func.call @cell(%c8) : (i64) -> !Cell
  %numbers = func.call @range(%three, %eight) : (!Cell, !Cell) -> !Cells
  func.call @show(%numbers) : (!Cells) -> ()
  func.call @show(%numbers) : (!Cells) -> ()

  %failing = func.call @failing(%eight) : (!Cell) -> !Cells
  gc.try {
    gc.try {
      func.call @show(%failing) : (!Cells) -> ()
      gc.yield
    } catch {
    ^caught(%any: !gc.ref<none>):
      func.call @print_cell(%three) : (!Cell) -> ()
      gc.throw %any : !gc.ref<none>
      gc.yield
    }
    gc.yield
  } catch {
  ^caught(%any: !gc.ref<none>):
    func.call @tenure_collect() : () -> ()
    %cell = gc.cast %any : !gc.ref<none> to !Cell
    func.call @print_cell(%cell) : (!Cell) -> ()
    gc.yield
  }
  %goes_on, %nothing = gc.resume %failing : !Cells -> !Cell
  func.call @print_bit(%goes_on) : (i1) -> ()
  %status = arith.constant 0 : i32
  return %status : i32
}
