; An object's fields stay in registers until it escapes.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes='function(tenure-elide-objects,instsimplify)' \
; RUN:   -pass-remarks=tenure -pass-remarks-missed=tenure -verify-each -S %s 2>%t \
; RUN:   | FileCheck %s --implicit-check-not='call ptr addrspace(1) @tenure.alloc'
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark <%t

@box = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@numbers = constant { ptr, [0 x [0 x i64]] } zeroinitializer, section "tenure.layout"
@references = constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@depth = global i64 0

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @keep(ptr addrspace(1))

; REMARK-COUNT-2: remark: {{.*}} this object is allocated only where it escapes
; CHECK-LABEL: @accumulates(
; CHECK:       loop:
; CHECK-NEXT:    phi i64 [ 0, %entry ], [ %more, %body ]
; CHECK:       done:
; CHECK-NEXT:    call ptr addrspace(1) @tenure.alloc(ptr @box
define ptr addrspace(1) @accumulates(i64 %limit) gc "tenure" {
entry:
  %zero = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  br label %loop
loop:
  %sum = phi ptr addrspace(1) [ %zero, %entry ], [ %next, %body ]
  %value = load i64, ptr addrspace(1) %sum
  %is_done = icmp ugt i64 %value, %limit
  br i1 %is_done, label %done, label %body
body:
  %next = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  %more = add i64 %value, 3
  store i64 %more, ptr addrspace(1) %next
  br label %loop
done:
  ret ptr addrspace(1) %sum
}

; REMARK: remark: {{.*}} this object is allocated only where it escapes
; CHECK-LABEL: @sinks(
; CHECK:       rare:
; CHECK-NEXT:    [[OBJECT:%.+]] = call ptr addrspace(1) @tenure.alloc(ptr @box
; CHECK-NEXT:    store i64 %number, ptr addrspace(1) [[OBJECT]]
; CHECK-NEXT:    call void @keep(ptr addrspace(1) [[OBJECT]])
; CHECK-NEXT:    load i64, ptr addrspace(1) [[OBJECT]]
; CHECK:       usual:
; CHECK-NEXT:    ret i64 %number
define i64 @sinks(i64 %number, i1 %is_rare) gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  store i64 %number, ptr addrspace(1) %object
  br i1 %is_rare, label %rare, label %usual
rare:
  call void @keep(ptr addrspace(1) %object)
  %changed = load i64, ptr addrspace(1) %object
  ret i64 %changed
usual:
  %same = load i64, ptr addrspace(1) %object
  ret i64 %same
}

; A trace function might read a slot that is counted, and not yet set.
; REMARK: remark: {{.*}} stays in the heap: it escapes on a path where a collection would not be safe
; CHECK-LABEL: @stores_first(
; CHECK-NEXT:    call ptr addrspace(1) @tenure.alloc
define void @stores_first(i1 %is_rare) gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  store i64 1, ptr @depth
  br i1 %is_rare, label %rare, label %usual
rare:
  call void @keep(ptr addrspace(1) %object)
  ret void
usual:
  ret void
}

; REMARK: remark: {{.*}} stays in the heap: it escapes on a path where a collection would not be safe
; CHECK-LABEL: @holds_an_address(
; CHECK-NEXT:    call ptr addrspace(1) @tenure.alloc
define i64 @holds_an_address(ptr addrspace(1) %other, i1 %is_rare) gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  %address = addrspacecast ptr addrspace(1) %other to ptr
  br i1 %is_rare, label %rare, label %usual
rare:
  %number = load i64, ptr %address
  call void @keep(ptr addrspace(1) %object)
  ret i64 %number
usual:
  ret i64 0
}

; REMARK-COUNT-2: remark: {{.*}} stays in the heap: two variables may hold it at once
; CHECK-LABEL: @aliases(
; CHECK-COUNT-2: call ptr addrspace(1) @tenure.alloc
define i64 @aliases(i1 %choice) gc "tenure" {
  %one = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  %other = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  %either = select i1 %choice, ptr addrspace(1) %one, ptr addrspace(1) %other
  store i64 7, ptr addrspace(1) %either
  %number = load i64, ptr addrspace(1) %one
  ret i64 %number
}

; REMARK: remark: {{.*}} this object never escapes, and takes no memory in the heap
; CHECK-LABEL: @indexes(
; CHECK-NEXT:    alloca { i64, i64, i64, i64 }
; CHECK-NEXT:    @llvm.memset
define i64 @indexes(i64 %index) gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @numbers, i64 4)
  %element = getelementptr i64, ptr addrspace(1) %array, i64 %index
  store i64 7, ptr addrspace(1) %element
  %first = load i64, ptr addrspace(1) %array
  ret i64 %first
}

; In a stack slot, the reference would stay alive until the function returns.
; REMARK: remark: {{.*}} stays in the heap
; CHECK-LABEL: @indexes_references(
; CHECK-NEXT:    call ptr addrspace(1) @tenure.alloc
define ptr addrspace(1) @indexes_references(i64 %index, ptr addrspace(1) %value) gc "tenure" {
  %array = call ptr addrspace(1) @tenure.alloc(ptr @references, i64 4)
  %element = getelementptr ptr addrspace(1), ptr addrspace(1) %array, i64 %index
  store ptr addrspace(1) %value, ptr addrspace(1) %element
  %first = load ptr addrspace(1), ptr addrspace(1) %array
  ret ptr addrspace(1) %first
}
