; A loop that copies references, for tenure-loop-idiom.

define void @copy(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %from, i64 %i
  %target = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %to, i64 %i
  %element = load ptr addrspace(1), ptr addrspace(1) %source
  store ptr addrspace(1) %element, ptr addrspace(1) %target
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
