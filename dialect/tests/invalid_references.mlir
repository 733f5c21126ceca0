// Each way in which an operation on immediates, layouts or pins is refused.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics

func.func @f(%i: i64) {
  // expected-error @below {{must be managed reference}}
  %0 = gc.tag %i : !gc.ptr<none>
  return
}

// -----

func.func @f(%p: !gc.ptr<none>) {
  // expected-error @below {{must be managed reference}}
  %0 = gc.untag %p : !gc.ptr<none>
  return
}

// -----

func.func @f(%p: !gc.heap<none>) {
  // expected-error @below {{must be managed reference}}
  gc.keep_alive %p : !gc.heap<none>
  return
}

// -----

func.func @f(%p: !gc.ref<none>) {
  // expected-error @below {{record 'A' has no body}}
  %0 = gc.is_instance %p of !gc.record<A> : !gc.ref<none>
  return
}

// -----

func.func @f(%p: !gc.ref<none>) {
  // expected-error @below {{a layout's word is an i64}}
  %0 = gc.word %p : !gc.ref<none> -> !gc.ref<none>
  return
}

// -----

func.func @f(%p: !gc.ptr<i8>) {
  // expected-error @below {{expected a !gc.ref}}
  gc.pin %p as %q : !gc.ptr<i8> { gc.yield }
  return
}

// -----

!A = !gc.record<A {x: i64, view: !gc.array<2 x !gc.box<i8>>}>
func.func @f(%p: !gc.ref<!A>) {
  // expected-error @below {{would expose the references}}
  gc.pin %p as %q : !gc.ref<!A> { gc.yield }
  return
}

// -----

func.func @f(%p: !gc.ref<i8>) {
  // expected-error @below {{one argument, of type '!gc.ptr<i8>'}}
  "gc.pin"(%p) ({ ^body(%q: !gc.ref<i8>): gc.yield }) : (!gc.ref<i8>) -> ()
  return
}

// -----

func.func @f(%p: !gc.ref<i8>) {
  // expected-error @below {{cannot leave a gc.pin; use gc.yield}}
  gc.pin %p as %q : !gc.ref<i8> { llvm.return }
  return
}

// -----

func.func @f(%p: !gc.ref<i8>) {
  // expected-error @below {{gives (), but the gc.pin has ('i64')}}
  %0 = gc.pin %p as %q : !gc.ref<i8> -> i64 { gc.yield }
  return
}

// -----

func.func @f(%p: !gc.ref<i8>, %i: i64) {
  // expected-note @below {{the object is pinned here}}
  %0 = gc.pin %p as %q : !gc.ref<i8> -> !llvm.ptr {
    %1 = gc.offset %q[%i] : !gc.ptr<i8>
    %2 = gc.cast %1 : !gc.ptr<i8> to !llvm.ptr
    // expected-error @below {{gives out a pinned address}}
    gc.yield %2 : !llvm.ptr
  }
  return
}

// -----

func.func @f(%p: !gc.ref<i8>, %i: i64) {
  // expected-note @below {{the object is pinned here}}
  %0 = gc.pin %p as %q : !gc.ref<i8> -> !gc.box<raw i8> {
    %1 = scf.for %j = %i to %i step %i iter_args(%r = %q) -> !gc.ptr<i8> : i64 {
      scf.yield %r : !gc.ptr<i8>
    }
    cf.br ^next(%1 : !gc.ptr<i8>)
  ^next(%2: !gc.ptr<i8>):
    %3 = gc.embox %2 : !gc.ptr<i8>
    // expected-error @below {{gives out a pinned address}}
    gc.yield %3 : !gc.box<raw i8>
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects parent op to be one of 'gc.pin, gc.switch, gc.try'}}
  scf.execute_region { gc.yield }
  return
}

// -----

// No error: the pinned address enters the loop, but another one leaves it.
func.func @f(%p: !gc.ref<i8>, %other: !gc.ptr<i8>, %again: i1) {
  %0 = gc.pin %p as %q : !gc.ref<i8> -> !gc.ptr<i8> {
    %1 = scf.while (%r = %q) : (!gc.ptr<i8>) -> !gc.ptr<i8> {
      scf.condition(%again) %other : !gc.ptr<i8>
    } do {
    ^body(%r: !gc.ptr<i8>):
      scf.yield %q : !gc.ptr<i8>
    }
    gc.yield %1 : !gc.ptr<i8>
  }
  gc.pin %p as %q : !gc.ref<i8> {}
  return
}
