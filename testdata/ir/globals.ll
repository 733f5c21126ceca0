; Globals, thread-locals and static objects as roots, some of them in another module.

declare ptr addrspace(1) @cell(i64)
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare void @show_at(ptr addrspace(1), i64)
declare void @show_root(ptr) gc "tenure"
declare void @fill_root(ptr, i64) gc "tenure"
declare i64 @tenure.length(ptr addrspace(1))
declare ptr @tenure.word(ptr addrspace(1))

%Node = type { i64, ptr addrspace(1) }
%Text = type { i64, [0 x i8] }

@single = internal global ptr addrspace(1) null
@table = internal global [3 x { i32, ptr addrspace(1), [2 x ptr addrspace(1)] }] zeroinitializer
@local = internal thread_local global { i64, ptr addrspace(1) } zeroinitializer
@elsewhere = external global ptr addrspace(1)
@foreign = external addrspace(1) global %Node

@ping = internal addrspace(1) constant %Node { i64 5, ptr addrspace(1) @pong }
@pong = internal addrspace(1) global %Node { i64 6, ptr addrspace(1) @ping }
@list = internal addrspace(1) constant [3 x ptr addrspace(1)] [ptr addrspace(1) @ping, ptr addrspace(1) @pong, ptr addrspace(1) @foreign]

@class = internal constant i64 11
@text.layout = internal constant { ptr, [0 x %Text] } { ptr @class, [0 x %Text] zeroinitializer }, section "tenure.layout"
@hello = internal addrspace(1) constant { i64, [5 x i8] } { i64 0, [5 x i8] c"hello" }
@hello.binding = private constant { ptr addrspace(1), ptr } { ptr addrspace(1) @hello, ptr @text.layout }, section "tenure.static"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @before_main, ptr null }]

define internal void @before_main() gc "tenure" {
  call void @fill_root(ptr @single, i64 1)
  ret void
}

define void @set_next(ptr addrspace(1) %node, i64 %value) noinline gc "tenure" {
  %young = call ptr addrspace(1) @cell(i64 %value)
  %next = getelementptr %Node, ptr addrspace(1) %node, i64 0, i32 1
  store ptr addrspace(1) %young, ptr addrspace(1) %next
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %node, i64 1)
  ret void
}

define void @describe(ptr addrspace(1) %object) noinline gc "tenure" {
  %length = call i64 @tenure.length(ptr addrspace(1) %object)
  call void @print(i64 %length)
  ret void
}

define i32 @main() gc "tenure" {
  ; The optimizer splits @table, since its address goes nowhere.
  %entry = getelementptr [3 x { i32, ptr addrspace(1), [2 x ptr addrspace(1)] }], ptr @table, i64 0, i64 2, i32 2, i64 1
  %two = call ptr addrspace(1) @cell(i64 2)
  store ptr addrspace(1) %two, ptr %entry
  %own = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %field = getelementptr { i64, ptr addrspace(1) }, ptr %own, i64 0, i32 1
  call void @fill_root(ptr %field, i64 3)
  call void @fill_root(ptr @elsewhere, i64 4)
  call void @show_root(ptr @single)
  %two.again = load ptr addrspace(1), ptr %entry
  call void @show(ptr addrspace(1) %two.again)
  call void @show_root(ptr %field)
  call void @show_root(ptr @elsewhere)

  call void @show_at(ptr addrspace(1) @pong, i64 1)
  call void @show_at(ptr addrspace(1) @ping, i64 1)
  call void @show_at(ptr addrspace(1) @list, i64 2)
  call void @set_next(ptr addrspace(1) @pong, i64 8)
  call void @set_next(ptr addrspace(1) @foreign, i64 9)

  call void @describe(ptr addrspace(1) @list)
  call void @describe(ptr addrspace(1) @hello)
  call void @describe(ptr addrspace(1) @ping)
  %word = call ptr @tenure.word(ptr addrspace(1) @hello)
  %class = load i64, ptr %word
  call void @print(i64 %class)
  ret i32 0
}
