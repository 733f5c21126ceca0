"""Sources that the tests share."""

import tenure

DECLARATIONS = """
@cell = linkonce_odr constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @tenure_collect()
"""

BOX = """
define ptr addrspace(1) @box(i64 %n) {
  %cell = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
  store i64 %n, ptr addrspace(1) %cell
  ret ptr addrspace(1) %cell
}
"""

ROUND_TRIP = """
declare ptr addrspace(1) @box(i64)
define i64 @round_trip(i64 %n) {
  %cell = call ptr addrspace(1) @box(i64 %n)
  call void @tenure_collect()
  %read = load i64, ptr addrspace(1) %cell
  ret i64 %read
}
"""

# LLVM ends the process on this.
UNSELECTABLE = """
declare i32 @llvm.amdgcn.workitem.id.x()
define i32 @main() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}
"""


def managed(text, name=None):
    return tenure.Source(DECLARATIONS + text, name).mark(managed=True)
