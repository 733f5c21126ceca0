; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-loop-idiom -verify-each -pass-remarks-missed=tenure -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=MISSED --implicit-check-not=remark <%t
; RUN: sed 's/-ni:1"$/"/' %s | opt -load-pass-plugin=%{tenure-passes.so} -passes='loop-mssa(tenure-loop-idiom)' -verify-memoryssa -S | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

declare void @safepoint() memory(none) nounwind willreturn

; CHECK-LABEL: @references(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @references(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @load_barriers_count_too(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @load_barriers_count_too(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure-checked" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @numbers(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(i64) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(i64) align 8
; CHECK-NOT: store
define void @numbers(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds i64, ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds i64, ptr addrspace(1) %d, i64 %i
  %v = load i64, ptr addrspace(1) %from, align 8
  store i64 %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @no_collector(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s
; CHECK-NOT: store
define void @no_collector(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @no_barriers(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s
; CHECK-NOT: store
define void @no_barriers(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure-boehm" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @records(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype({ ptr addrspace(1), i64 }) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype({ ptr addrspace(1), i64 }) align 8
; CHECK-NOT: store
define void @records(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %d, i64 %i
  %v = load { ptr addrspace(1), i64 }, ptr addrspace(1) %from, align 8
  store { ptr addrspace(1), i64 } %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @field_by_field(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype({ ptr addrspace(1), i64 }) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype({ ptr addrspace(1), i64 }) align 8
; CHECK-NOT: store
define void @field_by_field(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds { ptr addrspace(1), i64 }, ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %from.1 = getelementptr inbounds i8, ptr addrspace(1) %from, i64 8
  %to.1 = getelementptr inbounds i8, ptr addrspace(1) %to, i64 8
  %w = load i64, ptr addrspace(1) %from.1
  store i64 %w, ptr addrspace(1) %to.1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @backwards(
; CHECK: call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @backwards(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %j, %loop ]
  %j = add nsw i64 %i, -1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %j
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp sgt i64 %j, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @shift_down(
; CHECK: call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @shift_down(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @shift_up(
; CHECK: call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @shift_up(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %j, %loop ]
  %j = add nsw i64 %i, -1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp sgt i64 %j, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @atomic(
; CHECK: call void @llvm.memcpy.element.unordered.atomic.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @atomic(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load atomic ptr addrspace(1), ptr addrspace(1) %from unordered, align 8
  store atomic ptr addrspace(1) %v, ptr addrspace(1) %to unordered, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @atomic_shift(
; CHECK: call void @llvm.memmove.element.unordered.atomic.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %{{[a-z0-9]+}}, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8
; CHECK-NOT: store
define void @atomic_shift(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load atomic ptr addrspace(1), ptr addrspace(1) %from unordered, align 8
  store atomic ptr addrspace(1) %v, ptr addrspace(1) %to unordered, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @clear(
; CHECK: call void @llvm.memset.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, i8 0
; CHECK-NOT: store
define void @clear(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  store ptr addrspace(1) null, ptr addrspace(1) %to
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @may_collect(
; CHECK-NOT: @llvm.mem
; CHECK: store
; MISSED: remark: {{.*}} this loop stays a loop: it may collect
define void @may_collect(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  call void @safepoint()
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK-NOT: @llvm.mem
; CHECK: store
; MISSED: remark: {{.*}} this loop stays a loop: it is volatile
define void @volatile(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load volatile ptr addrspace(1), ptr addrspace(1) %from, align 8
  store volatile ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @may_alias(
; CHECK-NOT: @llvm.mem
; CHECK: store
; MISSED: remark: {{.*}} this loop stays a loop: its accesses may alias
define void @may_alias(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %s, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @smear(
; CHECK-NOT: @llvm.mem
; CHECK: store
; MISSED: remark: {{.*}} this loop stays a loop: its accesses may alias
define void @smear(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %i
  %to = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %d, i64 %j
  %v = load ptr addrspace(1), ptr addrspace(1) %from, align 8
  store ptr addrspace(1) %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @value_still_needed(
; CHECK-NOT: @llvm.mem
; CHECK: store
; MISSED: remark: {{.*}} this loop stays a loop: its accesses may alias
define void @value_still_needed(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %from = getelementptr inbounds i64, ptr addrspace(1) %d, i64 %j
  %to = getelementptr inbounds i64, ptr addrspace(1) %d, i64 %i
  %v = load i64, ptr addrspace(1) %from, align 8
  store i64 %v, ptr addrspace(1) %s
  store i64 %v, ptr addrspace(1) %to, align 8
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
