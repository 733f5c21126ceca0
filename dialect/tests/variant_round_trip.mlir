// Variants and their operations survive text, generic text and bytecode.
// RUN: tenure-opt %s | tenure-opt | FileCheck %s
// RUN: tenure-opt %s --mlir-print-op-generic | tenure-opt | FileCheck %s
// RUN: tenure-opt %s --mlir-print-local-scope | tenure-opt | FileCheck %s
// RUN: tenure-opt %s --emit-bytecode | tenure-opt | FileCheck %s

// CHECK-DAG: !List = !gc.variant<List {Nil, Cons(i64, !gc.ref<!gc.variant<List>>)}>
// CHECK-DAG: !a_b = !gc.variant<"a b" {"c d"(!List), default}>
!List = !gc.variant<List {Nil(), Cons(i64, !gc.ref<!gc.variant<List>>)}>
!Odd = !gc.variant<"a b" {"c d"(!List), default}>

// CHECK: gc.global @odd : !a_b = {"c d" = [{Cons = [1, unit]}]}
gc.global @odd : !Odd = {"c d" = [{Cons = [1, unit]}]}
// CHECK: gc.global @opaque : !gc.ref<!gc.variant<Unknown>>
gc.global @opaque : !gc.ref<!gc.variant<Unknown>>

func.func @operations(%list: !List, %odd: !Odd) {
  // CHECK: %[[PARTS:.*]]:2 = gc.unpack %arg0[Cons] : !List
  %head, %tail = gc.unpack %list[Cons] : !List
  // CHECK: gc.make Cons(%[[PARTS]]#0, %[[PARTS]]#1) : !List
  %copy = gc.make Cons(%head, %tail) : !List
  // CHECK: gc.make Nil : !List
  %nil = gc.make Nil : !List
  // CHECK: gc.is_case %arg1["c d"] : !a_b
  %test = gc.is_case %odd["c d"] : !Odd
  // CHECK: gc.case_index %arg0 : !List
  %index = gc.case_index %list : !List
  // CHECK: gc.switch %arg0 : !List -> i64 attributes {note}
  // CHECK-NEXT: case Cons(%[[N:[^,]*]], %{{.*}}) {
  // CHECK-NEXT: gc.yield %[[N]] : i64
  // CHECK: default {
  %first = gc.switch %list : !List -> i64 attributes {note}
  case Cons(%n, %rest) { gc.yield %n : i64 }
  default { gc.yield %index : i64 }
  // CHECK: gc.switch %arg1 : !a_b
  // CHECK-NEXT: case default {
  // CHECK: case "c d"(%{{.*}}) {
  gc.switch %odd : !Odd case default {} case "c d"(%inner) {}
  return
}
