; What a front end on LLVM 16 may write: typed pointers, and constant expressions of every kind.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%Node = type { i64, %Node addrspace(1)*, i128 }
%Layout = type { i8*, [0 x %Node] }

@layout = constant %Layout zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"
@table = constant { [2 x i64] } { [2 x i64] [i64 7, i64 8] }
@other = global i64 99
@byte = global i8 0, align 1
@words = global [6 x i64] zeroinitializer, align 16
@missing = extern_weak global i64

declare i8 addrspace(1)* @tenure.alloc(i8*, i64)
declare void @tenure_collect()
declare i32 @printf(i8* nocapture readonly, ...)
declare void @llvm.memcpy.p1i8.p1i8.i64(i8 addrspace(1)*, i8 addrspace(1)*, i64, i1) argmemonly

define void @print(i64 %value) {
  call i32 (i8*, ...) @printf(i8* getelementptr ([5 x i8], [5 x i8]* @format, i64 0, i64 0), i64 %value)
  ret void
}

define %Node addrspace(1)* @cons(i64 %value, %Node addrspace(1)* %rest) gc "tenure" {
  %bytes = call i8 addrspace(1)* @tenure.alloc(i8* bitcast (%Layout* @layout to i8*), i64 0)
  %node = bitcast i8 addrspace(1)* %bytes to %Node addrspace(1)*
  %first = getelementptr %Node, %Node addrspace(1)* %node, i64 0, i32 0
  store i64 %value, i64 addrspace(1)* %first
  %next = getelementptr %Node, %Node addrspace(1)* %node, i64 0, i32 1
  store %Node addrspace(1)* %rest, %Node addrspace(1)* addrspace(1)* %next
  ret %Node addrspace(1)* %node
}

define void @copies() gc "tenure" {
  %copy = call %Node addrspace(1)* @cons(i64 0, %Node addrspace(1)* null)
  call void @tenure_collect()
  %tail = call %Node addrspace(1)* @cons(i64 42, %Node addrspace(1)* null)
  %head = call %Node addrspace(1)* @cons(i64 1, %Node addrspace(1)* %tail)
  %to = bitcast %Node addrspace(1)* %copy to i8 addrspace(1)*
  %from = bitcast %Node addrspace(1)* %head to i8 addrspace(1)*
  call void @llvm.memcpy.p1i8.p1i8.i64(i8 addrspace(1)* %to, i8 addrspace(1)* %from, i64 16, i1 false)
  call void @tenure_collect()
  %next = getelementptr %Node, %Node addrspace(1)* %copy, i64 0, i32 1
  %rest = load %Node addrspace(1)*, %Node addrspace(1)* addrspace(1)* %next
  %first = getelementptr %Node, %Node addrspace(1)* %rest, i64 0, i32 0
  %value = load i64, i64 addrspace(1)* %first
  call void @print(i64 %value)
  ret void
}

define void @constants(i32 %choice) noinline {
entry:
  call void @print(i64 mul (i64 ptrtoint (i64* getelementptr (i64, i64* null, i32 1) to i64), i64 3))
  %second = load i64, i64* getelementptr inbounds ({ [2 x i64] }, { [2 x i64] }* @table, i32 0, inrange i32 0, i32 1)
  call void @print(i64 %second)
  call void @print(i64 sext (i1 icmp eq (i64* @missing, i64* null) to i64))
  call void @print(i64 zext (i1 icmp ne (i64* @missing, i64* null) to i64))
  call void @print(i64 and (i64 or (i64 shl (i64 ptrtoint (i8* @byte to i64), i64 4),
                                    i64 5), i64 15))
  call void @print(i64 ashr (i64 sub (i64 ptrtoint (i64* @missing to i64), i64 64), i64 3))
  call void @print(i64 lshr exact (i64 sub (i64 ptrtoint (i64* @missing to i64), i64 64), i64 6))
  call void @print(i64 and (i64 or (i64 ptrtoint (i64* @missing to i64), i64 3), i64 3))
  call void @print(i64 zext (i1 icmp eq (i64 mul (i64 ptrtoint (i64* @missing to i64), i64 3), i64 0) to i64))
  switch i32 %choice, label %chosen [ i32 0, label %done
                                      i32 1, label %done ]
chosen:
  br label %done
done:
  %number = phi i64 [ 1, %chosen ], [ lshr (i64 ptrtoint (i8* @byte to i64), i64 60), %entry ], [ lshr (i64 ptrtoint (i8* @byte to i64), i64 60), %entry ]
  %address = phi i64* [ null, %entry ], [ null, %entry ], [ select (i1 icmp eq (i64* @missing, i64* null), i64* @other, i64* @missing), %chosen ]
  call void @print(i64 %number)
  %value = load i64, i64* %address
  call void @print(i64 %value)
  ret void
}

; These accesses are aligned to 8 bytes only.
define void @move_wide(i128* %from) noinline {
  %value = load i128, i128* %from
  %to = getelementptr i128, i128* %from, i64 1
  store i128 %value, i128* %to
  ret void
}

define i32 @main() {
  call void @copies()
  call void @constants(i32 2)
  %odd = bitcast i64* getelementptr ([6 x i64], [6 x i64]* @words, i64 0, i64 1) to i128*
  call void @move_wide(i128* %odd)
  ret i32 0
}
