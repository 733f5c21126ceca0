// Each way in which an operation in a function is refused.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{record 'A' has no body}}
  %0 = gc.new !gc.record<A>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a count}}
  %0 = gc.new !gc.array<? x i8>
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error @below {{takes no count}}
  %0 = gc.new i64, %n
  return
}

// -----

func.func @f(%n: f32) {
  // expected-error @below {{operand #0 must be}}
  %0 = gc.new !gc.array<? x i8>, %n : f32
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected a !gc.ref or !gc.ptr}}
  %0 = gc.load %p : !llvm.ptr
  return
}

// -----

func.func @f(%p: !gc.ref<none>) {
  // expected-error @below {{is unknown; use gc.cast first}}
  %0 = gc.load %p : !gc.ref<none>
  return
}

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
func.func @f(%p: !gc.ref<!A>) {
  // expected-error @below {{since it has a dynamic size}}
  %0 = gc.load %p : !gc.ref<!A>
  return
}

// -----

func.func @f(%p: !gc.ref<i64>) {
  // expected-error @below {{has a result of type 'i32', but needs 'i64'}}
  %0 = "gc.load"(%p) : (!gc.ref<i64>) -> i32
  return
}

// -----

func.func @f(%p: !gc.ptr<i64>, %v: i32) {
  // expected-error @below {{has a value of type 'i32', but needs 'i64'}}
  "gc.store"(%v, %p) : (i32, !gc.ptr<i64>) -> ()
  return
}

// -----

func.func @f(%p: !gc.ref<i64>) {
  // expected-error @below {{expected the address of a record}}
  %0 = gc.field %p[x] : !gc.ref<i64>
  return
}

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
func.func @f(%p: !gc.ref<!A>) {
  // expected-error @below {{record 'A' has no field 'y'}}
  %0 = gc.field %p[y] : !gc.ref<!A>
  return
}

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
func.func @f(%p: !gc.ref<!A>) {
  // expected-error @below {{apply gc.element or gc.length to the record itself}}
  %0 = gc.field %p[tail] : !gc.ref<!A>
  return
}

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
func.func @f(%p: !gc.ref<!A>) {
  // expected-error @below {{but needs '!gc.ref<i64>'}}
  %0 = "gc.field"(%p) {field = "x"} : (!gc.ref<!A>) -> !gc.ptr<i64>
  return
}

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
func.func @f(%p: !gc.ref<!A>, %i: i64) {
  // expected-error @below {{but needs '!gc.ref<i8>'}}
  %0 = "gc.element"(%p, %i) : (!gc.ref<!A>, i64) -> !gc.ptr<i8>
  return
}

// -----

func.func @f(%p: !gc.ref<i64>, %i: i64) {
  // expected-error @below {{expected the address of an array}}
  %0 = gc.element %p[%i] : !gc.ref<i64>
  return
}

// -----

func.func @f(%p: !gc.ref<i64>) {
  // expected-error @below {{expected the address of an array}}
  %0 = gc.length %p : !gc.ref<i64>
  return
}

// -----

!A = !gc.record<A {x: i64, tail: !gc.array<? x i8>}>
func.func @f(%p: !gc.ptr<!A>) {
  // expected-error @below {{only managed objects record their length}}
  %0 = gc.length %p : !gc.ptr<!A>
  return
}

// -----

func.func @f(%p: !gc.ref<i64>) {
  // expected-error @below {{different address spaces}}
  %0 = gc.cast %p : !gc.ref<i64> to !gc.ptr<i64>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{different address spaces}}
  %0 = gc.cast %p : !llvm.ptr to !gc.ref<i64>
  return
}

// -----

func.func @f(%p: !gc.ref<i64>) {
  // expected-error @below {{each must be a !gc.ref}}
  %0 = gc.cast %p : !gc.ref<i64> to i64
  return
}

// -----

func.func @f(%p: !gc.ref<!gc.array<2 x i8>>) {
  // expected-error @below {{a fixed array does not record its length}}
  %0 = gc.cast %p : !gc.ref<!gc.array<2 x i8>> to !gc.ref<!gc.array<? x i8>>
  return
}
