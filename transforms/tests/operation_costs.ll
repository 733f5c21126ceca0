; The machine code for blocks, polls, tenure.keep_alive, immediates and replaceable layouts.
;
; RUN: tenure build --emit=asm -O2 %s -o - | grep -v '^\s*\.cfi' | FileCheck %s

%Pair = type { ptr addrspace(1), i64 }

@pair = linkonce constant { ptr, [0 x %Pair] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare ptr @tenure.alloc_block(ptr, i64)
declare void @tenure.free_block(ptr)
declare void @tenure.safepoint()
declare void @tenure.keep_alive(ptr addrspace(1))
declare ptr addrspace(1) @tenure.tag(i64)
declare i64 @tenure.untag(ptr addrspace(1))
declare i1 @tenure.is_immediate(ptr addrspace(1))
declare void @safepoint() gc "tenure"

; CHECK-LABEL: {{^}}deletes_a_block:
; CHECK-NOT: _block@
; CHECK: .Lfunc_end
define ptr addrspace(1) @deletes_a_block(ptr addrspace(1) %p) gc "tenure" {
  %block = call ptr @tenure.alloc_block(ptr @pair, i64 0)
  store ptr addrspace(1) %p, ptr %block
  call void @safepoint()
  %back = load ptr addrspace(1), ptr %block
  call void @tenure.free_block(ptr %block)
  ret ptr addrspace(1) %back
}

; The first branch is the test for a native caller.
; CHECK-LABEL: {{^}}polls:
; CHECK: jne
; CHECK: cmpq $0, %fs:tenure_thread@TPOFF+24
; CHECK-NEXT: jne
; CHECK: retq
; CHECK: callq tenure_poll
define void @polls() gc "tenure" {
  call void @tenure.safepoint()
  ret void
}

; The reference goes to its stack slot, and is not read back.
; CHECK-LABEL: {{^}}keeps_alive:
; CHECK: movq %rdi, -{{[0-9]+}}(%rbp)
; CHECK-NEXT: callq safepoint
; CHECK-NOT: (%rbp)
; CHECK-NOT: call
; CHECK: retq
define void @keeps_alive(ptr addrspace(1) %p) gc "tenure" {
  call void @safepoint()
  call void @tenure.keep_alive(ptr addrspace(1) %p)
  ret void
}

; CHECK-LABEL: {{^}}folds_immediates:
; CHECK: movl $42, %eax
define i64 @folds_immediates(i64 %unknown) gc "tenure" {
  %any = call ptr addrspace(1) @tenure.tag(i64 %unknown)
  %is = call i1 @tenure.is_immediate(ptr addrspace(1) %any)
  %value = call ptr addrspace(1) @tenure.tag(i64 42)
  %number = call i64 @tenure.untag(ptr addrspace(1) %value)
  %result = select i1 %is, i64 %number, i64 0
  ret i64 %result
}

; CHECK-LABEL: {{^}}stores_an_immediate:
; CHECK: leaq 1(,%rsi,2), [[TAGGED:%r..]]
; CHECK-NEXT: movq [[TAGGED]], (%rdi)
; CHECK-NOT: tenure_young
; CHECK: .Lfunc_end
define void @stores_an_immediate(ptr addrspace(1) %object, i64 %number) gc "tenure" {
  %value = call ptr addrspace(1) @tenure.tag(i64 %number)
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  ret void
}

; The size is a constant, memory is fetched ahead, and the new object is known to be young.
; CHECK-LABEL: {{^}}allocates_by_a_replaceable_layout:
; CHECK: leaq 24(%r
; CHECK-NOT: tenure_young
; CHECK: prefetcht1 65536(%r
; CHECK-NOT: tenure_young
; CHECK: .Lfunc_end
define ptr addrspace(1) @allocates_by_a_replaceable_layout(ptr addrspace(1) %p) gc "tenure" {
  %pair = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  store ptr addrspace(1) %p, ptr addrspace(1) %pair
  ret ptr addrspace(1) %pair
}

; A barrier's helper saves no register unless it calls the runtime.
; CHECK-LABEL: {{^}}tenure.filter_value.tenure_remember:
; CHECK-NOT: push
; CHECK: .Lfunc_end
define void @stores(ptr addrspace(1) %object, ptr addrspace(1) %value) gc "tenure" {
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  ret void
}
