// Each way in which a type is refused.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics

!A = !gc.record<A {x: i64}>
// expected-error @below {{record 'A' is already defined as}}
!B = !gc.record<A {x: i32}>

// -----

// expected-error @below {{a record cannot contain itself}}
!A = !gc.record<A {x: !gc.array<2 x !gc.record<A>>}>

// -----

// expected-error @below {{record 'A' has no body}}
!A = !gc.record<A {b: !gc.record<B {a: !gc.record<A>}>}>

// -----

// expected-error @below {{field 'x' of 'A': the name is used twice}}
!A = !gc.record<A {x: i64, x: i64}>

// -----

// expected-error @below {{a record needs a name}}
!A = !gc.record<"">

// -----

// expected-error @below {{has a dynamic size}}
!A = !gc.record<A {x: !gc.array<? x i8>, y: i64}>

// -----

!A = !gc.record<A {x: !gc.array<? x i8>}>
// expected-error @below {{has a dynamic size}}
!B = !gc.record<B {a: !A}>

// -----

// expected-error @below {{has a dynamic size}}
!A = !gc.record<A {x: !gc.array<2 x ? x i8>}>

// -----

!Early = !gc.array<2 x !gc.record<A>>
!A = !gc.record<A {x: !gc.array<? x i8>}>
// expected-error @below {{has a dynamic size}}
gc.global @g : !Early

// -----

// expected-error @below {{needs at least one element}}
!A = !gc.array<0 x i8>

// -----

// expected-error @below {{expected a length}}
!A = !gc.array<i8>

// -----

// expected-error @below {{cannot be kept in memory}}
!A = !gc.ref<tensor<2xi8>>

// -----

// expected-error @below {{cannot be kept in memory}}
!A = !gc.ptr<si32>

// -----

// expected-error @below {{cannot be kept in memory}}
!A = !gc.heap<memref<*xi8>>

// -----

// expected-error @below {{an array of unknown rank has no other dimensions}}
!A = !gc.array<* x 2 x i8>

// -----

// expected-error @below {{an array of unknown rank has no other dimensions}}
!A = !gc.array<2 x !gc.array<* x i8>>

// -----

// expected-error @below {{cannot be kept in memory}}
!A = !gc.box<tensor<2xi8>>

// -----

// expected-error @below {{at most 8 dimensions}}
!A = !gc.box<!gc.array<? x ? x ? x ? x ? x ? x ? x ? x ? x i8>>

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
// expected-error @below {{has a dynamic size}}
!B = !gc.box<!A>

// -----

// expected-error @below {{a box of unknown rank or type}}
!A = !gc.record<A {x: !gc.box<none>}>
