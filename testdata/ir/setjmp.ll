; References that are used only after setjmp returns for the second time.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare void @safepoint() gc "tenure"
declare void @show(ptr addrspace(1))
declare void @fill_root(ptr, i64) gc "tenure"
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare void @__real_longjmp(ptr, i32) noreturn
declare void @qsort(ptr, i64, i64, ptr)

@buffer = global [200 x i8] zeroinitializer, align 16
@numbers = global [2 x i64] [i64 2, i64 1]

; It jumps as a shared library does, past the linker's wrapper.
define void @escape() noinline {
  call void @__real_longjmp(ptr @buffer, i32 1)
  unreachable
}

define internal i32 @escaping_comparison(ptr %left, ptr %right) gc "tenure" {
  call void @safepoint()
  call void @escape()
  unreachable
}

; Jumps from managed code, or from native code under a callback.
define void @work(i1 %through_native) noinline gc "tenure" {
  call void @safepoint()
  br i1 %through_native, label %sort, label %jump
sort:
  call void @qsort(ptr @numbers, i64 2, i64 8, ptr @escaping_comparison)
  ret void
jump:
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
}

define void @guarded(ptr addrspace(1) %fallback, i64 %distance, i1 %through_native) noinline gc "tenure" {
  %far = getelementptr i8, ptr addrspace(1) %fallback, i64 %distance
  %returned = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %returned, 0
  br i1 %first, label %try, label %recover
try:
  ; longjmp frees this.
  %scratch = alloca ptr addrspace(1), i64 %distance
  call void @fill_root(ptr %scratch, i64 0)
  call void @work(i1 %through_native)
  ret void
recover:
  call void @safepoint()
  call void @show(ptr addrspace(1) %fallback)
  %near = getelementptr i8, ptr addrspace(1) %far, i64 -1000
  call void @show(ptr addrspace(1) %near)
  ret void
}

define i32 @main() gc "tenure" {
  %kept = call ptr addrspace(1) @cell(i64 5)
  %a = call ptr addrspace(1) @count_from(i64 1, i64 2)
  call void @guarded(ptr addrspace(1) %a, i64 1008, i1 false)
  %b = call ptr addrspace(1) @count_from(i64 3, i64 2)
  call void @guarded(ptr addrspace(1) %b, i64 1008, i1 true)
  call void @safepoint()
  call void @show(ptr addrspace(1) %kept)
  ret i32 0
}
