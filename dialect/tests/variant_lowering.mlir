// The fields of variants. Stored objects depend on them.
// RUN: tenure-opt %s --tenure-lower-to-llvm | tenure-translate --mlir-to-llvmir | FileCheck %s

!Cell = !gc.ref<i64>

// CHECK-DAG: %Enum = type { i8 }
gc.global @enum : !gc.variant<Enum {A, B, C}>
// CHECK-DAG: %Small = type { i32, i8 }
// CHECK-DAG: @small = global %Small { i32 33751041, i8 1 }
gc.global @small : !gc.variant<Small {One(i32), Three(i8, i16, i8)}> = {Three = [3, 1, 2]}
// CHECK-DAG: %Odd = type { i64, i16, i8 }
gc.global @odd : !gc.variant<Odd {A(i8, f64, i1)}>
// CHECK-DAG: %Value = type { ptr addrspace(1), i64, i8 }
!Value = !gc.variant<Value {Nil, Bool(i1), Number(f64), Object(!Cell)}>
// CHECK-DAG: %Mixed = type { ptr addrspace(1), ptr addrspace(1), { [0 x ptr addrspace(1)], ptr addrspace(1) }, i64, i8, i8 }
gc.global @mixed : !gc.variant<Mixed {Two(vector<2x!llvm.ptr<1>>), View(!gc.box<i8>), Inner(!Value)}>

// The reference is null, whatever the number is.
// CHECK-LABEL: define %Value @number(
// CHECK-NEXT: %[[BITS:.*]] = bitcast double %0 to i64
// CHECK-NEXT: %[[DATA:.*]] = insertvalue %Value zeroinitializer, i64 %[[BITS]], 1
// CHECK-NEXT: insertvalue %Value %[[DATA]], i8 2, 2
func.func @number(%x: f64) -> !Value {
  %value = gc.make Number(%x) : !Value
  return %value : !Value
}

// CHECK-LABEL: @poison_stays_apart(
// CHECK-COUNT-3: freeze
func.func @poison_stays_apart(%a: i8, %b: i16) -> !gc.variant<Small> {
  %value = gc.make Three(%a, %b, %a) : !gc.variant<Small>
  return %value : !gc.variant<Small>
}
