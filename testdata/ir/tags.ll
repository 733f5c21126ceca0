; Immediates, tag bits and addresses outside the heap, in registers and in the heap.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @old_array(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))

@outside = global i64 8

define ptr addrspace(1) @tag(i64 %number) gc "tenure" {
  %shifted = shl i64 %number, 1
  %bits = or i64 %shifted, 1
  %immediate = inttoptr i64 %bits to ptr addrspace(1)
  ret ptr addrspace(1) %immediate
}

; Prints an immediate's number; or a reference's low tag, top byte and cell.
define void @describe(ptr addrspace(1) %value) noinline gc "tenure" {
  %bits = ptrtoint ptr addrspace(1) %value to i64
  call void @safepoint()
  %is_immediate = trunc i64 %bits to i1
  br i1 %is_immediate, label %number, label %object
number:
  %untagged = ashr i64 %bits, 1
  call void @print(i64 %untagged)
  ret void
object:
  %low = and i64 %bits, 6
  call void @print(i64 %low)
  %high = lshr i64 %bits, 56
  call void @print(i64 %high)
  %cell = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %value, i64 u0x00fffffffffffff8)
  call void @safepoint()
  call void @show(ptr addrspace(1) %cell)
  ret void
}

define void @through_heap(ptr addrspace(1) %old, ptr addrspace(1) %value) noinline gc "tenure" {
  store ptr addrspace(1) %value, ptr addrspace(1) %old
  call void @minor_collection()
  call void @safepoint()
  %back = load ptr addrspace(1), ptr addrspace(1) %old
  call void @describe(ptr addrspace(1) %back)
  ret void
}

; An immediate with the bits of an object's address must keep them when that object moves.
define void @lookalike(ptr addrspace(1) %old) noinline gc "tenure" {
  %cell = call ptr addrspace(1) @cell(i64 0)
  %address = ptrtoint ptr addrspace(1) %cell to i64
  %bits = or i64 %address, 1
  %immediate = inttoptr i64 %bits to ptr addrspace(1)
  store volatile ptr addrspace(1) %immediate, ptr addrspace(1) %old
  call void @safepoint()
  %back = load volatile ptr addrspace(1), ptr addrspace(1) %old
  %back.bits = ptrtoint ptr addrspace(1) %back to i64
  %change = xor i64 %back.bits, %bits
  call void @print(i64 %change)
  ret void
}

define i32 @main() gc "tenure" {
  %old = call ptr addrspace(1) @old_array(i64 1)
  %number = call ptr addrspace(1) @tag(i64 -21)
  call void @through_heap(ptr addrspace(1) %old, ptr addrspace(1) %number)

  %a = call ptr addrspace(1) @cell(i64 1)
  %by_offset = getelementptr i8, ptr addrspace(1) %a, i64 2
  call void @through_heap(ptr addrspace(1) %old, ptr addrspace(1) %by_offset)

  %b = call ptr addrspace(1) @cell(i64 2)
  %top = getelementptr i8, ptr addrspace(1) %b, i64 u0x9a00000000000004
  call void @through_heap(ptr addrspace(1) %old, ptr addrspace(1) %top)

  %c = call ptr addrspace(1) @cell(i64 3)
  %address = ptrtoint ptr addrspace(1) %c to i64
  %bits = or i64 %address, u0x0700000000000006
  %by_cast = inttoptr i64 %bits to ptr addrspace(1)
  call void @safepoint()
  call void @through_heap(ptr addrspace(1) %old, ptr addrspace(1) %by_cast)

  call void @through_heap(ptr addrspace(1) %old, ptr addrspace(1) addrspacecast (ptr @outside to ptr addrspace(1)))
  call void @lookalike(ptr addrspace(1) %old)
  ret i32 0
}
