; Calls out to libc and back: variadic, indirect, pinning, leaf and inline assembly.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i32 @printf(ptr, ...)
declare i32 @vprintf(ptr, ptr)
declare void @qsort(ptr, i64, i64, ptr)
declare i32 @snprintf(ptr addrspace(1), i64, ptr, ...) "tenure-native"
declare ptr @bsearch(ptr, ptr addrspace(1), i64, i64, ptr) "tenure-native"
declare i64 @strlen(ptr)
declare ptr @__errno_location()
declare ptr @tenure_pin(ptr addrspace(1))
declare void @tenure_unpin(ptr)

@real = private constant [9 x i8] c"%d %.1f\0A\00"
@line = private constant [4 x i8] c"%s\0A\00"
@decimal = private constant [3 x i8] c"%d\00"
@numbers = global [4 x i64] [i64 5, i64 3, i64 6, i64 4]
@key = constant i64 7
@bytes.layout = private constant { ptr, [0 x [0 x i8]] } zeroinitializer, section "tenure.layout"

; It reads its arguments after a collection.
define internal i32 @compare(ptr %left, ptr %right) gc "tenure" {
  call void @safepoint()
  %a = load i64, ptr %left
  %b = load i64, ptr %right
  %difference = sub i64 %a, %b
  %boxed = call ptr addrspace(1) @cell(i64 %difference)
  %wide = load i64, ptr addrspace(1) %boxed
  %result = trunc i64 %wide to i32
  ret i32 %result
}

; Prints %cell plus its first two variable arguments, an integer and a double.
define void @variadic(ptr addrspace(1) %cell, ...) noinline gc "tenure" {
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  call void @safepoint()
  call i32 @vprintf(ptr @real, ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  %own = load i64, ptr addrspace(1) %cell
  call void @print(i64 %own)
  ret void
}

define i64 @leaf(ptr addrspace(1) %cell) noinline "gc-leaf-function" gc "tenure" {
  %value = load i64, ptr addrspace(1) %cell
  ret i64 %value
}

; Nothing says that the callee is managed.
define void @call_blindly(ptr %callee) noinline optnone gc "tenure" {
  call void %callee()
  ret void
}

define i32 @main() gc "tenure" {
  %kept = call ptr addrspace(1) @cell(i64 1)
  %length = call i32 (ptr, ...) @printf(ptr @real, i32 1, double 2.5)
  %wide = sext i32 %length to i64
  call void @print(i64 %wide)
  call void asm sideeffect "nop", ""()
  call void (ptr addrspace(1), ...) @variadic(ptr addrspace(1) %kept, i32 10, double 100.0)
  call void @call_blindly(ptr @safepoint)
  %one = call i64 @leaf(ptr addrspace(1) %kept)
  call void @print(i64 %one)

  %two = call ptr addrspace(1) @cell(i64 2)
  call void @qsort(ptr @numbers, i64 4, i64 8, ptr @compare)
  call void @show(ptr addrspace(1) %two)
  %least = load i64, ptr @numbers
  call void @print(i64 %least)

  ; bsearch keeps the array's address while the comparison collects.
  %words = call ptr addrspace(1) @count_from(i64 0, i64 100)
  %found = call ptr @bsearch(ptr @key, ptr addrspace(1) %words, i64 100, i64 8, ptr @compare)
  %seven = load i64, ptr %found
  call void @print(i64 %seven)

  %text = call ptr addrspace(1) @tenure.alloc(ptr @bytes.layout, i64 16)
  call i32 (ptr addrspace(1), i64, ptr, ...) @snprintf(ptr addrspace(1) %text, i64 16, ptr @decimal, i32 4242)
  call i32 (ptr, ...) @printf(ptr @line, ptr addrspace(1) %text)
  %raw = addrspacecast ptr addrspace(1) %text to ptr
  %digits = call i64 @strlen(ptr %raw)
  call void @print(i64 %digits)

  %eight = call ptr addrspace(1) @cell(i64 8)
  %pinned = call ptr @tenure_pin(ptr addrspace(1) %eight)
  %errno = call ptr @__errno_location()
  store i32 9, ptr %errno
  call void @minor_collection()
  call void @safepoint()
  %code = load i32, ptr %errno
  %still = load i64, ptr %pinned
  call void @tenure_unpin(ptr %pinned)
  call void @print(i64 %still)
  %code.wide = sext i32 %code to i64
  call void @print(i64 %code.wide)
  ret i32 0
}
