// Under --canonicalize, each function just returns its argument.

func.func @length_of_new(%n: i64) -> i64 attributes {garbageCollector = "tenure"} {
  %array = gc.new !gc.array<? x f64>, %n
  %length = gc.length %array : !gc.ref<!gc.array<? x f64>>
  return %length : i64
}

llvm.func @first_field(%pair: !llvm.ptr) -> !llvm.ptr {
  %field = llvm.getelementptr %pair[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i64, i64)>
  llvm.return %field : !llvm.ptr
}
