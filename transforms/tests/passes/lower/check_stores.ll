; A store of a reference gets a check only where the module does not show that it is right.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-check-stores \
; RUN:   -verify-each -S %s | FileCheck %s
; RUN: sed 's/gc "tenure"/gc "tenure-boehm"/' %s | opt -load-pass-plugin=%{tenure-passes.so} \
; RUN:   -passes=tenure-check-stores -S | not grep check_s

%Pair = type { ptr addrspace(1), ptr addrspace(1) }
@stack = global [8 x ptr addrspace(1)] zeroinitializer
@top = internal global ptr @stack

declare ptr addrspace(1) @allocate(i64)
declare void @make(ptr sret(%Pair))

; Two stores through one pointer share a test.
; CHECK-LABEL: @unknown(
; CHECK:         @tenure_known_roots
; CHECK:         br i1
; CHECK:         call preserve_mostcc void @tenure.check_store(
; CHECK:         call preserve_mostcc void @tenure.check_store(
; CHECK-NOT:     br i1
; CHECK:         ret void
define void @unknown(ptr %pair, ptr addrspace(1) %value) gc "tenure" {
  store ptr addrspace(1) %value, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 8
  store ptr addrspace(1) %value, ptr %second
  ret void
}

; CHECK-LABEL: @scatter(
; CHECK-COUNT-2: call preserve_mostcc void @tenure.check_store(
define void @scatter(<2 x ptr> %slots, <2 x ptr addrspace(1)> %values, <2 x i1> %mask) gc "tenure" {
  call void @llvm.masked.scatter.v2p1.v2p0(<2 x ptr addrspace(1)> %values, <2 x ptr> %slots, i32 8, <2 x i1> %mask)
  ret void
}

; The callee trusts its result's address, so the caller checks it.
; CHECK-LABEL: @result(
; CHECK:         call void @make(
; CHECK:         call preserve_mostcc void @tenure.check_copy(
define void @result(ptr %pair) gc "tenure" {
  call void @make(ptr sret(%Pair) %pair)
  ret void
}

; CHECK-LABEL: @sized(
; CHECK:         call preserve_mostcc void @tenure.check_slot(
define void @sized(ptr addrspace(1) %value) gc "tenure" {
  %object = call ptr addrspace(1) @allocate(i64 8)
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  ret void
}

; CHECK-LABEL: @known(
; CHECK-NOT:     br
; CHECK-LABEL: define internal void @out_parameter(
; CHECK-NEXT:    store
; CHECK-NEXT:    ret void
define void @known(ptr sret(%Pair) %result, ptr %unknown, ptr addrspace(1) %value) gc "tenure" {
  %local = alloca ptr addrspace(1)
  store ptr addrspace(1) %value, ptr %result
  store ptr addrspace(1) null, ptr %unknown
  store ptr addrspace(1) %value, ptr addrspace(1) %value
  %slot = load ptr, ptr @top
  store ptr addrspace(1) %value, ptr %slot
  %next = getelementptr i8, ptr %slot, i64 8
  store ptr %next, ptr @top
  call void @out_parameter(ptr %local, ptr addrspace(1) %value)
  ret void
}

define internal void @out_parameter(ptr %slot, ptr addrspace(1) %value) gc "tenure" {
  store ptr addrspace(1) %value, ptr %slot
  ret void
}
