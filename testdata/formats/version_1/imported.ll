; What imported.mlir was imported from. MLIR has no place for much of it but the residue.
source_filename = "imported.ll"

module asm "# own text"

@Box.layout = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@counter = thread_local(initialexec) global i64 0, !own.tag !0

declare ptr addrspace(1) @tenure.alloc(ptr, i64)

define i32 @main() "own-key"="value" gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @Box.layout, i64 0)
  %field = load i64, ptr addrspace(1) %box, !own.hint !0
  %differs = icmp samesign ugt i64 %field, 0
  %status = zext i1 %differs to i32
  ret i32 %status
}

!own.list = !{!0}
!0 = !{!"text", i64 7}
