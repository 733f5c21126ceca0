; RUN: opt -load-pass-plugin=%{tenure-passes.so} -passes=tenure-insert-polls -S %s | FileCheck %s --implicit-check-not='call void @tenure.safepoint'

@box = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i1 @leaf() "gc-leaf-function"
declare i1 @native()
declare i1 @elsewhere() gc "tenure"

; CHECK-LABEL: @straight(
define i1 @straight() gc "tenure" {
  ret i1 true
}

; CHECK-LABEL: @self_loop(
; CHECK:      loop.poll:
; CHECK-NEXT:   call void @tenure.safepoint
define void @self_loop() gc "tenure" {
  br label %loop
loop:
  br label %loop
}

; CHECK-LABEL: @stops_anyway(
define void @stops_anyway() gc "tenure" {
  br label %allocates
allocates:
  call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  %again = call i1 @leaf()
  br i1 %again, label %allocates, label %calls_out
calls_out:
  call i1 @native()
  br label %calls_out
}

; CHECK-LABEL: @stops_on_one_side(
; CHECK:      loop.poll:
; CHECK-NEXT:   call void @tenure.safepoint
define void @stops_on_one_side() gc "tenure" {
  call i1 @native()
  br label %loop
loop:
  %choice = call i1 @straight()
  br i1 %choice, label %side, label %loop
side:
  call i1 @native()
  br label %loop
}

; One poll serves the second call and the third, and the way out has none.
; CHECK-LABEL: @recursive(
; CHECK:      more:
; CHECK-NEXT:   call i1 @elsewhere()
; CHECK-NEXT:   call void @tenure.safepoint
define void @recursive(i1 %ends) gc "tenure" {
  br i1 %ends, label %end, label %more
more:
  %next = call i1 @elsewhere()
  call void @recursive(i1 %next)
  call void @recursive(i1 %next)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @short(
define void @short() gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @counted(
; CHECK:      add i64 {{.*}}, 4096
; CHECK-NEXT: [[STOP:%.*]] = select
; CHECK:      loop:
; CHECK:        [[DONE:%.*]] = icmp eq i64 %next, [[STOP]]
; CHECK-NEXT:   br i1 [[DONE]], label %between, label %loop
; CHECK:      again:
; CHECK-NEXT:   call void @tenure.safepoint
define void @counted(i64 %n) gc "tenure" {
entry:
  %count = and i64 %n, -4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 4
  %done = icmp eq i64 %next, %count
  br i1 %done, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @landing_pad(
; CHECK:      pad.poll:
; CHECK-NEXT:   landingpad
; CHECK-NEXT:   cleanup
; CHECK-NEXT:   call void @tenure.safepoint
define void @landing_pad() gc "tenure" personality ptr @native {
  invoke i1 @leaf() to label %end unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  invoke i1 @leaf() to label %end unwind label %pad
end:
  ret void
}

; CHECK-LABEL: @never_collects(
define void @never_collects() "gc-leaf-function" gc "tenure" {
  br label %loop
loop:
  br label %loop
}

; CHECK-LABEL: @exit_is_a_back_edge(
; CHECK:      again:
; CHECK-NEXT:   call void @tenure.safepoint
; CHECK:      outer.poll: ; preds = %between
; CHECK:        call void @tenure.safepoint
define void @exit_is_a_back_edge(i64 %n) gc "tenure" {
entry:
  br label %outer
outer:
  %round = phi i64 [ 0, %entry ], [ %next, %inner ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %next, %inner ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %outer, label %inner
}

; CHECK-LABEL: @irreducible_around_short(
; CHECK:      short.poll: ; preds = %other
; CHECK-NEXT:   call void @tenure.safepoint
define void @irreducible_around_short(i1 %choice) gc "tenure" {
entry:
  br i1 %choice, label %short, label %other
short:
  %i = phi i64 [ 0, %entry ], [ 0, %other ], [ %next, %short ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 500
  br i1 %done, label %other, label %short
other:
  br label %short
}

; CHECK-LABEL: @allocates_on_the_way_back(
define ptr addrspace(1) @allocates_on_the_way_back(i1 %is_leaf) gc "tenure" {
  br i1 %is_leaf, label %end, label %deeper
deeper:
  call i1 @elsewhere()
  call i1 @elsewhere()
  br label %end
end:
  %object = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  ret ptr addrspace(1) %object
}

; CHECK-LABEL: @allocates_on_one_way_back(
; CHECK:       call void @tenure.safepoint
; CHECK-NEXT:  @elsewhere
define void @allocates_on_one_way_back() gc "tenure" {
  call i1 @elsewhere()
  %more = call i1 @elsewhere()
  br i1 %more, label %allocate, label %end
allocate:
  %object = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  br label %end
end:
  ret void
}

; One call for each invocation is bounded by the stack, on whichever path it is.
; CHECK-LABEL: @calls_once(
define void @calls_once(i1 %choice) gc "tenure" {
  br i1 %choice, label %one, label %other
one:
  call i1 @elsewhere()
  ret void
other:
  call void @calls_once(i1 true)
  ret void
}

; CHECK-LABEL: @tail_call(
; CHECK-NEXT:    call void @tenure.safepoint
define i1 @tail_call() gc "tenure" {
  %result = musttail call i1 @elsewhere()
  ret i1 %result
}

; CHECK-LABEL: @never_returns(
define void @never_returns() gc "tenure" {
  call i1 @elsewhere()
  call i1 @elsewhere()
  unreachable
}

define internal void @always_allocates() gc "tenure" {
  call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  ret void
}

; CHECK-LABEL: @callee_stops(
define void @callee_stops() gc "tenure" {
  br label %loop
loop:
  call void @always_allocates()
  br label %loop
}

; Another file's copy may have had its allocation deleted.
define linkonce_odr dso_local void @replaceable() gc "tenure" {
  call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
  ret void
}

; CHECK-LABEL: @callee_may_stop(
; CHECK:         call void @tenure.safepoint
define void @callee_may_stop() gc "tenure" {
  br label %loop
loop:
  call void @replaceable()
  br label %loop
}

define internal void @brief() gc "tenure" {
  ret void
}

; CHECK-LABEL: @short_with_brief_calls(
define void @short_with_brief_calls() gc "tenure" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @brief()
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %end, label %loop
end:
  ret void
}
