; RUN: not tenure check %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @safepoint()
declare void @use(ptr)
declare void @variadic(i32, ...) gc "tenure"
declare i32 @personality(...)
declare i32 @setjmp(ptr addrspace(1))

; CHECK: error: 'no_collector' handles references and names no collector; give it gc "tenure"
; CHECK-NEXT: in function 'no_collector': note: it uses one here
define void @no_collector(ptr %root) {
  store ptr addrspace(1) null, ptr %root
  ret void
}

; CHECK: error: 'owns_a_slot' handles references and names no collector
define void @owns_a_slot() {
  %slot = alloca { i64, ptr addrspace(1) }
  call void @use(ptr %slot)
  ret void
}

@root = global ptr addrspace(1) null

; CHECK: error: 'copies_a_root' handles references and names no collector
define void @copies_a_root(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr @root, i64 8, i1 false)
  ret void
}

; CHECK: in function 'deopt': error: the operand bundle 'deopt' is not supported
define void @deopt() gc "tenure" {
  %a = alloca ptr addrspace(1)
  call void @use(ptr %a) ["deopt"(ptr %a)]
  ret void
}

; CHECK: in function 'deopt_on_invoke': error: the operand bundle 'deopt' is not supported
define void @deopt_on_invoke() gc "tenure" personality ptr @personality {
  %slot = alloca ptr addrspace(1)
  invoke void @safepoint() ["deopt"(ptr %slot)] to label %ok unwind label %bad
ok:
  ret void
bad:
  %l = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %l
}

; CHECK: in function 'gc_live': error: the operand bundle 'gc-live' is not supported
define void @gc_live() gc "tenure" {
  %a = alloca ptr addrspace(1)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) @use, i32 1, i32 0, ptr %a, i32 0, i32 0) ["gc-live"(ptr %a)]
  ret void
}

; CHECK: in function 'stack_map': error: managed code cannot have statepoints or stack maps of its own
define void @stack_map() gc "tenure" {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0)
  ret void
}

; CHECK: in function 'tail_to_native': error: a musttail call cannot go to native code
define void @tail_to_native() gc "tenure" {
  musttail call void @safepoint()
  ret void
}

; CHECK: in function 'tail_with_four': error: a tail call can return at most three words
define { i64, [3 x i64] } @tail_with_four() gc "tenure" {
  %result = musttail call { i64, [3 x i64] } @tail_with_four()
  ret { i64, [3 x i64] } %result
}

; CHECK: in function 'through_dots': error: a reference cannot be passed through '...'
define void @through_dots(ptr addrspace(1) %p) gc "tenure" {
  call void (i32, ...) @variadic(i32 0, ptr addrspace(1) %p)
  ret void
}

; CHECK: in function 'buffer_in_heap': error: a function that returns twice cannot take a reference
define void @buffer_in_heap(ptr addrspace(1) %p) gc "tenure" {
  call i32 @setjmp(ptr addrspace(1) %p)
  ret void
}

; CHECK: error: in 'no_frame_pointer': the calling convention cc 10 is not supported
define ghccc void @no_frame_pointer() gc "tenure" {
  ret void
}

; CHECK: in function 'packed': error: this stack slot has a reference that is not aligned to 8 bytes
define void @packed() gc "tenure" {
  %a = alloca <{ i8, ptr addrspace(1) }>
  ret void
}

; CHECK: in function 'huge_value': error: a value may hold at most 256 references
define void @huge_value(ptr %p) gc "tenure" {
  %a = load [1000000000 x ptr addrspace(1)], ptr %p
  ret void
}

; CHECK: in function 'false_leaf': error: this call may collect, and 'false_leaf' is marked "gc-leaf-function"
define void @false_leaf() "gc-leaf-function" gc "tenure" {
  call void @safepoint()
  ret void
}
