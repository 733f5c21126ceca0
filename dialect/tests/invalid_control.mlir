// Each way in which an operation on generators or exceptions is refused.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics --tenure-lower-to-llvm

func.func @no_generator(%number: i64) {
  // expected-error @below {{must be in a 'func.func' whose one result is a !gc.ref<() -> T>}}
  gc.produce %number : i64
  return
}

// -----

func.func @other_type(%number: i32) -> !gc.ref<() -> i64> {
  // expected-error @below {{gives a 'i32', but its function produces 'i64'}}
  gc.produce %number : i32
  gc.finish
}

// -----

func.func @nested() -> !gc.ref<() -> i64> {
  scf.execute_region {
    // expected-error @below {{must be in the body of a 'func.func' itself}}
    gc.finish
  }
  gc.finish
}

// -----

func.func @returns(%other: !gc.ref<() -> i64>, %number: i64) -> !gc.ref<() -> i64> attributes {garbageCollector = "tenure"} {
  gc.produce %number : i64
  // expected-error @below {{gc.finish}}
  return %other : !gc.ref<() -> i64>
}

// -----

func.func @resumes_a_cell(%cell: !gc.ref<i64>) {
  // expected-error @below {{needs a !gc.ref<() -> T> whose T is 'i64'}}
  %has_value, %number = gc.resume %cell : !gc.ref<i64> -> i64
  return
}

// -----

func.func @typed_handler() {
  // expected-error @below {{a handler with one !gc.ref<none>}}
  gc.try {
    gc.yield
  } catch {
  ^caught(%error: !gc.ref<i64>):
    gc.yield
  }
  return
}

// -----

// expected-error @below {{a payload has no memref; use a !gc.ref to it}}
!V = !gc.variant<V {A, B(memref<2xi8, 1>)}>
