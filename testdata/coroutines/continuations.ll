; The returned-continuation form yields references, and takes them when it is resumed.

@Box = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @tenure_collect()
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)
declare { ptr, ptr addrspace(1) } @prototype(ptr, ptr addrspace(1))

define internal ptr addrspace(1) @box(i64 %value) noinline gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @Box, i64 0)
  store i64 %value, ptr addrspace(1) %box
  ret ptr addrspace(1) %box
}

; Yields the product of `factor` and the sum of all that it is given, until that is null.
define { ptr, ptr addrspace(1) } @accumulate(ptr %buffer, ptr addrspace(1) %factor) gc "tenure" {
entry:
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %buffer, ptr @prototype, ptr @malloc, ptr @free)
  %handle = call ptr @llvm.coro.begin(token %id, ptr null)
  %zero = call ptr addrspace(1) @box(i64 0)
  br label %loop
loop:
  %sum = phi ptr addrspace(1) [ %zero, %entry ], [ %more, %add ]
  %so_far = load i64, ptr addrspace(1) %sum
  %times = load i64, ptr addrspace(1) %factor
  %scaled = mul i64 %so_far, %times
  %product = call ptr addrspace(1) @box(i64 %scaled)
  %given = call ptr addrspace(1) (...) @llvm.coro.suspend.retcon.p1(ptr addrspace(1) %product)
  %ends = icmp eq ptr addrspace(1) %given, null
  br i1 %ends, label %end, label %add
add:
  call void @tenure_collect()
  %left = load i64, ptr addrspace(1) %sum
  %right = load i64, ptr addrspace(1) %given
  %both = add i64 %left, %right
  %more = call ptr addrspace(1) @box(i64 %both)
  br label %loop
end:
  call i1 @llvm.coro.end(ptr %handle, i1 false, token none)
  unreachable
}

define internal ptr @give(ptr %continuation, ptr %buffer, i64 %value) gc "tenure" {
  call void @tenure_collect()
  %box = call ptr addrspace(1) @box(i64 %value)
  %pair = call { ptr, ptr addrspace(1) } %continuation(ptr %buffer, ptr addrspace(1) %box)
  %yielded = extractvalue { ptr, ptr addrspace(1) } %pair, 1
  %number = load i64, ptr addrspace(1) %yielded
  call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  %next = extractvalue { ptr, ptr addrspace(1) } %pair, 0
  ret ptr %next
}

define i32 @main() gc "tenure" {
  %buffer = alloca ptr
  %ten = call ptr addrspace(1) @box(i64 10)
  %ramp = call ptr @llvm.coro.prepare.retcon(ptr @accumulate)
  %start = call { ptr, ptr addrspace(1) } %ramp(ptr %buffer, ptr addrspace(1) %ten)
  %first = extractvalue { ptr, ptr addrspace(1) } %start, 0
  %second = call ptr @give(ptr %first, ptr %buffer, i64 4)
  %third = call ptr @give(ptr %second, ptr %buffer, i64 5)
  call { ptr, ptr addrspace(1) } %third(ptr %buffer, ptr addrspace(1) null)
  call void @tenure_collect()
  ret i32 0
}
