; The words of lists.rs. A list is a pair, or the number 0.

%Pair = type { ptr addrspace(1), ptr addrspace(1) }
@Pair.layout = internal constant { ptr, [0 x %Pair] } zeroinitializer, section "tenure.layout"

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare ptr addrspace(1) @tenure.tag(i64)
declare i64 @tenure.untag(ptr addrspace(1))
declare i1 @tenure.is_immediate(ptr addrspace(1))

define internal ptr addrspace(1) @cons(ptr addrspace(1) %first, ptr addrspace(1) %rest) gc "tenure" {
  %pair = call ptr addrspace(1) @tenure.alloc(ptr @Pair.layout, i64 0)
  store ptr addrspace(1) %first, ptr addrspace(1) %pair
  %second = getelementptr i8, ptr addrspace(1) %pair, i64 8
  store ptr addrspace(1) %rest, ptr addrspace(1) %second
  %tagged = getelementptr i8, ptr addrspace(1) %pair, i64 1
  ret ptr addrspace(1) %tagged
}

define internal %Pair @open(ptr addrspace(1) %tagged) gc "tenure" {
  %pair = getelementptr i8, ptr addrspace(1) %tagged, i64 -1
  %both = load %Pair, ptr addrspace(1) %pair
  ret %Pair %both
}

define ptr addrspace(1) @upto(ptr addrspace(1) %limit) gc "tenure" {
entry:
  %last = call i64 @tenure.untag(ptr addrspace(1) %limit)
  br label %test
test:
  %n = phi i64 [ %last, %entry ], [ %less, %body ]
  %list = phi ptr addrspace(1) [ null, %entry ], [ %longer, %body ]
  %isDone = icmp eq i64 %n, 0
  br i1 %isDone, label %done, label %body
body:
  %number = call ptr addrspace(1) @tenure.tag(i64 %n)
  %longer = call ptr addrspace(1) @cons(ptr addrspace(1) %number, ptr addrspace(1) %list)
  %less = sub i64 %n, 1
  br label %test
done:
  ret ptr addrspace(1) %list
}

; Puts each number, or its square, in front of %start. The order of a list is never seen.
define internal ptr addrspace(1) @push(ptr addrspace(1) %all, ptr addrspace(1) %start, i1 %squares) gc "tenure" {
entry:
  br label %test
test:
  %from = phi ptr addrspace(1) [ %all, %entry ], [ %rest, %body ]
  %list = phi ptr addrspace(1) [ %start, %entry ], [ %longer, %body ]
  %isDone = call i1 @tenure.is_immediate(ptr addrspace(1) %from)
  br i1 %isDone, label %done, label %body
body:
  %pair = call %Pair @open(ptr addrspace(1) %from)
  %first = extractvalue %Pair %pair, 0
  %rest = extractvalue %Pair %pair, 1
  %n = call i64 @tenure.untag(ptr addrspace(1) %first)
  %factor = select i1 %squares, i64 %n, i64 1
  %product = mul i64 %n, %factor
  %number = call ptr addrspace(1) @tenure.tag(i64 %product)
  %longer = call ptr addrspace(1) @cons(ptr addrspace(1) %number, ptr addrspace(1) %list)
  br label %test
done:
  ret ptr addrspace(1) %list
}

define ptr addrspace(1) @squares(ptr addrspace(1) %all) gc "tenure" {
  %list = call ptr addrspace(1) @push(ptr addrspace(1) %all, ptr addrspace(1) null, i1 true)
  ret ptr addrspace(1) %list
}

define ptr addrspace(1) @append(ptr addrspace(1) %one, ptr addrspace(1) %other) gc "tenure" {
  %list = call ptr addrspace(1) @push(ptr addrspace(1) %one, ptr addrspace(1) %other, i1 false)
  ret ptr addrspace(1) %list
}

define ptr addrspace(1) @sum(ptr addrspace(1) %all) gc "tenure" {
entry:
  br label %test
test:
  %from = phi ptr addrspace(1) [ %all, %entry ], [ %rest, %body ]
  %total = phi i64 [ 0, %entry ], [ %more, %body ]
  %isDone = call i1 @tenure.is_immediate(ptr addrspace(1) %from)
  br i1 %isDone, label %done, label %body
body:
  %pair = call %Pair @open(ptr addrspace(1) %from)
  %first = extractvalue %Pair %pair, 0
  %rest = extractvalue %Pair %pair, 1
  %n = call i64 @tenure.untag(ptr addrspace(1) %first)
  %more = add i64 %total, %n
  br label %test
done:
  %number = call ptr addrspace(1) @tenure.tag(i64 %total)
  ret ptr addrspace(1) %number
}
