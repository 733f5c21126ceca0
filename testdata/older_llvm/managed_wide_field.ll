; LLVM 14 puts the second field at offset 8, and its front end may count on that.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i128 @second({ i64, i128 } addrspace(1)* %pair) gc "tenure" {
  %field = getelementptr { i64, i128 }, { i64, i128 } addrspace(1)* %pair, i64 0, i32 1
  %value = load i128, i128 addrspace(1)* %field
  ret i128 %value
}
