; Times a loop that copies a million old references between two arrays, and memmove on the bytes of
; two arrays of the same size in the same heap. It prints a line for each pair of turns: the
; nanoseconds of the loop, then of memmove.

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @tenure_collect()
declare i32 @printf(ptr, ...)
declare i32 @clock_gettime(i32, ptr) "gc-leaf-function"

@cell = private constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@references = private constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@words = private constant { ptr, [0 x [0 x i64]] } zeroinitializer, section "tenure.layout"
@format = private constant [9 x i8] c"%ld %ld\0A\00"

define void @copy(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i64 %count) noinline gc "tenure" {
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

; The tag says that these are plain bytes, so this is a call of libc's memmove.
define void @move(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) noinline gc "tenure" {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) elementtype(i8) %to, ptr addrspace(1) elementtype(i8) %from, i64 %size, i1 false)
  ret void
}

define internal i64 @now() {
  %time = alloca { i64, i64 }
  call i32 @clock_gettime(i32 1, ptr %time)
  %parts = load { i64, i64 }, ptr %time
  %seconds = extractvalue { i64, i64 } %parts, 0
  %nanoseconds = extractvalue { i64, i64 } %parts, 1
  %scaled = mul i64 %seconds, 1000000000
  %total = add i64 %scaled, %nanoseconds
  ret i64 %total
}

define i32 @main() noinline optnone gc "tenure" {
entry:
  %from = call ptr addrspace(1) @tenure.alloc(ptr @references, i64 1000000)
  %to = call ptr addrspace(1) @tenure.alloc(ptr @references, i64 1000000)
  %plain.from = call ptr addrspace(1) @tenure.alloc(ptr @words, i64 1000000)
  %plain.to = call ptr addrspace(1) @tenure.alloc(ptr @words, i64 1000000)
  br label %fill
fill:
  %i = phi i64 [ 0, %entry ], [ %i.next, %fill ]
  %object = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
  %slot = getelementptr ptr addrspace(1), ptr addrspace(1) %from, i64 %i
  store ptr addrspace(1) %object, ptr addrspace(1) %slot
  %word = getelementptr i64, ptr addrspace(1) %plain.from, i64 %i
  store i64 %i, ptr addrspace(1) %word
  %i.next = add i64 %i, 1
  %filled = icmp eq i64 %i.next, 1000000
  br i1 %filled, label %age, label %fill
age:
  call void @tenure_collect()
  br label %turn
turn:
  %n = phi i64 [ 0, %age ], [ %n.next, %turn ]
  %start = call i64 @now()
  call void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 1000000)
  %middle = call i64 @now()
  call void @move(ptr addrspace(1) %plain.to, ptr addrspace(1) %plain.from, i64 8000000)
  %end = call i64 @now()
  %copying = sub i64 %middle, %start
  %moving = sub i64 %end, %middle
  call i32 (ptr, ...) @printf(ptr @format, i64 %copying, i64 %moving)
  %n.next = add i64 %n, 1
  %finished = icmp eq i64 %n.next, 300
  br i1 %finished, label %check, label %turn
check:
  %last.from = getelementptr ptr addrspace(1), ptr addrspace(1) %from, i64 999999
  %last.to = getelementptr ptr addrspace(1), ptr addrspace(1) %to, i64 999999
  %expected = load ptr addrspace(1), ptr addrspace(1) %last.from
  %found = load ptr addrspace(1), ptr addrspace(1) %last.to
  %wrong = icmp ne ptr addrspace(1) %expected, %found
  %status = zext i1 %wrong to i32
  ret i32 %status
}
