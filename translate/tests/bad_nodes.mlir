// A malformed table, or a wrong reference to it, is an error.
// RUN: tenure-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s -o %t

// expected-error @below {{it must be a list of strings}}
module attributes {tenure.nodes = [1]} {}

// -----

// expected-error @below {{entry 1: invalid field 'colour'}}
module attributes {tenure.nodes = ["!{}", "!DIFile(colour: 1)"]} {}

// -----

// expected-error @below {{entry 0: use of undefined metadata '!7'}}
module attributes {tenure.nodes = ["!{!7}"]} {}

// -----

// expected-error @below {{entry 0: this is not one node}}
module attributes {tenure.nodes = ["!{} @g = global i8 0"]} {}

// -----

// expected-error @below {{entry 0: this is not one node}}
module attributes {tenure.nodes = ["!{", "}"]} {}

// -----

// expected-error @below {{entry 0: this is not one node}}
module attributes {tenure.nodes = ["", "!{}"]} {}

// -----

// expected-error @below {{entry 0: its scopes or calls form a cycle}}
module attributes {tenure.nodes = ["distinct !DILexicalBlock(scope: !0)"]} {}

// -----

// expected-error @below {{location requires a valid scope}}
module attributes {tenure.nodes = ["!DILocation(line: 1, scope: !{})"]} {}

// -----

// expected-error @below {{'g' is in another address space}}
module attributes {tenure.nodes = ["!{ptr addrspace(1) @g}"]} {
  llvm.mlir.global external @g() : i8
}

// -----

module attributes {tenure.nodes = ["!{}"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{cannot export "tenure.metadata"}}
    llvm.fence acquire {tenure.metadata = [["own", 1 : index]]}
    llvm.return
  }
}

// -----

module attributes {tenure.nodes = ["!{}"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{cannot export "tenure.metadata"}}
    llvm.fence acquire {tenure.metadata = [["DIAssignID", 0 : index]]}
    llvm.return
  }
}

// -----

module attributes {tenure.nodes = ["!{}"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{cannot export "tenure.fast_math"}}
    llvm.fence acquire {tenure.fast_math = ["nnan"]}
    llvm.return
  }
}

// -----

module attributes {tenure.nodes = ["!{}"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{cannot export the debug record}}
    llvm.fence acquire {tenure.record = {kind = "value"}}
    llvm.return
  }
}

// -----

module attributes {tenure.nodes = ["!{}"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{cannot export the debug record}}
    llvm.call_intrinsic "llvm.fake.use"() {tenure.record = {kind = "late"}} : () -> ()
    llvm.return
  }
}

// -----

module attributes {tenure.nodes = ["!{}"]} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{cannot export the debug record}}
    llvm.intr.dbg.value #llvm.di_local_variable<scope = #llvm.di_file<"0" in "tenure.nodes">> = %p : !llvm.ptr
    llvm.return
  }
}
