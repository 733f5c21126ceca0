// Each way in which a variant, or an operation on one, is refused.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics

!V = !gc.variant<V {A, B(i64)}>
// expected-error @below {{variant 'V' is already defined as}}
!W = !gc.variant<V {A, B(i32)}>

// -----

// expected-error @below {{variant 'V' needs at least one case}}
!V = !gc.variant<V {}>

// -----

// expected-error @below {{a variant needs a name}}
!V = !gc.variant<"">

// -----

// expected-error @below {{case 'A' of 'V': the name is used twice}}
!V = !gc.variant<V {A, A(i8)}>

// -----

// expected-error @below {{a variant cannot contain itself; use a !gc.ref}}
!V = !gc.variant<V {A(!gc.array<2 x !gc.variant<V>>)}>

// -----

// expected-error @below {{variant 'V' has no body}}
!V = !gc.variant<V {A(!gc.record<R {v: !gc.variant<V>}>)}>

// -----

// expected-error @below {{has a dynamic size; use a !gc.ref to it}}
!V = !gc.variant<V {A(!gc.array<? x i8>)}>

// -----

// expected-error @below {{cannot be kept in memory}}
!V = !gc.variant<V {A(si8)}>

// -----

// expected-error @below {{cannot keep a box of unknown rank}}
!V = !gc.variant<V {A(!gc.box<none>)}>

// -----

// expected-error @below {{the payload has more than 1024 scalars}}
!V = !gc.variant<V {A(i8, !gc.array<1024 x i8>)}>

// -----

// expected-error @below {{the payload has more than 1024 scalars}}
!V = !gc.variant<V {A(!gc.array<9223372036854775807 x !gc.record<E {}>>)}>

// -----

!V = !gc.variant<V {A, B(i64)}>
// expected-error @below {{'V' is already the name of a variant}}
!R = !gc.record<V {}>

// -----

!R = !gc.record<V {}>
// expected-error @below {{'V' is already the name of a record}}
!V = !gc.variant<V {A, B(i64)}>

// -----

!V = !gc.variant<V {A, B(i64)}>
// expected-error @below {{expected {Case = [value, ...]} or}}
gc.global @g : !V = {A, B}

// -----

!V = !gc.variant<V {A, B(i64)}>
// expected-error @below {{variant 'V' has no case 'C'}}
gc.global @g : !V = {C}

// -----

!V = !gc.variant<V {A, B(i64)}>
// expected-error @below {{expected a list with a value for each type}}
gc.global @g : !V = {B = [1, 2]}

// -----

!V = !gc.variant<V {A, B(i64)}>
// expected-error @below {{expected an integer in its range}}
gc.global @g : !V = {B = [0.5]}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{variant 'V' has no case 'C'}}
  gc.make C : !V
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{variant 'V' has no case 'C'}}
  gc.is_case %v[C] : !V
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{expected a !gc.variant, but got}}
  gc.unpack %n[A] : i32
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%u: !gc.variant<U>) {
  // expected-error @below {{variant 'U' has no body}}
  gc.case_index %u : !gc.variant<U>
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{has ('i32') for case 'B', whose payload is ('i64')}}
  "gc.make"(%n) {case_name = "B"} : (i32) -> !V
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{has ('!gc.ref<i64>') for case 'B'}}
  "gc.unpack"(%v) {case_name = "B"} : (!V) -> !gc.ref<i64>
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{has no region for case 'B'; add one, or a default}}
  gc.switch %v : !V case A {}
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{has two regions for case 'A'}}
  gc.switch %v : !V case A {} case A {} default {}
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{needs at least one case}}
  gc.switch %v : !V default {}
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{expected a name for each type of the payload of 'B'}}
  gc.switch %v : !V case B {} default {}
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{gives no arguments to its default region}}
  gc.switch %v : !V case A {} default { ^entry(%x: i64): gc.yield }
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{needs a region for each of its cases}}
  "gc.switch"(%v) ({ gc.yield }) {case_names = ["A", "B"]} : (!V) -> ()
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{gives (), but the gc.switch has ('i32')}}
  gc.switch %v : !V -> i32 case A { gc.yield %n : i32 } default { gc.yield }
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %n: i32) {
  // expected-error @below {{cannot leave a gc.switch; use gc.yield}}
  gc.switch %v : !V case A { llvm.return } default {}
  return
}

// -----

!V = !gc.variant<V {A, B(i64)}>
func.func @f(%v: !V, %p: !gc.ref<!V>) {
  // expected-error @below {{cannot access}}
  gc.exchange %v to %p : !gc.ref<!V>
  return
}

// -----

!V = !gc.variant<V {A, B(!gc.ptr<i8>)}>
func.func @f(%text: !gc.ref<i8>, %other: !gc.ptr<i8>) {
  // expected-note @below {{the object is pinned here}}
  gc.pin %text as %raw : !gc.ref<i8> -> !gc.ptr<i8> {
    %v = gc.make B(%raw) : !V
    %again = gc.switch %v : !V -> !gc.ptr<i8>
    case A { gc.yield %other : !gc.ptr<i8> }
    case B(%held) { gc.yield %held : !gc.ptr<i8> }
    // expected-error @below {{gives out a pinned address}}
    gc.yield %again : !gc.ptr<i8>
  }
  return
}
