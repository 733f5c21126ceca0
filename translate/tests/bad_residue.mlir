// Residue that is malformed, misplaced or from a later Tenure is an error.
// RUN: tenure-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s -o %t

// expected-error @below {{but this Tenure reads up to 2; upgrade Tenure}}
module attributes {tenure.version = 3 : i32} {}

// -----

// expected-error @below {{cannot export "tenure.attributes" = ["cold\0Adeclare void @g()"] on 'llvm.func'}}
llvm.func @f() attributes {tenure.attributes = ["cold\0Adeclare void @g()"]}

// -----

// expected-error @below {{cannot export "tenure.unheard_of"}}
llvm.func @f() attributes {tenure.unheard_of}

// -----

// expected-error @below {{cannot export "tenure.tls_model" = "initialexec"}}
llvm.mlir.global external @not_thread_local() {tenure.tls_model = "initialexec"} : i32

// -----

// expected-error @below {{cannot export "tenure.stands_for" = "ptrtoint"}}
llvm.func @f(i32) -> i64 attributes {tenure.stands_for = "ptrtoint"}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{cannot export "passthrough" = ["cold"] on 'llvm.load'}}
  %0 = llvm.load %p {passthrough = ["cold"]} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{cannot export "passthrough" = "gc-leaf-function" on 'llvm.call'}}
  llvm.call @f() {passthrough = "gc-leaf-function"} : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{cannot export "tenure.metadata"}}
  llvm.return {tenure.metadata = [["kind", "not a tuple"]]}
}
