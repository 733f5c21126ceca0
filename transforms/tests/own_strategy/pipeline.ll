; The short pipeline gives the same barriers however it is run.

; DEFINE: %{passes} = opt -load=%{other_strategies.so} -load-pass-plugin=%{tenure-passes.so} -verify-each -S
; DEFINE: %{check} = FileCheck %s --implicit-check-not='call void @tenure' --implicit-check-not='call void @"tenure'
; RUN: %{passes} -O2 %s | %{check}
; RUN: %{passes} -O2 %s | %{passes} -passes=tenure-lower-barriers | %{check}
; RUN: %{passes} -passes='lto<O2>' %s | grep 'call preserve_mostcc void @after('
; RUN: %{passes} -passes='tenure-protect-barriers,default<O2>' %s | %{check}
; RUN: %{passes} -passes='tenure-loop-idiom,tenure-protect-barriers' %s | opt -load=%{other_strategies.so} -O2 | %{passes} -passes=tenure-lower-barriers | %{check}
; RUN: %{passes} -passes='tenure-protect-barriers,tenure-loop-idiom,default<O2>' %s | %{check}

; CHECK: target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Pair = type { ptr addrspace(1), i64 }

@text = private constant [20 x i8] c"twenty plain bytes.."
@arena = global [64 x i8] zeroinitializer

; Nothing calls it until the optimizer has run.
declare preserve_mostcc void @after(ptr addrspace(1), ptr addrspace(1))

; A barrier that the module defines gets none itself.
; CHECK-LABEL: define internal ptr addrspace(1) @on_load(
; CHECK-NOT: call
; CHECK: ret
define internal ptr addrspace(1) @on_load(ptr addrspace(1) %slot, ptr addrspace(1) %stored) alwaysinline gc "every" {
  %forwarded = load ptr addrspace(1), ptr addrspace(1) %stored
  store ptr addrspace(1) %forwarded, ptr addrspace(1) %slot
  ret ptr addrspace(1) %forwarded
}

; The optimizer takes this to touch only its arguments, which is no longer so.
; CHECK: ; Function Attrs:
; CHECK-NOT: memory(
; CHECK-NEXT: define void @move(ptr addrspace(1) {{(initializes\(\(0, 8\)\) )?}}%to, ptr addrspace(1) %from)
; CHECK-NEXT: %[[STORED:.*]] = load ptr addrspace(1), ptr addrspace(1) %from
; CHECK-NEXT: %[[SEEN:.*]] = call ptr addrspace(1) @on_load(ptr addrspace(1) %from, ptr addrspace(1) %[[STORED]])
; CHECK-NEXT: call void @before(ptr addrspace(1) %to, ptr addrspace(1) %[[SEEN]])
; CHECK-NEXT: store ptr addrspace(1) %[[SEEN]], ptr addrspace(1) %to
; CHECK-NEXT: call preserve_mostcc void @after(ptr addrspace(1) %to, ptr addrspace(1) %[[SEEN]])
; CHECK-NEXT: ret void
define void @move(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "every" {
  %value = load ptr addrspace(1), ptr addrspace(1) %from
  store ptr addrspace(1) %value, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: @copy_loop(
; CHECK: call void @on_copy(ptr addrspace(1) {{.*}}%to, ptr addrspace(1) {{.*}}%from, i64
; CHECK-NOT: store
define void @copy_loop(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i64 %n) gc "every" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw nsw i64 %i, 1
  %source = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %from, i64 %i
  %target = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %to, i64 %i
  %value = load ptr addrspace(1), ptr addrspace(1) %source
  store ptr addrspace(1) %value, ptr addrspace(1) %target
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @one_element(
; CHECK-NOT: load i64
; CHECK: call {{.*}}void @{{on_copy|after}}(
define void @one_element(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "every" {
  call void @copy_loop(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 1)
  ret void
}

; A tag on either side counts.
; CHECK-LABEL: @tagged(
; CHECK: @on_load(
; CHECK: @after(
define void @tagged(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "every" {
  call void @llvm.memcpy(ptr addrspace(1) elementtype(i64) %to, ptr addrspace(1) elementtype(ptr addrspace(1)) %from, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @unknown(
; CHECK-NEXT: call void @on_copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 8)
; CHECK-NEXT: call void @on_copy(ptr addrspace(1) %to, ptr {{.*}}@arena, i64 16)
; CHECK-NEXT: call void @on_clear(ptr addrspace(1) %from, i64 8)
define void @unknown(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "every" {
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 8, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr @arena, i64 16, i1 false)
  call void @llvm.memset(ptr addrspace(1) %from, i8 0, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @plain(
; CHECK-COUNT-2: call void @llvm.memcpy
; CHECK-NEXT: call void @llvm.memmove.p0.p0
; CHECK-NEXT: ret void
define void @plain(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr %d, ptr %e, i64 %n) gc "every" {
  call void @llvm.memcpy(ptr addrspace(1) %a, ptr @text, i64 20, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) elementtype(i8) %b, ptr addrspace(1) elementtype(i8) %c, i64 %n, i1 false)
  call void @llvm.memcpy(ptr %d, ptr %e, i64 %n, i1 false)
  ret void
}

; A fill with immediates overwrites references too.
; CHECK-LABEL: @fill(
; CHECK: call void @before(
define void @fill(ptr addrspace(1) %to, i64 %n) gc "every" {
  call void @llvm.memset(ptr addrspace(1) elementtype(ptr addrspace(1)) %to, i8 -1, i64 %n, i1 false)
  ret void
}

; LLVM would make a memcpy of this.
; CHECK-LABEL: @record(
; CHECK-NOT: llvm.mem
; CHECK-COUNT-4: @after(
define void @record(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from) gc "every" {
  %value = load [4 x %Pair], ptr addrspace(1) %from
  store [4 x %Pair] %value, ptr addrspace(1) %to
  ret void
}

; Statepoints find a local's references only if the local is taken apart, however large it is.
; CHECK-LABEL: @local(
; CHECK-NOT: alloca
; CHECK: ret ptr addrspace(1)
declare void @collect()
define ptr addrspace(1) @local(ptr addrspace(1) %from) gc "every" {
  %copy = alloca [20 x %Pair]
  call void @llvm.memcpy(ptr %copy, ptr addrspace(1) %from, i64 320, i1 false)
  call void @collect()
  %first = load ptr addrspace(1), ptr %copy
  ret ptr addrspace(1) %first
}

; CHECK-LABEL: @native(
; CHECK-NEXT: call void @move(
define void @native(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @move(ptr addrspace(1) %to, ptr addrspace(1) %from) alwaysinline
  ret void
}
