; Vectors of references: live across calls, and in every kind of access.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare ptr addrspace(1) @old_array(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @show(ptr addrspace(1))
declare void @show_at(ptr addrspace(1), i64)
declare void @show_root(ptr) gc "tenure"

define <2 x ptr addrspace(1)> @live(<2 x ptr addrspace(1)> %vector) noinline gc "tenure" {
  call void @safepoint()
  ret <2 x ptr addrspace(1)> %vector
}

define <2 x ptr addrspace(1)> @derived(ptr addrspace(1) %words) noinline gc "tenure" {
  %vector = getelementptr i64, ptr addrspace(1) %words, <2 x i64> <i64 1, i64 2>
  call void @safepoint()
  ret <2 x ptr addrspace(1)> %vector
}

define void @odd(ptr %roots) noinline gc "tenure" {
  %vector = load <3 x ptr addrspace(1)>, ptr %roots, align 8
  store <3 x ptr addrspace(1)> zeroinitializer, ptr %roots, align 8
  call void @safepoint()
  store <3 x ptr addrspace(1)> %vector, ptr %roots, align 8
  ret void
}

define void @wide(ptr %roots) noinline gc "tenure" {
  %vector = load <4 x ptr addrspace(1)>, ptr %roots, align 8
  store <4 x ptr addrspace(1)> zeroinitializer, ptr %roots, align 8
  call void @safepoint()
  store <4 x ptr addrspace(1)> %vector, ptr %roots, align 8
  ret void
}

define <2 x ptr addrspace(1)> @cells(i64 %first) noinline gc "tenure" {
  %left = call ptr addrspace(1) @cell(i64 %first)
  %second = add i64 %first, 1
  %right = call ptr addrspace(1) @cell(i64 %second)
  %half = insertelement <2 x ptr addrspace(1)> poison, ptr addrspace(1) %left, i32 0
  %both = insertelement <2 x ptr addrspace(1)> %half, ptr addrspace(1) %right, i32 1
  ret <2 x ptr addrspace(1)> %both
}

define void @show_lanes(<2 x ptr addrspace(1)> %vector) noinline gc "tenure" {
  %left = extractelement <2 x ptr addrspace(1)> %vector, i32 0
  call void @show(ptr addrspace(1) %left)
  %right = extractelement <2 x ptr addrspace(1)> %vector, i32 1
  call void @show(ptr addrspace(1) %right)
  ret void
}

define void @plain(ptr addrspace(1) %old) noinline gc "tenure" {
  %young = call <2 x ptr addrspace(1)> @cells(i64 7)
  store <2 x ptr addrspace(1)> %young, ptr addrspace(1) %old, align 8
  call void @minor_collection()
  %back = load <2 x ptr addrspace(1)>, ptr addrspace(1) %old, align 8
  call void @show_lanes(<2 x ptr addrspace(1)> %back)
  ret void
}

define void @masked(ptr addrspace(1) %old, <2 x i1> %mask) noinline gc "tenure" {
  %young = call <2 x ptr addrspace(1)> @cells(i64 9)
  call void @llvm.masked.store.v2p1.p1(<2 x ptr addrspace(1)> %young, ptr addrspace(1) %old, i32 8, <2 x i1> %mask)
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %old, i64 0)
  %back = call <2 x ptr addrspace(1)> @llvm.masked.load.v2p1.p1(ptr addrspace(1) %old, i32 8, <2 x i1> %mask, <2 x ptr addrspace(1)> zeroinitializer)
  call void @show_lanes(<2 x ptr addrspace(1)> %back)
  ret void
}

define void @scattered(ptr addrspace(1) %old, <2 x i1> %mask) noinline gc "tenure" {
  %young = call <2 x ptr addrspace(1)> @cells(i64 11)
  %slots = getelementptr ptr addrspace(1), ptr addrspace(1) %old, <2 x i64> <i64 3, i64 2>
  call void @llvm.masked.scatter.v2p1.v2p1(<2 x ptr addrspace(1)> %young, <2 x ptr addrspace(1)> %slots, i32 8, <2 x i1> %mask)
  call void @minor_collection()
  call void @show_at(ptr addrspace(1) %old, i64 2)
  %back = call <2 x ptr addrspace(1)> @llvm.masked.gather.v2p1.v2p1(<2 x ptr addrspace(1)> %slots, i32 8, <2 x i1> %mask, <2 x ptr addrspace(1)> zeroinitializer)
  call void @show_lanes(<2 x ptr addrspace(1)> %back)
  ret void
}

define i32 @main() gc "tenure" {
  %roots = alloca [4 x ptr addrspace(1)]
  %pair = call <2 x ptr addrspace(1)> @cells(i64 1)
  %kept = call <2 x ptr addrspace(1)> @live(<2 x ptr addrspace(1)> %pair)
  call void @show_lanes(<2 x ptr addrspace(1)> %kept)
  %words = call ptr addrspace(1) @count_from(i64 2, i64 3)
  %inside = call <2 x ptr addrspace(1)> @derived(ptr addrspace(1) %words)
  call void @show_lanes(<2 x ptr addrspace(1)> %inside)

  %third = getelementptr ptr addrspace(1), ptr %roots, i64 2
  %five = call ptr addrspace(1) @cell(i64 5)
  store ptr addrspace(1) %five, ptr %third
  call void @odd(ptr %roots)
  call void @show_root(ptr %third)
  %fourth = getelementptr ptr addrspace(1), ptr %roots, i64 3
  %six = call ptr addrspace(1) @cell(i64 6)
  store ptr addrspace(1) %six, ptr %fourth
  call void @wide(ptr %roots)
  call void @show_root(ptr %fourth)

  %old = call ptr addrspace(1) @old_array(i64 4)
  call void @plain(ptr addrspace(1) %old)
  call void @masked(ptr addrspace(1) %old, <2 x i1> <i1 false, i1 true>)
  call void @scattered(ptr addrspace(1) %old, <2 x i1> <i1 true, i1 true>)
  ret i32 0
}
