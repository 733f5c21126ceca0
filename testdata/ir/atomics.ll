; Atomic operations that put young references into an old object.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @old_array(i64)
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare void @show_at(ptr addrspace(1), i64)

define void @store(ptr addrspace(1) %old) noinline gc "tenure" {
  %young = call ptr addrspace(1) @cell(i64 1)
  store atomic ptr addrspace(1) %young, ptr addrspace(1) %old release, align 8
  call void @minor_collection()
  %back = load atomic ptr addrspace(1), ptr addrspace(1) %old acquire, align 8
  call void @show(ptr addrspace(1) %back)
  ret void
}

define void @exchange(ptr addrspace(1) %old) noinline gc "tenure" {
  %young = call ptr addrspace(1) @cell(i64 2)
  %before = atomicrmw xchg ptr addrspace(1) %old, ptr addrspace(1) %young seq_cst
  call void @minor_collection()
  call void @show(ptr addrspace(1) %before)
  call void @show_at(ptr addrspace(1) %old, i64 0)
  ret void
}

; Prints whether it succeeded, what it found, and what the slot then holds.
define void @compare_exchange(ptr addrspace(1) %old, ptr addrspace(1) %expected) noinline gc "tenure" {
  %young = call ptr addrspace(1) @cell(i64 3)
  %outcome = cmpxchg ptr addrspace(1) %old, ptr addrspace(1) %expected, ptr addrspace(1) %young seq_cst seq_cst
  call void @minor_collection()
  %succeeded = extractvalue { ptr addrspace(1), i1 } %outcome, 1
  %flag = zext i1 %succeeded to i64
  call void @print(i64 %flag)
  %found = extractvalue { ptr addrspace(1), i1 } %outcome, 0
  call void @show(ptr addrspace(1) %found)
  call void @show_at(ptr addrspace(1) %old, i64 0)
  ret void
}

define i32 @main() gc "tenure" {
  %old = call ptr addrspace(1) @old_array(i64 1)
  call void @store(ptr addrspace(1) %old)
  call void @exchange(ptr addrspace(1) %old)
  call void @compare_exchange(ptr addrspace(1) %old, ptr addrspace(1) null)
  %current = load ptr addrspace(1), ptr addrspace(1) %old
  call void @compare_exchange(ptr addrspace(1) %old, ptr addrspace(1) %current)
  ret i32 0
}
