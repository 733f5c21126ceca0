// Generators, exceptions and stored memrefs read back as they are printed.
// RUN: tenure-opt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: func.func @once(
func.func @once(%number: i64) -> !gc.ref<() -> i64> attributes {garbageCollector = "tenure"} {
  // CHECK-NEXT: gc.produce %arg0 : i64
  gc.produce %number : i64
  // CHECK-NEXT: gc.finish
  gc.finish
}

// CHECK-LABEL: func.func @first(
func.func @first(%numbers: !gc.ref<() -> i64>) -> i64 attributes {garbageCollector = "tenure"} {
  // CHECK-NEXT: gc.try -> i64 {
  %first = gc.try -> i64 {
    // CHECK-NEXT: gc.resume %arg0 : !gc.ref<() -> i64> -> i64
    %has_value, %number = gc.resume %numbers : !gc.ref<() -> i64> -> i64
    gc.yield %number : i64
  // CHECK: } catch {
  } catch {
  ^caught(%error: !gc.ref<none>):
    // CHECK: gc.throw %{{.*}} : !gc.ref<none>
    gc.throw %error : !gc.ref<none>
    %zero = arith.constant 0 : i64
    gc.yield %zero : i64
  }
  return %first : i64
}

// CHECK-LABEL: func.func @stored(%arg0: !gc.ref<memref<?x!gc.ref<i64>, 1>>)
func.func @stored(%place: !gc.ref<memref<?x!gc.ref<i64>, 1>>) attributes {garbageCollector = "tenure"} {
  return
}
