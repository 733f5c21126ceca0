; Four threads build lists and collect, while main is blocked with a reference on its stack.

declare ptr addrspace(1) @cell(i64)
declare void @safepoint() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)

%Node = type { i64, ptr addrspace(1) }

@node.layout = private constant { ptr, [0 x %Node] } zeroinitializer, section "tenure.layout"
@list = internal thread_local global ptr addrspace(1) null

; Returns the sum of 0 to 299, each times its argument.
define internal ptr @work(ptr %argument) gc "tenure" {
entry:
  %factor = ptrtoint ptr %argument to i64
  %own = call ptr @llvm.threadlocal.address.p0(ptr @list)
  br label %build
build:
  %i = phi i64 [ 0, %entry ], [ %next, %built ]
  %node = call ptr addrspace(1) @tenure.alloc(ptr @node.layout, i64 0)
  %value = mul i64 %i, %factor
  store i64 %value, ptr addrspace(1) %node
  %link = getelementptr %Node, ptr addrspace(1) %node, i64 0, i32 1
  %rest = load ptr addrspace(1), ptr %own
  store ptr addrspace(1) %rest, ptr addrspace(1) %link
  store ptr addrspace(1) %node, ptr %own
  %phase = urem i64 %i, 20
  %due = icmp eq i64 %phase, 0
  br i1 %due, label %collect, label %built
collect:
  call void @safepoint()
  br label %built
built:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 300
  br i1 %more, label %build, label %start
start:
  %head = load ptr addrspace(1), ptr %own
  br label %add
add:
  %at = phi ptr addrspace(1) [ %head, %start ], [ %after, %add ]
  %sum = phi i64 [ 0, %start ], [ %total, %add ]
  %term = load i64, ptr addrspace(1) %at
  %total = add i64 %sum, %term
  %after.slot = getelementptr %Node, ptr addrspace(1) %at, i64 0, i32 1
  %after = load ptr addrspace(1), ptr addrspace(1) %after.slot
  %ended = icmp eq ptr addrspace(1) %after, null
  br i1 %ended, label %done, label %add
done:
  %result = inttoptr i64 %total to ptr
  ret ptr %result
}

define i32 @main() gc "tenure" {
entry:
  %threads = alloca [5 x i64]
  %result = alloca i64
  %kept = call ptr addrspace(1) @cell(i64 7)
  br label %create
create:
  %i = phi i64 [ 1, %entry ], [ %next, %create ]
  %handle = getelementptr i64, ptr %threads, i64 %i
  %argument = inttoptr i64 %i to ptr
  call i32 @pthread_create(ptr %handle, ptr null, ptr @work, ptr %argument)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %create, label %join
join:
  %j = phi i64 [ 1, %create ], [ %following, %join ]
  %slot = getelementptr i64, ptr %threads, i64 %j
  %thread = load i64, ptr %slot
  call i32 @pthread_join(i64 %thread, ptr %result)
  %sum = load i64, ptr %result
  call void @print(i64 %sum)
  %following = add i64 %j, 1
  %again = icmp ult i64 %following, 5
  br i1 %again, label %join, label %done
done:
  call void @safepoint()
  call void @show(ptr addrspace(1) %kept)
  ret i32 0
}
