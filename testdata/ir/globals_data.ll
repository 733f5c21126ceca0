; A module with no function, and so no gc name.

@elsewhere = global ptr addrspace(1) null
@foreign = addrspace(1) global { i64, ptr addrspace(1) } { i64 7, ptr addrspace(1) null }
