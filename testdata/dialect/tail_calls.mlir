// Chains of tail calls that no stack could hold, with none, one and two results.

!Cell = !gc.ref<i64>
!Count = (!Cell, i64) -> !Cell
!Swap = (!Cell, i64) -> (!Cell, i64)

func.func private @print(i64)
func.func private @print_cell(!Cell)

func.func private @even(%cell: !Cell, %left: i64) -> !Cell attributes {garbageCollector = "tenure"} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %is_done = arith.cmpi eq, %left, %c0 : i64
  cf.cond_br %is_done, ^done, ^more
^done:
  return %cell : !Cell
^more:
  %next = arith.subi %left, %c1 : i64
  %odd = func.constant @odd : !Count
  gc.tail_call %odd(%cell, %next) : !Count
}

// Now and then it moves the count to a new object.
func.func private @odd(%cell: !Cell, %left: i64) -> !Cell attributes {garbageCollector = "tenure"} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %mask = arith.constant 8191 : i64
  %low = arith.andi %left, %mask : i64
  %is_due = arith.cmpi eq, %low, %c0 : i64
  %target = scf.if %is_due -> !Cell {
    %new = gc.new i64
    scf.yield %new : !Cell
  } else {
    scf.yield %cell : !Cell
  }
  %before = gc.load %cell : !Cell
  %after = arith.addi %before, %c1 : i64
  gc.store %after to %target : !Cell
  %even = func.constant @even : !Count
  gc.tail_call %even(%target, %left) : !Count
}

func.func private @pair(%cell: !Cell, %number: i64) -> (!Cell, i64)
    attributes {garbageCollector = "tenure"} {
  %new = gc.new i64
  gc.store %number to %new : !Cell
  %old = gc.load %cell : !Cell
  return %new, %old : !Cell, i64
}

func.func private @swap(%cell: !Cell, %number: i64) -> (!Cell, i64)
    attributes {garbageCollector = "tenure"} {
  %pair = func.constant @pair : !Swap
  gc.tail_call %pair(%cell, %number) : !Swap
}

// The object is made here and passed on, so it must not move to the stack.
func.func private @print_copy(%cell: !Cell) attributes {garbageCollector = "tenure"} {
  %copy = gc.new i64
  gc.copy %cell to %copy : !Cell to !Cell
  %print = func.constant @print_cell : (!Cell) -> ()
  gc.tail_call %print(%copy) : (!Cell) -> ()
}

func.func @main() attributes {garbageCollector = "tenure"} {
  %c7 = arith.constant 7 : i64
  %steps = arith.constant 2000000 : i64
  %start = gc.new i64
  %counted = call @even(%start, %steps) : !Count
  %seven, %count = call @swap(%counted, %c7) : !Swap
  call @print(%count) : (i64) -> ()
  call @print_copy(%seven) : (!Cell) -> ()
  return
}
