// The binary-trees benchmark: builds and counts many short-lived trees while one long-lived tree
// stays reachable. Its argument is the maximum depth, 10 by default.
//
//   tenure run examples/binary_trees.mlir -- 18

!Node = !gc.record<Node {left: !gc.ref<!gc.record<Node>>, right: !gc.ref<!gc.record<Node>>}>
!Tree = !gc.ref<!Node>

llvm.func @atoi(!llvm.ptr) -> i32
llvm.func @printf(!llvm.ptr, ...) -> i32

llvm.mlir.global private constant @stretch_line("stretch tree of depth %d\t check: %ld\n\00")
llvm.mlir.global private constant @trees_line("%ld\t trees of depth %d\t check: %ld\n\00")
llvm.mlir.global private constant @long_lived_line("long lived tree of depth %d\t check: %ld\n\00")

// A full tree. A new object is zeroed, so a leaf's children are null.
func.func private @build(%depth: i32) -> !Tree attributes {garbageCollector = "tenure"} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %is_leaf = arith.cmpi sle, %depth, %zero : i32
  %tree = scf.if %is_leaf -> !Tree {
    %leaf = gc.new !Node
    scf.yield %leaf : !Tree
  } else {
    %below = arith.subi %depth, %one : i32
    %left = func.call @build(%below) : (i32) -> !Tree
    %right = func.call @build(%below) : (i32) -> !Tree
    // The collector may move both children here. %left and %right follow them.
    %node = gc.new !Node
    %left_field = gc.field %node[left] : !Tree
    %right_field = gc.field %node[right] : !Tree
    gc.store %left to %left_field : !gc.ref<!Tree>
    gc.store %right to %right_field : !gc.ref<!Tree>
    scf.yield %node : !Tree
  }
  return %tree : !Tree
}

// The number of nodes in a tree.
func.func private @check(%tree: !Tree) -> i64 attributes {garbageCollector = "tenure"} {
  %one = arith.constant 1 : i64
  %left_field = gc.field %tree[left] : !Tree
  %left = gc.load %left_field : !gc.ref<!Tree>
  %is_leaf = gc.is_null %left : !Tree
  %count = scf.if %is_leaf -> i64 {
    scf.yield %one : i64
  } else {
    %right_field = gc.field %tree[right] : !Tree
    %right = gc.load %right_field : !gc.ref<!Tree>
    %on_left = func.call @check(%left) : (!Tree) -> i64
    %on_right = func.call @check(%right) : (!Tree) -> i64
    %below = arith.addi %on_left, %on_right : i64
    %all = arith.addi %below, %one : i64
    scf.yield %all : i64
  }
  return %count : i64
}

// Builds, counts and drops `%trees` trees, one at a time. Returns the total of their nodes.
func.func private @churn(%trees: i64, %depth: i32) -> i64 attributes {garbageCollector = "tenure"} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = scf.for %i = %zero to %trees step %one iter_args(%sum = %zero) -> i64 : i64 {
    %tree = func.call @build(%depth) : (i32) -> !Tree
    %nodes = func.call @check(%tree) : (!Tree) -> i64
    %next = arith.addi %sum, %nodes : i64
    scf.yield %next : i64
  }
  return %total : i64
}

func.func private @max_depth(%argc: i32, %argv: !llvm.ptr) -> i32 {
  %one = arith.constant 1 : i32
  %has_argument = arith.cmpi sgt, %argc, %one : i32
  %depth = scf.if %has_argument -> i32 {
    %slot = llvm.getelementptr %argv[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
    %text = llvm.load %slot : !llvm.ptr -> !llvm.ptr
    %given = llvm.call @atoi(%text) : (!llvm.ptr) -> i32
    scf.yield %given : i32
  } else {
    %default = arith.constant 10 : i32
    scf.yield %default : i32
  }
  return %depth : i32
}

func.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 attributes {garbageCollector = "tenure"} {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %one_tree = arith.constant 1 : i64
  %min_depth = arith.constant 4 : i32
  %max_depth = func.call @max_depth(%argc, %argv) : (i32, !llvm.ptr) -> i32

  %stretch_depth = arith.addi %max_depth, %one : i32
  %stretch_check = func.call @churn(%one_tree, %stretch_depth) : (i64, i32) -> i64
  %stretch_line = llvm.mlir.addressof @stretch_line : !llvm.ptr
  llvm.call @printf(%stretch_line, %stretch_depth, %stretch_check)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i64) -> i32

  %long_lived = func.call @build(%max_depth) : (i32) -> !Tree

  // At depths 4, 6, ... max_depth, churn through 2^(max_depth - depth + 4) trees.
  scf.for %depth = %min_depth to %stretch_depth step %two : i32 {
    %headroom = arith.subi %max_depth, %depth : i32
    %exponent = arith.addi %headroom, %min_depth : i32
    %shift = arith.extsi %exponent : i32 to i64
    %trees = arith.shli %one_tree, %shift : i64
    %check = func.call @churn(%trees, %depth) : (i64, i32) -> i64
    %trees_line = llvm.mlir.addressof @trees_line : !llvm.ptr
    llvm.call @printf(%trees_line, %trees, %depth, %check)
        vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i32, i64) -> i32
  }

  %long_lived_check = func.call @check(%long_lived) : (!Tree) -> i64
  %long_lived_line = llvm.mlir.addressof @long_lived_line : !llvm.ptr
  llvm.call @printf(%long_lived_line, %max_depth, %long_lived_check)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i64) -> i32

  %success = arith.constant 0 : i32
  return %success : i32
}
