; RUN: not tenure check %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @safepoint()
declare void @use(ptr)
declare void @use_number(i64)
declare void @leaf(ptr) "gc-leaf-function"
declare ptr @strchr(ptr, i32)

; CHECK: in function 'raw': error: the address of an object is used after the collector may have moved it
; CHECK-NEXT: %v = load i64, ptr %field
; CHECK-NEXT: note: this call may collect
; CHECK-NEXT: call void @safepoint()
; CHECK-NEXT: note: the address is taken here; keep the reference, or pin the object
; CHECK-NEXT: %a = addrspacecast
define i64 @raw(ptr addrspace(1) %p) gc "tenure" {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  call void @safepoint()
  %field = getelementptr i8, ptr %a, i64 8
  %v = load i64, ptr %field
  ret i64 %v
}

; CHECK: in function 'cast_roundtrip': error: the address of an object is used after
define ptr addrspace(1) @cast_roundtrip(ptr addrspace(1) %p) gc "tenure" {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  call void @safepoint()
  %b = addrspacecast ptr %a to ptr addrspace(1)
  ret ptr addrspace(1) %b
}

; CHECK: in function 'sroa_pun': error: the address of an object is used after
define ptr addrspace(1) @sroa_pun(ptr addrspace(1) %x) gc "tenure" {
  %t = alloca i64
  store ptr addrspace(1) %x, ptr %t
  %i = load i64, ptr %t
  call void @safepoint()
  store i64 %i, ptr %t
  %r = load ptr addrspace(1), ptr %t
  ret ptr addrspace(1) %r
}

; CHECK: in function 'in_a_local': error: the address of an object is used after
define ptr addrspace(1) @in_a_local(ptr addrspace(1) %p, i1 %c) gc "tenure" {
entry:
  %local = alloca i64
  %i = ptrtoint ptr addrspace(1) %p to i64
  %scrambled = xor i64 %i, 85
  store i64 %scrambled, ptr %local
  br i1 %c, label %sometimes, label %done
sometimes:
  call void @safepoint()
  br label %done
done:
  %again = load i64, ptr %local
  %plain = xor i64 %again, 85
  %r = inttoptr i64 %plain to ptr addrspace(1)
  ret ptr addrspace(1) %r
}

; CHECK: in function 'around_a_loop': error: the address of an object is used after
; CHECK: note: this loop may collect as it repeats
define void @around_a_loop(ptr addrspace(1) %p, i1 %c) gc "tenure" {
entry:
  %a = addrspacecast ptr addrspace(1) %p to ptr
  br label %loop
loop:
  store volatile i8 0, ptr %a
  br i1 %c, label %loop, label %done
done:
  ret void
}

; CHECK: in function 'from_a_search': error: the address of an object is used after
define i8 @from_a_search(ptr addrspace(1) %p) gc "tenure" {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  %found = call ptr @strchr(ptr %a, i32 47)
  call void @safepoint()
  %v = load i8, ptr %found
  ret i8 %v
}

; CHECK: in function 'passed': error: the address of an object is passed to a call that may collect
define void @passed(ptr addrspace(1) %p) gc "tenure" {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  call void @use(ptr %a)
  ret void
}

; CHECK: in function 'cast_from_raw': error: an unknown raw pointer is cast to a reference
define ptr addrspace(1) @cast_from_raw(ptr %r) gc "tenure" {
  %p = addrspacecast ptr %r to ptr addrspace(1)
  call void @safepoint()
  ret ptr addrspace(1) %p
}

; CHECK: in function 'compressed': error: the address of an object is used after
define ptr addrspace(1) @compressed(ptr addrspace(1) %p) gc "tenure" {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %short = ashr i64 %i, 3
  call void @safepoint()
  %long = shl i64 %short, 3
  %r = inttoptr i64 %long to ptr addrspace(1)
  ret ptr addrspace(1) %r
}

@root = global ptr addrspace(1) null

; CHECK: in function 'loaded_as_number': error: the address of an object is used after
define ptr addrspace(1) @loaded_as_number() gc "tenure" {
  %i = load i64, ptr @root
  call void @safepoint()
  %r = inttoptr i64 %i to ptr addrspace(1)
  ret ptr addrspace(1) %r
}

; CHECK: in function 'two_moments': error: these two addresses are from before and after a possible move
define i64 @two_moments(ptr addrspace(1) %p, ptr addrspace(1) %q) gc "tenure" {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %aligned = and i64 %i, -16
  call void @safepoint()
  %j = ptrtoint ptr addrspace(1) %q to i64
  %distance = sub i64 %j, %aligned
  ret i64 %distance
}

; The rest are fine.

define i64 @before_the_safepoint(ptr addrspace(1) %p) gc "tenure" {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  call void @leaf(ptr %a)
  %v = load i64, ptr %a
  call void @safepoint()
  ret i64 %v
}

define void @fresh_in_each_iteration(ptr addrspace(1) %p) gc "tenure" {
entry:
  br label %loop
loop:
  %i = ptrtoint ptr addrspace(1) %p to i64
  %a = inttoptr i64 %i to ptr
  store i8 0, ptr %a
  call void @use_number(i64 %i)
  br label %loop
}

define ptr addrspace(1) @numbers(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr %table) gc "tenure" {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %j = ptrtoint ptr addrspace(1) %q to i64
  %difference = sub i64 %i, %j
  call void @safepoint()
  %tag = and i64 %i, 1
  %index = urem i64 %i, 97
  %bucket = getelementptr i64, ptr %table, i64 %index
  store i64 %tag, ptr %bucket
  store i64 %difference, ptr %table
  %untagged = ashr i64 %j, 1
  %doubled = shl i64 %untagged, 2
  %bits = or i64 %doubled, 1
  %immediate = inttoptr i64 %bits to ptr addrspace(1)
  ret ptr addrspace(1) %immediate
}

@global = global [4 x i64] zeroinitializer

define ptr addrspace(1) @address_of_a_global(i64 %i) gc "tenure" {
  %element = getelementptr i64, ptr @global, i64 %i
  %p = addrspacecast ptr %element to ptr addrspace(1)
  call void @safepoint()
  ret ptr addrspace(1) %p
}
