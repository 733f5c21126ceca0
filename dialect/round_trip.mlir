// Every type and operation survives text, generic text and bytecode.
// RUN: tenure-opt %s | tenure-opt | FileCheck %s
// RUN: tenure-opt %s --mlir-print-op-generic | tenure-opt | FileCheck %s
// RUN: tenure-opt %s --mlir-print-local-scope | tenure-opt | FileCheck %s
// RUN: tenure-opt %s --emit-bytecode | tenure-opt | FileCheck %s

// CHECK-DAG: !Even = !gc.record<Even {next: !gc.ref<!gc.record<Odd>>}>
// CHECK-DAG: !Odd = !gc.record<Odd {next: !gc.ref<!gc.record<Even>>, visit: (!gc.ref<!gc.record<Odd>>) -> (i64)}>
// CHECK-DAG: !Pair = !gc.record<Pair {x: f32, "y z": index}>
// CHECK-DAG: !a_b = !gc.record<a.b {pair: !Pair, items: !gc.array<? x !Pair>}>
!Even = !gc.record<Even {next: !gc.ref<!gc.record<Odd {
  next: !gc.ref<!gc.record<Even>>, visit: (!gc.ref<!gc.record<Odd>>) -> i64}>>}>
!Odd = !gc.record<Odd>
!Pair = !gc.record<Pair {x: f32, "y z": index}>
!Tail = !gc.record<"a.b" {pair: !Pair, items: !gc.array<? x !Pair>}>

// CHECK: gc.global @root : !gc.ref<!Even> = @even
gc.global @root : !gc.ref<!Even> = @even
// CHECK: gc.global private @zeroed : !gc.array<4 x !gc.ref<none>>
gc.global private @zeroed : !gc.array<4 x !gc.ref<none>>
// CHECK: gc.static private constant @even : !Even = {next = @odd}
gc.static private constant @even : !Even = {next = @odd}
// CHECK: gc.static external @odd : !Odd
gc.static external @odd : !Odd
// CHECK: gc.static constant @text : !gc.array<? x i8> = "hi"
gc.static constant @text : !gc.array<? x i8> = "hi"

// CHECK: func.func private @opaque(!gc.ptr<!gc.record<Opaque>>)
func.func private @opaque(!gc.ptr<!gc.record<Opaque>>)

// CHECK-LABEL: @operations
func.func @operations(%n: i64, %i: index, %small: i32) {
  // CHECK: gc.new !Even
  %even = gc.new !Even
  // CHECK: gc.new !a_b, %arg0{{$}}
  %tail = gc.new !Tail, %n
  // CHECK: gc.new !gc.array<? x i8>, %arg2 : i32
  %bytes = gc.new !gc.array<? x i8>, %small : i32
  // CHECK: gc.field %{{.*}}[next] : !gc.ref<!Even>
  %next = gc.field %even[next] : !gc.ref<!Even>
  // CHECK: gc.load %{{.*}} : !gc.ref<!gc.ref<!Odd>>
  %odd = gc.load %next : !gc.ref<!gc.ref<!Odd>>
  // CHECK: gc.element %{{.*}}[%arg1 : index] : !gc.ref<!a_b>
  %pair = gc.element %tail[%i : index] : !gc.ref<!Tail>
  // CHECK: gc.field %{{.*}}["y z"] : !gc.ref<!Pair>
  %y = gc.field %pair["y z"] : !gc.ref<!Pair>
  // CHECK: gc.length %{{.*}} : !gc.ref<!a_b>
  %length = gc.length %tail : !gc.ref<!Tail>
  // CHECK: gc.address_of @root : !gc.ptr<!gc.ref<!Even>>
  %root = gc.address_of @root : !gc.ptr<!gc.ref<!Even>>
  // CHECK: gc.null : !gc.ref<!Even>
  %null = gc.null : !gc.ref<!Even>
  // CHECK: gc.store %{{.*}} to %{{.*}} : !gc.ptr<!gc.ref<!Even>>
  gc.store %null to %root : !gc.ptr<!gc.ref<!Even>>
  // CHECK: gc.is_null %{{.*}} : !gc.ref<!Odd>
  %is_null = gc.is_null %odd : !gc.ref<!Odd>
  // CHECK: gc.cast %{{.*}} : !gc.ref<!Odd> to !llvm.ptr<1>
  %cast = gc.cast %odd : !gc.ref<!Odd> to !llvm.ptr<1>
  return
}
