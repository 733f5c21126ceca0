define i64 @sum(ptr addrspace(1) %list) gc "tenure" {
  %is_empty = icmp eq ptr addrspace(1) %list, null
  br i1 %is_empty, label %empty, label %link
empty:
  ret i64 0
link:
  %next = load ptr addrspace(1), ptr addrspace(1) %list
  %field = getelementptr i8, ptr addrspace(1) %list, i64 8
  %value = load i64, ptr addrspace(1) %field
  %rest = call i64 @sum(ptr addrspace(1) %next)
  %total = add i64 %value, %rest
  ret i64 %total
}
