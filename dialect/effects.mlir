// Upstream passes see exactly the effects that the operations have.
// RUN: tenure-opt %s --cse --canonicalize | FileCheck %s

// CHECK-LABEL: @allocations_stay_distinct
// CHECK-COUNT-2: gc.new
// CHECK-NEXT: return
func.func @allocations_stay_distinct() -> (!gc.ref<i64>, !gc.ref<i64>) {
  %a = gc.new i64
  %b = gc.new i64
  %unused = gc.new i64
  return %a, %b : !gc.ref<i64>, !gc.ref<i64>
}

// CHECK-LABEL: @loads_merge_until_a_store
// CHECK-NEXT: %[[BEFORE:.*]] = gc.load
// CHECK-NEXT: gc.store
// CHECK-NEXT: %[[AFTER:.*]] = gc.load
// CHECK-NEXT: return %[[BEFORE]], %[[BEFORE]], %[[AFTER]]
func.func @loads_merge_until_a_store(%p: !gc.ref<i64>, %q: !gc.ref<i64>, %v: i64) -> (i64, i64, i64) {
  %a = gc.load %p : !gc.ref<i64>
  %b = gc.load %p : !gc.ref<i64>
  gc.store %v to %q : !gc.ref<i64>
  %c = gc.load %p : !gc.ref<i64>
  return %a, %b, %c : i64, i64, i64
}

// CHECK-LABEL: @lengths
// CHECK-NEXT: %[[FOUR:.*]] = arith.constant 4
// CHECK-NEXT: %[[LENGTH:.*]] = gc.length
// CHECK-NEXT: gc.element
// CHECK-NEXT: gc.store
// CHECK-NEXT: return %[[LENGTH]], %[[FOUR]]
!Words = !gc.ref<!gc.array<? x i64>>
func.func @lengths(%words: !Words, %fixed: !gc.ref<!gc.array<4 x i8>>, %i: i64) -> (i64, i64) {
  %before = gc.length %words : !Words
  %slot = gc.element %words[%i] : !Words
  gc.store %before to %slot : !gc.ref<i64>
  %after = gc.length %words : !Words
  %four = gc.length %fixed : !gc.ref<!gc.array<4 x i8>>
  return %after, %four : i64, i64
}
