; llvm.gcroot, llvm.gcread and llvm.gcwrite, on raw pointers and on references.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @old_array(i64)
declare void @safepoint() gc "tenure"
declare void @minor_collection() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare ptr addrspace(1) @tenure.alloc(ptr, i64)

%Node = type { i64, ptr addrspace(1) }

@node.layout = private constant { ptr, [0 x %Node] } zeroinitializer, section "tenure.layout"

define ptr @cons(i64 %value, ptr %rest) noinline gc "tenure" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  store ptr %rest, ptr %root
  %object = call ptr addrspace(1) @tenure.alloc(ptr @node.layout, i64 0)
  %node = addrspacecast ptr addrspace(1) %object to ptr
  store i64 %value, ptr %node
  %next = getelementptr %Node, ptr %node, i64 0, i32 1
  %reloaded = load ptr, ptr %root
  call void @llvm.gcwrite(ptr %reloaded, ptr %node, ptr %next)
  ret ptr %node
}

define ptr @rest(ptr %node) noinline gc "tenure" {
  %next = getelementptr %Node, ptr %node, i64 0, i32 1
  %rest = call ptr @llvm.gcread(ptr %node, ptr %next)
  ret ptr %rest
}

define void @raw_style() noinline gc "tenure" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  %tail = call ptr @cons(i64 2, ptr null)
  %list = call ptr @cons(i64 1, ptr %tail)
  store ptr %list, ptr %root
  call void @safepoint()
  ; It does not reload the root.
  %first = load i64, ptr %list
  call void @print(i64 %first)
  %rest = call ptr @rest(ptr %list)
  %second = load i64, ptr %rest
  call void @print(i64 %second)
  ret void
}

define void @reference_style() noinline gc "tenure" {
  %root = alloca ptr addrspace(1)
  call void @llvm.gcroot(ptr %root, ptr null)
  %old = call ptr addrspace(1) @old_array(i64 1)
  store ptr addrspace(1) %old, ptr %root
  %young = call ptr addrspace(1) @cell(i64 3)
  %array = load ptr addrspace(1), ptr %root
  %value = addrspacecast ptr addrspace(1) %young to ptr
  %slot = addrspacecast ptr addrspace(1) %array to ptr
  call void @llvm.gcwrite(ptr %value, ptr %slot, ptr %slot)
  call void @minor_collection()
  %moved = load ptr addrspace(1), ptr %root
  %moved.slot = addrspacecast ptr addrspace(1) %moved to ptr
  %raw = call ptr @llvm.gcread(ptr %moved.slot, ptr %moved.slot)
  %back = addrspacecast ptr %raw to ptr addrspace(1)
  call void @safepoint()
  call void @show(ptr addrspace(1) %back)
  ret void
}

define i32 @main() gc "tenure" {
  call void @raw_style()
  call void @reference_style()
  ret i32 0
}
