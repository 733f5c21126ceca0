; Jumps over managed frames to a setjmp in native code, as an interpreter's protected call does.

declare ptr addrspace(1) @cell(i64)
declare void @safepoint() gc "tenure"
declare void @show(ptr addrspace(1))
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn

@buffer = global [200 x i8] zeroinitializer, align 16

; It calls managed code again after the jump.
define void @protected_call(ptr %callee) noinline {
  %returned = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %returned, 0
  br i1 %first, label %try, label %recover
try:
  call void %callee()
  ret void
recover:
  call void @safepoint()
  ret void
}

define void @jump() noinline {
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
}

define void @jump_directly() gc "tenure" {
  call void @safepoint()
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
}

define void @jump_through_native_code() gc "tenure" {
  call void @safepoint()
  call void @jump()
  unreachable
}

define i32 @main() gc "tenure" {
  %one = call ptr addrspace(1) @cell(i64 1)
  call void @protected_call(ptr @jump_directly)
  call void @show(ptr addrspace(1) %one)
  %two = call ptr addrspace(1) @cell(i64 2)
  call void @protected_call(ptr @jump_through_native_code)
  call void @safepoint()
  call void @show(ptr addrspace(1) %two)
  ret i32 0
}
