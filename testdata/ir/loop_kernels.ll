; Loops that LLVM turns into untagged copies, or vectorizes. loops.ll runs them.

define void @copy(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %sp, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_mayalias(ptr addrspace(1) %d, ptr addrspace(1) %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %sp, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_atomic(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load atomic ptr addrspace(1), ptr addrspace(1) %sp unordered, align 8
  store atomic ptr addrspace(1) %v, ptr addrspace(1) %dp unordered, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @shift(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %q = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %dp, i64 1
  %v = load ptr addrspace(1), ptr addrspace(1) %q, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @fill_null(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  store ptr addrspace(1) null, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @fill_null_atomic(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  store atomic ptr addrspace(1) null, ptr addrspace(1) %dp unordered, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @fill_ref(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  store ptr addrspace(1) %x, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_struct(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %d, i64 %i
  %v = load { ptr addrspace(1), i64 }, ptr addrspace(1) %sp, align 8
  store { ptr addrspace(1), i64 } %v, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_array1(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds [1 x ptr addrspace(1)], ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds [1 x ptr addrspace(1)], ptr addrspace(1) %d, i64 %i
  %v = load [1 x ptr addrspace(1)], ptr addrspace(1) %sp, align 8
  store [1 x ptr addrspace(1)] %v, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @fill_struct(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %d, i64 %i
  store { ptr addrspace(1), i64 } zeroinitializer, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_struct_memcpy(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %d, i64 %i
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %dp, ptr addrspace(1) align 8 %sp, i64 16, i1 false)
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_vector(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds <2 x ptr addrspace(1)>, ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds <2 x ptr addrspace(1)>, ptr addrspace(1) %d, i64 %i
  %v = load <2 x ptr addrspace(1)>, ptr addrspace(1) %sp, align 8
  store <2 x ptr addrspace(1)> %v, ptr addrspace(1) %dp, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @copy_i64_atomic(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %sp = getelementptr inbounds i64, ptr addrspace(1) %s, i64 %i
  %dp = getelementptr inbounds i64, ptr addrspace(1) %d, i64 %i
  %v = load atomic i64, ptr addrspace(1) %sp unordered, align 8
  store atomic i64 %v, ptr addrspace(1) %dp unordered, align 8
  %j = add nuw nsw i64 %i, 1
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @shift_up(ptr addrspace(1) %d, ptr addrspace(1) %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %j, %loop ]
  %j = add nsw i64 %i, -1
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load atomic ptr addrspace(1), ptr addrspace(1) %sp unordered, align 8
  store atomic ptr addrspace(1) %v, ptr addrspace(1) %dp unordered, align 8
  %c = icmp sgt i64 %j, 0
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Each element is a copy of the first: no memmove does that.
define void @smear(ptr addrspace(1) %d, ptr addrspace(1) %s, ptr addrspace(1) %x, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %sp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %dp = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %v = load ptr addrspace(1), ptr addrspace(1) %sp, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %dp, align 8
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
