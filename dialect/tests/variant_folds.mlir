// Operations on a variant whose case is known fold, and a second run changes nothing.
// RUN: tenure-opt %s --canonicalize=test-convergence -o %t && FileCheck %s < %t
// RUN: tenure-opt %t --canonicalize | diff %t -

!Cell = !gc.ref<i64>
!Value = !gc.variant<Value {Int(i64), Nil, Both(!Cell, i64)}>
!Only = !gc.variant<Only {It(i64)}>

func.func private @use(i64)

// CHECK-LABEL: @of_make(
// CHECK-DAG: %[[TWO:.*]] = arith.constant 2 :
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0 :
// CHECK: return %true, %false, %[[TWO]], %arg0, %arg1, %[[ZERO]] :
func.func @of_make(%cell: !Cell, %n: i64) -> (i1, i1, i64, !Cell, i64, i64) {
  %value = gc.make Both(%cell, %n) : !Value
  %yes = gc.is_case %value[Both] : !Value
  %no = gc.is_case %value[Int] : !Value
  %index = gc.case_index %value : !Value
  %a, %b = gc.unpack %value[Both] : !Value
  %wrong = gc.unpack %value[Int] : !Value
  gc.unpack %value[Nil] : !Value
  return %yes, %no, %index, %a, %b, %wrong : i1, i1, i64, !Cell, i64, i64
}

// CHECK-LABEL: @of_zero(
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0 :
// CHECK-DAG: %[[NULL:.*]] = gc.null
// CHECK: return %true, %[[ZERO]], %[[NULL]] :
func.func @of_zero() -> (i1, i64, !Cell) {
  %value = gc.zero : !Value
  %first = gc.is_case %value[Int] : !Value
  %n = gc.unpack %value[Int] : !Value
  %cell, %other = gc.unpack %value[Both] : !Value
  return %first, %n, %cell : i1, i64, !Cell
}

// CHECK-LABEL: @switch_of_make(
// CHECK-NEXT: call @use(%arg0)
// CHECK-NEXT: call @use(%arg1)
// CHECK-NEXT: return %arg0
func.func @switch_of_make(%n: i64, %other: i64) -> i64 {
  %value = gc.make Int(%n) : !Value
  %result = gc.switch %value : !Value -> i64
  case Nil { gc.yield %other : i64 }
  case Int(%held) {
    func.call @use(%held) : (i64) -> ()
    gc.yield %held : i64
  }
  default { gc.yield %other : i64 }
  gc.switch %value : !Value
  case Nil { func.call @use(%n) : (i64) -> () }
  default { func.call @use(%other) : (i64) -> () }
  return %result : i64
}

// CHECK-LABEL: @one_case(
// CHECK-NEXT: %[[N:.*]] = gc.unpack %arg0[It]
// CHECK-NEXT: return %[[N]]
func.func @one_case(%only: !Only) -> i64 {
  %result = gc.switch %only : !Only -> i64 case It(%n) { gc.yield %n : i64 }
  return %result : i64
}

// A default region knows no case, and no region knows that of another value.
// CHECK-LABEL: @inside_switch(
// CHECK: case Int(%[[N:.*]]) {
// CHECK-NEXT: %[[OTHER:.*]] = gc.is_case %arg1[Int]
// CHECK-NEXT: gc.yield %[[N]], %[[OTHER]]
// CHECK: default {
// CHECK-NEXT: gc.case_index %arg0
func.func @inside_switch(%value: !Value, %other: !Value) -> (i64, i1) {
  %result:2 = gc.switch %value : !Value -> (i64, i1)
  case Int(%n) {
    %again = gc.unpack %value[Int] : !Value
    %test = gc.is_case %other[Int] : !Value
    gc.yield %again, %test : i64, i1
  }
  default {
    %index = gc.case_index %value : !Value
    %test = gc.is_case %value[Nil] : !Value
    gc.yield %index, %test : i64, i1
  }
  return %result#0, %result#1 : i64, i1
}
