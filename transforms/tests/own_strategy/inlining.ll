; What the optimizer learns across functions costs no barrier and hides no root.

; DEFINE: %{passes} = opt -load=%{other_strategies.so} -load-pass-plugin=%{tenure-passes.so} -verify-each -S
; DEFINE: %{check} = FileCheck %s --implicit-check-not=alloca --implicit-check-not=inttoptr
; RUN: %{passes} -O3 %s | %{check}
; RUN: %{passes} -passes='tenure-protect-barriers,tenure-loop-idiom' %s | opt -load=%{other_strategies.so} -O3 | %{passes} -passes=tenure-lower-barriers | %{check}

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@root = global { ptr addrspace(1) } zeroinitializer

declare void @collect()
declare void @use(ptr addrspace(1))

define internal void @copy_references(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i64 %count) gc "every" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %from, i64 %i
  %target = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %to, i64 %i
  %value = load ptr addrspace(1), ptr addrspace(1) %source
  store ptr addrspace(1) %value, ptr addrspace(1) %target
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @loop_of_one(
; CHECK: call void @{{after|on_copy}}(
define void @loop_of_one(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "every" {
  call void @copy_references(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 1)
  ret void
}

define internal void @assign(ptr %to, ptr %from) gc "every" {
  call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: define void @root_to_slot(
; CHECK: load ptr addrspace(1), ptr @root
; CHECK: call void @collect()
define void @root_to_slot() gc "every" {
  %slot = alloca { ptr addrspace(1) }
  call void @assign(ptr %slot, ptr @root)
  call void @collect()
  %value = load ptr addrspace(1), ptr %slot
  call void @use(ptr addrspace(1) %value)
  ret void
}

define internal void @publish(ptr addrspace(1) %to, ptr %from) gc "every" {
  call void @llvm.memcpy(ptr addrspace(1) align 8 %to, ptr align 8 %from, i64 160, i1 false)
  ret void
}

; CHECK-LABEL: define void @large_slot_to_heap(
; CHECK: call void @collect()
; CHECK-COUNT-20: call void @after(
define void @large_slot_to_heap(ptr addrspace(1) %to, ptr addrspace(1) %value) gc "every" {
  %slot = alloca [20 x ptr addrspace(1)]
  store [20 x ptr addrspace(1)] zeroinitializer, ptr %slot
  store ptr addrspace(1) %value, ptr %slot
  call void @collect()
  call void @publish(ptr addrspace(1) %to, ptr %slot)
  ret void
}

; CHECK-LABEL: define void @zeros_beside_a_fill(
; CHECK: call void @before(
define void @zeros_beside_a_fill(ptr addrspace(1) %object) gc "every" {
  call void @llvm.memset(ptr addrspace(1) align 8 elementtype(i8) %object, i8 0, i64 32, i1 false)
  %rest = getelementptr inbounds i8, ptr addrspace(1) %object, i64 32
  store { i32, ptr addrspace(1) } zeroinitializer, ptr addrspace(1) %rest
  ret void
}

; clang carries an atomic's operand as an integer.
; CHECK-LABEL: define void @atomic_from_c(
; CHECK: store atomic ptr addrspace(1) %value
; CHECK: call void @after(
define void @atomic_from_c(ptr addrspace(1) %object, ptr addrspace(1) %value) gc "every" {
  %temporary = alloca ptr addrspace(1)
  store ptr addrspace(1) %value, ptr %temporary
  %bits = load i64, ptr %temporary
  store atomic i64 %bits, ptr addrspace(1) %object release, align 8
  ret void
}

; CHECK-LABEL: define internal {{.*}}void @first_field(
; CHECK: call ptr addrspace(1) @on_load(
define internal void @first_field(ptr addrspace(1) %object) gc "every" {
  %field = load ptr addrspace(1), ptr addrspace(1) %object
  call void @use(ptr addrspace(1) %field)
  ret void
}

define void @native_caller(ptr addrspace(1) %object) {
  call void @first_field(ptr addrspace(1) %object)
  ret void
}
