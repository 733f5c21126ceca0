; What the optimizer can still do with managed IR, and what it must not.
;
; RUN: tenure build --emit=llvm -O2 %s | FileCheck %s

%Pair = type { ptr addrspace(1), i64 }

@pair = private constant { ptr, [0 x %Pair] } zeroinitializer, section "tenure.layout"
@array = private constant { ptr, [0 x [0 x i64]] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i64 @tenure.length(ptr addrspace(1))
declare void @safepoint() gc "tenure"
declare void @llvm.unknown.copy(ptr addrspace(1), ptr addrspace(1), i64)
declare void @declared_copy(ptr addrspace(1), ptr addrspace(1), i64) "gc-leaf-function"

; CHECK-NOT: ni:1

; CHECK-LABEL: define {{.*}} @deletes_allocations(
; CHECK-NOT: tenure_{{allocate|reserve}}
; CHECK: ret i64 %n
define i64 @deletes_allocations(i64 %n) gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @array, i64 %n)
  %length = call i64 @tenure.length(ptr addrspace(1) %array)
  %pair = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  %field = getelementptr %Pair, ptr addrspace(1) %pair, i64 0, i32 1
  store i64 %length, ptr addrspace(1) %field
  %back = load i64, ptr addrspace(1) %field
  ret i64 %back
}

; CHECK-LABEL: define {{.*}} @allocates_inline(
; CHECK: add i64 %{{.*}}, 24
; CHECK: @llvm.experimental.gc.statepoint{{.*}} @tenure_reserve, {{.*}} i64 24
; CHECK: store ptr @pair
define ptr addrspace(1) @allocates_inline() gc "tenure" {
  %pair = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  ret ptr addrspace(1) %pair
}

; CHECK-LABEL: define {{.*}} @allocates_inline_by_any_layout(
; CHECK: store ptr %layout
; CHECK: @llvm.experimental.gc.statepoint{{.*}} @tenure_allocate
define ptr addrspace(1) @allocates_inline_by_any_layout(ptr %layout, i64 %count) gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr %layout, i64 %count)
  ret ptr addrspace(1) %object
}

define internal void @copy_eight(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  ret void
}

; A helper that knows no types moves a reference between roots.
; CHECK-LABEL: define {{.*}} @keeps_copies_typed(
; CHECK: load ptr addrspace(1), ptr %from
; CHECK: @llvm.experimental.gc.statepoint
; CHECK: load volatile ptr addrspace(1), ptr %spills
; CHECK: store ptr addrspace(1) %{{.*}}, ptr %to
define void @keeps_copies_typed(ptr %to, ptr %from) gc "tenure" {
  %temporary = alloca ptr addrspace(1)
  call void @copy_eight(ptr %temporary, ptr %from)
  call void @safepoint()
  call void @copy_eight(ptr %to, ptr %temporary)
  ret void
}

; CHECK-LABEL: define {{.*}} @copies_in_bulk(
; CHECK-DAG: call void @tenure_copy(
; CHECK-DAG: call void @llvm.memset
define void @copies_in_bulk(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, ptr addrspace(1) noalias %bytes, i64 %n) gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds %Pair, ptr addrspace(1) %from, i64 %i
  %target = getelementptr inbounds %Pair, ptr addrspace(1) %to, i64 %i
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %target, ptr addrspace(1) align 8 %source, i64 16, i1 false)
  %byte = getelementptr inbounds i8, ptr addrspace(1) %bytes, i64 %i
  store i8 32, ptr addrspace(1) %byte
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @leaves_leaves_alone(
; CHECK: call void @llvm.unknown.copy(
; CHECK-NOT: statepoint
; CHECK: call void @declared_copy(
define void @leaves_leaves_alone(ptr addrspace(1) %to, ptr addrspace(1) %from) gc "tenure" {
  call void @llvm.unknown.copy(ptr addrspace(1) elementtype(ptr addrspace(1)) %to, ptr addrspace(1) elementtype(ptr addrspace(1)) %from, i64 8)
  call void @declared_copy(ptr addrspace(1) "gc-elem"="ref" %to, ptr addrspace(1) %from, i64 8)
  ret void
}

declare void @consume(ptr addrspace(1))

; CHECK-LABEL: define {{.*}} @frees_dead_arguments(
; CHECK: @consume{{.*}} "deopt"(ptr %spills, i32 1, i32 0, i32 3)
define void @frees_dead_arguments(ptr addrspace(1) %dead, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) gc "tenure" {
  call void @consume(ptr addrspace(1) %dead)
  store i64 0, ptr addrspace(1) %a
  store i64 0, ptr addrspace(1) %b
  store i64 0, ptr addrspace(1) %c
  ret void
}

define internal void @managed() alwaysinline gc "tenure" {
  call void @safepoint()
  ret void
}

; CHECK-LABEL: define {{.*}} @stays_native(
; CHECK-NOT: gc "tenure"
; CHECK: call {{.*}} @managed()
define void @stays_native() {
  call void @managed()
  ret void
}

; These fields have no record type, since the vector's size is not its stride.
; CHECK-LABEL: define {{.*}} @copies_odd_fields(
; CHECK-NOT: @llvm.mem
; CHECK: call void @tenure_copy(
; CHECK: ret void
define void @copies_odd_fields(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i64 %count) gc "tenure" {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from0 = getelementptr inbounds [24 x i8], ptr addrspace(1) %from, i64 %index
  %to0 = getelementptr inbounds [24 x i8], ptr addrspace(1) %to, i64 %index
  %from8 = getelementptr inbounds i8, ptr addrspace(1) %from0, i64 8
  %to8 = getelementptr inbounds i8, ptr addrspace(1) %to0, i64 8
  %from20 = getelementptr inbounds i8, ptr addrspace(1) %from0, i64 20
  %to20 = getelementptr inbounds i8, ptr addrspace(1) %to0, i64 20
  %reference = load ptr addrspace(1), ptr addrspace(1) %from0
  store ptr addrspace(1) %reference, ptr addrspace(1) %to0
  %vector = load <3 x float>, ptr addrspace(1) %from8, align 4
  store <3 x float> %vector, ptr addrspace(1) %to8, align 4
  %number = load i32, ptr addrspace(1) %from20
  store i32 %number, ptr addrspace(1) %to20
  %next = add nuw nsw i64 %index, 1
  %is_done = icmp eq i64 %next, %count
  br i1 %is_done, label %done, label %loop
done:
  ret void
}
