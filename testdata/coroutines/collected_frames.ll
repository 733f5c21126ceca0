; A collected frame keeps immediates, interior pointers and aggregates, and dies when it is dropped.

@Box = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@Bytes = constant { ptr, [0 x [0 x i8]] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare ptr addrspace(1) @tenure.alloc_frame()
declare ptr @tenure.frame_handle(ptr addrspace(1))
declare ptr addrspace(1) @tenure.tag(i64)
declare i64 @tenure.untag(ptr addrspace(1))
declare ptr addrspace(1) @tenure_new_weak(ptr addrspace(1))
declare ptr addrspace(1) @tenure_weak_target(ptr addrspace(1))
declare void @tenure_collect()
declare i32 @printf(ptr, ...)

define internal ptr addrspace(1) @box(i64 %value) noinline gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @Box, i64 0)
  store i64 %value, ptr addrspace(1) %box
  ret ptr addrspace(1) %box
}

define internal ptr addrspace(1) @show(ptr addrspace(1) %small, ptr addrspace(1) %odd_byte,
                                       { i64, ptr addrspace(1) } %pair) noinline presplitcoroutine gc "tenure" {
entry:
  %variable = alloca ptr addrspace(1)
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %frame = call ptr addrspace(1) @tenure.alloc_frame()
  %memory = call ptr @tenure.frame_handle(ptr addrspace(1) %frame)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %first = call ptr addrspace(1) @box(i64 0)
  store ptr addrspace(1) %first, ptr %variable
  br label %wait
wait:
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %out [ i8 0, label %step ]
step:
  call void @tenure_collect()
  %number = call i64 @tenure.untag(ptr addrspace(1) %small)
  %byte = load i8, ptr addrspace(1) %odd_byte
  %wide = zext i8 %byte to i64
  %member = extractvalue { i64, ptr addrspace(1) } %pair, 1
  %boxed = load i64, ptr addrspace(1) %member
  %before = load ptr addrspace(1), ptr %variable
  %so_far = load i64, ptr addrspace(1) %before
  %a = add i64 %number, %wide
  %b = add i64 %boxed, %so_far
  %sum = add i64 %a, %b
  call i32 (ptr, ...) @printf(ptr @format, i64 %sum)
  %after = call ptr addrspace(1) @box(i64 %sum)
  store ptr addrspace(1) %after, ptr %variable
  br label %wait
out:
  call i1 @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr addrspace(1) %frame
}

define internal void @step(ptr addrspace(1) %frame) gc "tenure" {
  %handle = call ptr @tenure.frame_handle(ptr addrspace(1) %frame)
  call void @llvm.coro.resume(ptr %handle)
  ret void
}

define internal ptr addrspace(1) @run() noinline gc "tenure" {
  %small = call ptr addrspace(1) @tenure.tag(i64 100)
  %bytes = call ptr addrspace(1) @tenure.alloc(ptr @Bytes, i64 8)
  %odd_byte = getelementptr i8, ptr addrspace(1) %bytes, i64 3
  store i8 20, ptr addrspace(1) %odd_byte
  %three = call ptr addrspace(1) @box(i64 3)
  %weak = call ptr addrspace(1) @tenure_new_weak(ptr addrspace(1) %three)
  %pair = insertvalue { i64, ptr addrspace(1) } zeroinitializer, ptr addrspace(1) %three, 1
  %frame = call ptr addrspace(1) @show(ptr addrspace(1) %small, ptr addrspace(1) %odd_byte,
                                       { i64, ptr addrspace(1) } %pair)
  call void @tenure_collect()
  call void @step(ptr addrspace(1) %frame)
  call void @tenure_collect()
  call void @step(ptr addrspace(1) %frame)
  ret ptr addrspace(1) %weak
}

define i32 @main() gc "tenure" {
  %weak = call ptr addrspace(1) @run()
  call void @tenure_collect()
  %target = call ptr addrspace(1) @tenure_weak_target(ptr addrspace(1) %weak)
  %is_freed = icmp eq ptr addrspace(1) %target, null
  %number = zext i1 %is_freed to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  ret i32 0
}
