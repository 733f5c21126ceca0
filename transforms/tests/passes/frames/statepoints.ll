; Each call that may collect becomes a statepoint. The references that are live across it wait in the
; frame, and it says in which words.
;
; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-statepoints \
; RUN:   -verify-each -S %s | FileCheck %s

declare void @may_collect() gc "tenure"
declare void @slow_path() cold gc "tenure"
declare void @leaf() "gc-leaf-function"

; The pointer to the field is derived again from its moved base. The leaf's call stays as it is.
; CHECK-LABEL: @read(
; CHECK:         store ptr addrspace(1) %object, ptr %spills
; CHECK-NEXT:    .gc.statepoint{{.*}} @may_collect, {{.*}} "deopt"(ptr %spills, i32 1, i32 0, i32 1)
; CHECK-NEXT:    call void @leaf()
; CHECK-NEXT:    %object.moved = load volatile ptr addrspace(1), ptr %spills
; CHECK-NEXT:    [[FIELD:%.+]] = getelementptr i8, ptr addrspace(1) %object.moved, i64 8
; CHECK-NEXT:    load i64, ptr addrspace(1) [[FIELD]]
define i64 @read(ptr addrspace(1) %object) gc "tenure" {
  %field = getelementptr i64, ptr addrspace(1) %object, i64 1
  call void @may_collect()
  call void @leaf()
  %value = load i64, ptr addrspace(1) %field
  ret i64 %value
}

; Any other derived pointer is listed with its base.
; CHECK-LABEL: @element(
; CHECK:         @may_collect, {{.*}} "deopt"(ptr %spills, i32 1, i32 0, i32 1, i32 1, i32 0)
define i64 @element(ptr addrspace(1) %array, i64 %index) gc "tenure" {
  %element = getelementptr i64, ptr addrspace(1) %array, i64 %index
  call void @may_collect()
  %value = load i64, ptr addrspace(1) %element
  ret i64 %value
}

; What a loop does not change is stored once, and loaded only where it is used.
; CHECK-LABEL: @unchanged(
; CHECK:         store ptr addrspace(1) %object, ptr %spills
; CHECK:       loop:
; CHECK-NEXT:    @may_collect
; CHECK-NEXT:    @may_collect
; CHECK-NEXT:    br i1 %again
; CHECK:         load volatile ptr addrspace(1), ptr %spills
define ptr addrspace(1) @unchanged(ptr addrspace(1) %object, i1 %again) gc "tenure" {
  br label %loop
loop:
  call void @may_collect()
  call void @may_collect()
  br i1 %again, label %loop, label %done
done:
  ret ptr addrspace(1) %object
}

; Only a slow path pays for its call.
; CHECK-LABEL: @rarely(
; CHECK-NOT:     store
; CHECK:       slow:
; CHECK-NEXT:    store ptr addrspace(1) %object, ptr %spills
; CHECK-NEXT:    @slow_path
; CHECK-NEXT:    %object.moved = load
; CHECK:       done:
; CHECK-NEXT:    [[EITHER:%.+]] = phi
; CHECK-NEXT:    ret ptr addrspace(1) [[EITHER]]
define ptr addrspace(1) @rarely(ptr addrspace(1) %object, i1 %is_slow) gc "tenure" {
  br i1 %is_slow, label %slow, label %done
slow:
  call void @slow_path()
  br label %done
done:
  ret ptr addrspace(1) %object
}

; Two phis that trade places are both loaded before either is stored.
; CHECK-LABEL: @swaps(
; CHECK:         load volatile ptr addrspace(1)
; CHECK-NOT:     store
; CHECK:         load volatile ptr addrspace(1)
; CHECK:         store ptr addrspace(1)
; CHECK:         store ptr addrspace(1)
define ptr addrspace(1) @swaps(ptr addrspace(1) %one, ptr addrspace(1) %other, i1 %again) gc "tenure" {
entry:
  br label %loop
loop:
  %left = phi ptr addrspace(1) [ %one, %entry ], [ %right, %loop ]
  %right = phi ptr addrspace(1) [ %other, %entry ], [ %left, %loop ]
  call void @may_collect()
  br i1 %again, label %loop, label %done
done:
  ret ptr addrspace(1) %left
}

; The result of an asm goto can be stored only on its edges.
; CHECK-LABEL: @result_of_assembly(
; CHECK:         %made = callbr
; CHECK:         store ptr addrspace(1) %made, ptr %spills
define ptr addrspace(1) @result_of_assembly(ptr addrspace(1) %given, i1 %makes) gc "tenure" {
entry:
  call void @may_collect()
  br i1 %makes, label %make, label %join
make:
  %made = callbr ptr addrspace(1) asm sideeffect "", "=r,!i"() to label %join [label %join]
join:
  %either = phi ptr addrspace(1) [ %given, %entry ], [ %made, %make ], [ %made, %make ]
  call void @may_collect()
  ret ptr addrspace(1) %either
}
