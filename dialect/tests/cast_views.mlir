// A cast may not put a reference where the operand's type has plain data.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

!Enum = !gc.record<Enum {tag: i64, payload: i64}>
!Some = !gc.record<Some {tag: i64, payload: !gc.ref<i64>}>

func.func @union(%p: !gc.ref<!Enum>) {
  // expected-error @below {{the collector does not see it; use a !gc.variant for a sum type}}
  gc.cast %p : !gc.ref<!Enum> to !gc.ref<!Some>
  return
}

// -----

// Inlining may leave this on a path that a type test rules out. It must not fold to one cast.
// CHECK-LABEL: @through_none(
// CHECK-COUNT-2: gc.cast
func.func @through_none(%p: !gc.ref<i64>) -> !gc.ref<!gc.ref<i64>> {
  %any = gc.cast %p : !gc.ref<i64> to !gc.ref<none>
  %view = gc.cast %any : !gc.ref<none> to !gc.ref<!gc.ref<i64>>
  return %view : !gc.ref<!gc.ref<i64>>
}

// -----

!Any = !gc.ref<none>
!Base = !gc.record<Base {tag: i64}>
!Enum = !gc.record<Enum {tag: i64, payload: i64}>
!Some = !gc.record<Some {tag: i64, payload: !gc.ref<i64>}>
!Padded = !gc.record<Padded {v: vector<2xi64>, n: i64}>
!Option = !gc.variant<Option {None, Some(!Any)}>

// Down, up and opaque.
func.func @f0(%p: !gc.ref<!Base>) {
  gc.cast %p : !gc.ref<!Base> to !gc.ref<!Some>
  return
}

func.func @f1(%p: !gc.ref<!Some>) {
  gc.cast %p : !gc.ref<!Some> to !gc.ref<!Base>
  return
}

func.func @f2(%p: !gc.ref<none>) {
  gc.cast %p : !gc.ref<none> to !gc.ref<!Some>
  return
}

func.func @f3(%p: !gc.ref<!gc.record<Unknown>>) {
  gc.cast %p : !gc.ref<!gc.record<Unknown>> to !gc.ref<!Some>
  return
}

// The reference lies in the padding of the base.
func.func @f4(%p: !gc.ref<!Padded>) {
  gc.cast %p : !gc.ref<!Padded> to !gc.ref<!gc.record<Derived {v: vector<2xi64>, n: i64, any: !Any}>>
  return
}

// Only the referent of a reference changes.
func.func @f5(%p: !gc.ref<!Some>) {
  gc.cast %p : !gc.ref<!Some> to !gc.ref<!gc.record<Other {tag: f64, payload: !gc.ref<f64>}>>
  return
}

func.func @f6(%p: !gc.ref<!gc.array<? x !Some>>) {
  gc.cast %p : !gc.ref<!gc.array<? x !Some>> to !gc.ref<!gc.array<? x !gc.record<Two {a: !Some, b: !Some}>>>
  return
}

func.func @f7(%p: !gc.ref<!gc.array<1000000000000 x !Any>>) {
  gc.cast %p : !gc.ref<!gc.array<1000000000000 x !Any>> to !gc.ref<!gc.array<1000000000000 x !gc.ref<i8>>>
  return
}

func.func @f8(%p: !gc.ref<!Option>) {
  gc.cast %p : !gc.ref<!Option> to !gc.ref<!Any>
  return
}

// At any depth, and in any kind of memory.
func.func @f9(%p: !gc.heap<!Enum>) {
  // expected-error @below {{the reference at byte 8 would lie over plain data}}
  gc.cast %p : !gc.heap<!Enum> to !gc.ptr<!Some>
  return
}

func.func @f10(%p: !gc.ref<i8>) {
  // expected-error @below {{the reference at byte 0 would lie over plain data}}
  gc.cast %p : !gc.ref<i8> to !gc.ref<!Any>
  return
}

func.func @f11(%p: !gc.ptr<!gc.ptr<i8>>) {
  // expected-error @below {{the reference at byte 0 would lie over plain data}}
  gc.cast %p : !gc.ptr<!gc.ptr<i8>> to !gc.ptr<!llvm.ptr<1>>
  return
}

func.func @f12(%p: !gc.ref<!Enum>) {
  // expected-error @below {{the reference at byte 0 would lie over plain data}}
  gc.cast %p : !gc.ref<!Enum> to !gc.ref<!Option>
  return
}

func.func @f13(%p: !gc.ref<!Option>) {
  // expected-error @below {{the reference at byte 8 would lie over plain data}}
  gc.cast %p : !gc.ref<!Option> to !gc.ref<!gc.array<2 x !Any>>
  return
}

func.func @f14(%p: !gc.ref<!Enum>) {
  // expected-error @below {{the reference at byte 0 would lie over plain data}}
  gc.cast %p : !gc.ref<!Enum> to !gc.ref<!gc.box<i8>>
  return
}

func.func @f15(%p: !gc.ref<!gc.box<i8>>) {
  // expected-error @below {{the reference at byte 8 would lie over plain data}}
  gc.cast %p : !gc.ref<!gc.box<i8>> to !gc.ref<vector<2x!llvm.ptr<1>>>
  return
}

// In a tail, where the two fall out of step, and after a long array.
func.func @f16(%p: !gc.ref<!gc.record<Text {n: i64, bytes: !gc.array<? x i8>}>>) {
  // expected-error @below {{the reference at byte 8 would lie over plain data}}
  gc.cast %p : !gc.ref<!gc.record<Text {n: i64, bytes: !gc.array<? x i8>}>> to !gc.ref<!Some>
  return
}

func.func @f17(%p: !gc.ref<!gc.array<? x !Some>>) {
  // expected-error @below {{the reference at byte 32 would lie over plain data}}
  gc.cast %p : !gc.ref<!gc.array<? x !Some>> to !gc.ref<!gc.array<? x !gc.record<Three {a: i64, any: !Any, b: i64}>>>
  return
}

func.func @f18(%p: !gc.ref<!gc.record<Long {all: !gc.array<1000000000 x !Any>, last: i64}>>) {
  // expected-error @below {{the reference at byte 8000000000 would lie over plain data}}
  gc.cast %p : !gc.ref<!gc.record<Long {all: !gc.array<1000000000 x !Any>, last: i64}>> to !gc.ref<!gc.array<1000000001 x !Any>>
  return
}

// -----

!A = !gc.record<A {a: !gc.ref<none>, b: !gc.ref<none>, c: !gc.ref<none>, d: !gc.ref<none>}>
!B = !gc.record<B {a: !A, b: !A, c: !A, d: !A, e: !A, f: !A, g: !A, h: !A}>
!C = !gc.record<C {a: !B, b: !B, c: !B, d: !B, e: !B, f: !B, g: !B, h: !B}>
!D = !gc.record<D {a: !C, b: !C, c: !C, d: !C, e: !C, f: !C, g: !C, h: !C}>
!E = !gc.record<E {a: !D, b: !D, c: !D, d: !D, e: !D, f: !D, g: !D, h: !D}>
!F = !gc.record<F {a: !E, b: !E, c: !E, d: !E, e: !E, f: !E, g: !E, h: !E}>
!G = !gc.record<G {a: !F, b: !F, c: !F, d: !F, e: !F, f: !F, g: !F, h: !F}>
!H = !gc.record<H {a: !G, b: !G, c: !G, d: !G, e: !G, f: !G, g: !G, h: !G}>

func.func @intricate(%p: !gc.ref<!gc.array<? x !gc.ref<none>>>) {
  // expected-error @below {{too many references to compare; cast to the referent 'none' in between}}
  gc.cast %p : !gc.ref<!gc.array<? x !gc.ref<none>>> to !gc.ref<!H>
  return
}
