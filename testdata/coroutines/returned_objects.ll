; A coroutine shares with its caller an object that escapes only by being returned.

; The frame, what the coroutine says, and what it is told.
%Channel = type { ptr addrspace(1), i64, i64 }
@Channel = constant { ptr, [0 x %Channel] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare ptr addrspace(1) @tenure.alloc_frame()
declare ptr @tenure.frame_handle(ptr addrspace(1))
declare i32 @printf(ptr, ...)

define internal ptr addrspace(1) @new_channel() gc "tenure" {
  %channel = call ptr addrspace(1) @tenure.alloc(ptr @Channel, i64 0)
  ret ptr addrspace(1) %channel
}

define internal ptr addrspace(1) @doubler() noinline presplitcoroutine gc "tenure" {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %frame = call ptr addrspace(1) @tenure.alloc_frame()
  %memory = call ptr @tenure.frame_handle(ptr addrspace(1) %frame)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %channel = call ptr addrspace(1) @new_channel()
  store ptr addrspace(1) %frame, ptr addrspace(1) %channel
  %said = getelementptr %Channel, ptr addrspace(1) %channel, i32 0, i32 1
  %told = getelementptr %Channel, ptr addrspace(1) %channel, i32 0, i32 2
  br label %wait
wait:
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %out [ i8 0, label %step ]
step:
  %number = load i64, ptr addrspace(1) %told
  %twice = shl i64 %number, 1
  store i64 %twice, ptr addrspace(1) %said
  br label %wait
out:
  call i1 @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr addrspace(1) %channel
}

define internal void @ask(ptr addrspace(1) %channel, i64 %number) gc "tenure" {
  %told = getelementptr %Channel, ptr addrspace(1) %channel, i32 0, i32 2
  store i64 %number, ptr addrspace(1) %told
  %frame = load ptr addrspace(1), ptr addrspace(1) %channel
  %handle = call ptr @tenure.frame_handle(ptr addrspace(1) %frame)
  call void @llvm.coro.resume(ptr %handle)
  %said = getelementptr %Channel, ptr addrspace(1) %channel, i32 0, i32 1
  %answer = load i64, ptr addrspace(1) %said
  call i32 (ptr, ...) @printf(ptr @format, i64 %answer)
  ret void
}

define i32 @main() gc "tenure" {
  %channel = call ptr addrspace(1) @doubler()
  call void @ask(ptr addrspace(1) %channel, i64 1)
  call void @ask(ptr addrspace(1) %channel, i64 10)
  call void @ask(ptr addrspace(1) %channel, i64 21)
  ret i32 0
}
