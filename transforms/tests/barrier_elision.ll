; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-insert-barriers -pass-remarks=tenure -S %s 2>%t | FileCheck %s --implicit-check-not='call preserve_mostcc void @tenure.filter'
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark <%t

@pair = constant { ptr, [0 x [2 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"
@array = constant { ptr, [0 x [0 x ptr addrspace(1)]] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @leaf() "gc-leaf-function"

; REMARK-COUNT-2: remark: {{.*}} no barrier after this store: the value is not in the heap
define void @outside_the_heap(ptr addrspace(1) %object, i64 %n) gc "tenure" {
  store ptr addrspace(1) null, ptr addrspace(1) %object
  %bits = or i64 %n, 1
  %immediate = inttoptr i64 %bits to ptr addrspace(1)
  store ptr addrspace(1) %immediate, ptr addrspace(1) %object
  ret void
}

; REMARK: remark: {{.*}} no barrier after this store: the object is still young
define void @young(ptr addrspace(1) %value, i1 %c) gc "tenure" {
entry:
  %object = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  br i1 %c, label %sometimes, label %done
sometimes:
  call void @leaf()
  br label %done
done:
  %second = getelementptr ptr addrspace(1), ptr addrspace(1) %object, i64 1
  store ptr addrspace(1) %value, ptr addrspace(1) %second
  ret void
}

define void @root(ptr %root, ptr addrspace(1) %value) gc "tenure" {
  store ptr addrspace(1) %value, ptr %root
  ret void
}

; CHECK-LABEL: @after_another_allocation(
; CHECK: call preserve_mostcc void @tenure.filter_value.tenure_remember(ptr addrspace(1) %object, ptr addrspace(1) %other)
define void @after_another_allocation() gc "tenure" {
  %object = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  %other = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  store ptr addrspace(1) %other, ptr addrspace(1) %object
  ret void
}

; CHECK-LABEL: @may_be_born_old(
; CHECK-COUNT-2: call preserve_mostcc void @tenure.filter
define void @may_be_born_old(ptr addrspace(1) %value, i64 %n) gc "tenure" {
  %unknown = call ptr addrspace(1) @tenure.alloc(ptr @array, i64 %n)
  store ptr addrspace(1) %value, ptr addrspace(1) %unknown
  %large = call ptr addrspace(1) @tenure.alloc(ptr @array, i64 1025)
  store ptr addrspace(1) %value, ptr addrspace(1) %large
  ret void
}

; CHECK-LABEL: @in_a_loop(
; CHECK: call void @tenure_remember
define void @in_a_loop(ptr addrspace(1) %value) gc "tenure" {
entry:
  %object = call ptr addrspace(1) @tenure.alloc(ptr @pair, i64 0)
  br label %loop
loop:
  store ptr addrspace(1) %value, ptr addrspace(1) %object
  br label %loop
}
