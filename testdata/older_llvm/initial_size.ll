; A product that LLVM 19 leaves unfolded, where there can be no instruction.

@size = global i32 mul (i32 ptrtoint (ptr getelementptr (i64, ptr null, i32 1) to i32), i32 3)

define i32 @main() {
  %size = load volatile i32, ptr @size
  %status = sub i32 %size, 24
  ret i32 %status
}
