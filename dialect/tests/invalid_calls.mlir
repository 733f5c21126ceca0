// Each way in which a tail call is refused.
// RUN: tenure-opt %s --split-input-file --verify-diagnostics

func.func @f(%callee: (i64, i64) -> (), %i: i64) {
  // expected-error @below {{give both one type}}
  gc.tail_call %callee(%i, %i) : (i64, i64) -> ()
}

// -----

func.func @f() {
  %callee = func.constant @f : () -> ()
  scf.execute_region {
    // expected-error @below {{must be in the body of a 'func.func' itself}}
    gc.tail_call %callee() : () -> ()
  }
  return
}

// -----

func.func @f(%i: i64) {
  %callee = func.constant @f : (i64) -> ()
  // expected-error @below {{the arguments have the callee's input types}}
  "gc.tail_call"(%callee) : ((i64) -> ()) -> ()
}
