!Link = !gc.record<Link {value: i64, next: !gc.ref<!gc.record<Link>>, bytes: !gc.array<? x i8>}>
module {
  gc.static @first : !Link = {bytes = "text", next = @first, value = 40 : i64}
  gc.global @list : !gc.ref<!Link> = @first
  func.func @main() -> i32 attributes {garbageCollector = "tenure"} {
    %c2_i64 = arith.constant 2 : i64
    %0 = gc.new !Link, %c2_i64
    %1 = gc.field %0[value] : !gc.ref<!Link>
    gc.store %c2_i64 to %1 : !gc.ref<i64>
    %2 = gc.field %0[next] : !gc.ref<!Link>
    gc.store %0 to %2 : !gc.ref<!gc.ref<!Link>>
    %3 = gc.load %2 : !gc.ref<!gc.ref<!Link>>
    %4 = gc.length %3 : !gc.ref<!Link>
    %5 = arith.subi %4, %c2_i64 : i64
    %6 = arith.trunci %5 : i64 to i32
    return %6 : i32
  }
}

