// What cannot be lowered is an error at its own place.
// RUN: tenure-opt %s --tenure-lower-to-llvm --split-input-file --verify-diagnostics

// expected-error @below {{'garbageCollector' must be a string}}
func.func private @f() attributes {garbageCollector = 1}

// -----

// expected-error @below {{'passthrough' must be a list}}
func.func private @f() attributes {passthrough = "tenure-native"}

// -----

// expected-error @below {{the name 'tenure.alloc' is reserved}}
llvm.func @tenure.alloc()
func.func @f() {
  %0 = gc.new i64
  return
}

// -----

// expected-error @below {{failed to legalize operation 'func.func'}}
func.func private @f(!gc.record<NoBody>)

// -----

llvm.func @use(i64)
func.func @f(%p: !gc.ref<i64>) {
  // expected-error @below {{cannot lower a conversion}}
  %0 = builtin.unrealized_conversion_cast %p : !gc.ref<i64> to i64
  llvm.call @use(%0) : (i64) -> ()
  return
}

// -----

module {
  // expected-error @below {{a nested module cannot be lowered}}
  module {}
}
