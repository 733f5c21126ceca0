; Ten million mutual tail calls, which would overflow any stack that grew.

declare ptr addrspace(1) @cell(i64)
declare void @safepoint() gc "tenure"
declare void @show(ptr addrspace(1))

define ptr addrspace(1) @even(ptr addrspace(1) %cell, i64 %n) noinline gc "tenure" {
  %finished = icmp eq i64 %n, 0
  br i1 %finished, label %done, label %next
next:
  %renewed = call ptr addrspace(1) @renew(ptr addrspace(1) %cell, i64 %n)
  %fewer = sub i64 %n, 1
  %result = musttail call ptr addrspace(1) @odd(ptr addrspace(1) %renewed, i64 %fewer)
  ret ptr addrspace(1) %result
done:
  ret ptr addrspace(1) %cell
}

define ptr addrspace(1) @odd(ptr addrspace(1) %cell, i64 %n) noinline gc "tenure" {
  %fewer = sub i64 %n, 1
  %result = musttail call ptr addrspace(1) @even(ptr addrspace(1) %cell, i64 %fewer) "gc-leaf-function"
  ret ptr addrspace(1) %result
}

; Once in a million steps, gives a new cell with one more.
define ptr addrspace(1) @renew(ptr addrspace(1) %cell, i64 %n) noinline gc "tenure" {
  %phase = urem i64 %n, 1000000
  %due = icmp eq i64 %phase, 0
  br i1 %due, label %new, label %same
new:
  call void @safepoint()
  %value = load i64, ptr addrspace(1) %cell
  %more = add i64 %value, 1
  %fresh = call ptr addrspace(1) @cell(i64 %more)
  ret ptr addrspace(1) %fresh
same:
  ret ptr addrspace(1) %cell
}

; With tailcc the callee may take more of the stack than its caller did.
define tailcc { ptr addrspace(1), i64 } @few(ptr addrspace(1) %cell, i64 %n) noinline gc "tenure" {
  %finished = icmp eq i64 %n, 0
  br i1 %finished, label %done, label %next
next:
  %renewed = call ptr addrspace(1) @renew(ptr addrspace(1) %cell, i64 %n)
  %old = load i64, ptr addrspace(1) %cell
  %result = tail call tailcc { ptr addrspace(1), i64 } @many(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 %old, i64 %n, ptr addrspace(1) %renewed)
  ret { ptr addrspace(1), i64 } %result
done:
  %pair = insertvalue { ptr addrspace(1), i64 } zeroinitializer, ptr addrspace(1) %cell, 0
  ret { ptr addrspace(1), i64 } %pair
}

define tailcc { ptr addrspace(1), i64 } @many(i64, i64, i64, i64, i64, i64, i64, i64, i64 %n, ptr addrspace(1) %cell) noinline gc "tenure" {
  %renewed = call ptr addrspace(1) @renew(ptr addrspace(1) %cell, i64 %n)
  %fewer = sub i64 %n, 2
  %result = musttail call tailcc { ptr addrspace(1), i64 } @few(ptr addrspace(1) %renewed, i64 %fewer)
  ret { ptr addrspace(1), i64 } %result
}

; Native code calls this, and its tail call goes on in managed code.
define i32 @main() gc "tenure" {
  %status = musttail call i32 @start()
  ret i32 %status
}

define i32 @start() noinline gc "tenure" {
  %zero = call ptr addrspace(1) @cell(i64 0)
  %ten = call ptr addrspace(1) @even(ptr addrspace(1) %zero, i64 10000000)
  call void @show(ptr addrspace(1) %ten)
  %pair = call tailcc { ptr addrspace(1), i64 } @few(ptr addrspace(1) %ten, i64 10000000)
  %thirty = extractvalue { ptr addrspace(1), i64 } %pair, 0
  call void @show(ptr addrspace(1) %thirty)
  call void @show(ptr addrspace(1) %ten)
  ret i32 0
}
