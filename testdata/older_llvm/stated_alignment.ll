; For LLVM 16, but with a layout that aligns an i128 as later ones do.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i128 @second(ptr %pair) {
  %field = getelementptr { i64, i128 }, ptr %pair, i64 0, i32 1
  %value = load i128, ptr %field
  ret i128 %value
}
