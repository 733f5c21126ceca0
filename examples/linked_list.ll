; Managed IR as a front end would emit it: builds a list of the numbers 1 to 1,000, and sums it.
;
;   tenure run examples/linked_list.ll

; A reference is a pointer in address space 1.
%Node = type { i64, ptr addrspace(1) }

; A layout is declared by type. Tenure finds the references in it.
@Node.layout = private constant { ptr, [0 x %Node] } zeroinitializer, section "tenure.layout"

@format = private constant [11 x i8] c"sum = %ld\0A\00"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare i32 @printf(ptr, ...)

define internal ptr addrspace(1) @cons(i64 %value, ptr addrspace(1) %rest) gc "tenure" {
  ; The collector may move %rest here. The code does nothing about it.
  %node = call ptr addrspace(1) @tenure.alloc(ptr @Node.layout, i64 0)
  store i64 %value, ptr addrspace(1) %node
  %next = getelementptr %Node, ptr addrspace(1) %node, i64 0, i32 1
  store ptr addrspace(1) %rest, ptr addrspace(1) %next
  ret ptr addrspace(1) %node
}

define i32 @main() gc "tenure" {
entry:
  br label %build

build:
  %n = phi i64 [ 1000, %entry ], [ %fewer, %build ]
  %rest = phi ptr addrspace(1) [ null, %entry ], [ %list, %build ]
  %list = call ptr addrspace(1) @cons(i64 %n, ptr addrspace(1) %rest)
  %fewer = sub i64 %n, 1
  %built = icmp eq i64 %fewer, 0
  br i1 %built, label %add, label %build

add:
  %node = phi ptr addrspace(1) [ %list, %build ], [ %following, %add ]
  %sum = phi i64 [ 0, %build ], [ %total, %add ]
  %value = load i64, ptr addrspace(1) %node
  %total = add i64 %sum, %value
  %next = getelementptr %Node, ptr addrspace(1) %node, i64 0, i32 1
  %following = load ptr addrspace(1), ptr addrspace(1) %next
  %ended = icmp eq ptr addrspace(1) %following, null
  br i1 %ended, label %done, label %add

done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %total)
  ret i32 0
}
