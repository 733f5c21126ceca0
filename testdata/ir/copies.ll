; Runs each copy of copy_kernels.ll from a young array into an old one.

declare void @show(ptr addrspace(1))
declare ptr addrspace(1) @make(i64, i64)
declare ptr addrspace(1) @target(i64)
declare void @report(ptr addrspace(1), i64)
declare void @memcpy8(ptr addrspace(1), ptr addrspace(1))
declare void @atomic_memcpy8(ptr addrspace(1), ptr addrspace(1))
declare void @slp_copy(ptr addrspace(1), ptr addrspace(1))
declare void @slp_copy_atomic(ptr addrspace(1), ptr addrspace(1))
declare void @null_fields(ptr addrspace(1), ptr addrspace(1))
declare void @null_fields_atomic(ptr addrspace(1), ptr addrspace(1))
declare void @aggregate_copy(ptr addrspace(1), ptr addrspace(1))
declare void @sroa_memcpy_temp(ptr addrspace(1), ptr addrspace(1))
declare void @sroa_struct_temp(ptr addrspace(1), ptr addrspace(1))
declare void @volatile_memcpy(ptr addrspace(1), ptr addrspace(1))
declare void @tagged(ptr addrspace(1), ptr addrspace(1), i64)
declare void @tagged_atomic(ptr addrspace(1), ptr addrspace(1), i64)
declare void @et_n(ptr addrspace(1), ptr addrspace(1), i64)
declare void @et_8(ptr addrspace(1), ptr addrspace(1), i64)
declare void @et_16(ptr addrspace(1), ptr addrspace(1), i64)
declare void @et_forward(ptr addrspace(1), ptr addrspace(1), i64)
declare void @str_n(ptr addrspace(1), ptr addrspace(1), i64)
declare void @str_8(ptr addrspace(1), ptr addrspace(1), i64)
declare void @str_16(ptr addrspace(1), ptr addrspace(1), i64)
declare void @str_forward(ptr addrspace(1), ptr addrspace(1), i64)
declare void @md_n(ptr addrspace(1), ptr addrspace(1), i64)
declare void @md_8(ptr addrspace(1), ptr addrspace(1), i64)
declare void @md_16(ptr addrspace(1), ptr addrspace(1), i64)
declare void @md_forward(ptr addrspace(1), ptr addrspace(1), i64)
declare void @et_merge(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare void @str_merge(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare void @md_merge(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare ptr addrspace(1) @gvn_int_to_ref(ptr addrspace(1), ptr)
declare ptr addrspace(1) @gvn_memcpy8_then_load(ptr addrspace(1), ptr addrspace(1))

define void @run(ptr %kernel, i64 %period) noinline gc "tenure" {
  %to = call ptr addrspace(1) @target(i64 %period)
  %from = call ptr addrspace(1) @make(i64 %period, i64 1000)
  call void %kernel(ptr addrspace(1) %to, ptr addrspace(1) %from)
  call void @report(ptr addrspace(1) %to, i64 %period)
  ret void
}

define void @run_sized(ptr %kernel, i64 %period) noinline gc "tenure" {
  %to = call ptr addrspace(1) @target(i64 %period)
  %from = call ptr addrspace(1) @make(i64 %period, i64 1000)
  call void %kernel(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 320)
  call void @report(ptr addrspace(1) %to, i64 %period)
  ret void
}

define void @run_either(ptr %kernel, i64 %period, i1 %which) noinline gc "tenure" {
  %to = call ptr addrspace(1) @target(i64 %period)
  %from = call ptr addrspace(1) @make(i64 %period, i64 1000)
  call void %kernel(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 320, i1 %which)
  call void @report(ptr addrspace(1) %to, i64 %period)
  ret void
}

define i32 @main() gc "tenure" {
  %scratch = alloca i64
  call void @run(ptr @memcpy8, i64 1)
  call void @run(ptr @atomic_memcpy8, i64 1)
  call void @run(ptr @slp_copy, i64 1)
  call void @run(ptr @slp_copy_atomic, i64 1)
  call void @run(ptr @null_fields, i64 1)
  call void @run(ptr @null_fields_atomic, i64 1)
  call void @run(ptr @aggregate_copy, i64 2)
  call void @run(ptr @sroa_memcpy_temp, i64 1)
  call void @run(ptr @sroa_struct_temp, i64 2)
  call void @run(ptr @volatile_memcpy, i64 1)
  call void @run_sized(ptr @tagged, i64 1)
  call void @run_sized(ptr @tagged_atomic, i64 1)
  call void @run_sized(ptr @et_n, i64 1)
  call void @run_sized(ptr @et_8, i64 1)
  call void @run_sized(ptr @et_16, i64 1)
  call void @run_sized(ptr @et_forward, i64 1)
  call void @run_sized(ptr @str_n, i64 1)
  call void @run_sized(ptr @str_8, i64 1)
  call void @run_sized(ptr @str_16, i64 1)
  call void @run_sized(ptr @str_forward, i64 1)
  call void @run_sized(ptr @md_n, i64 1)
  call void @run_sized(ptr @md_8, i64 1)
  call void @run_sized(ptr @md_16, i64 1)
  call void @run_sized(ptr @md_forward, i64 1)
  call void @run_either(ptr @et_merge, i64 1, i1 true)
  call void @run_either(ptr @et_merge, i64 1, i1 false)
  call void @run_either(ptr @str_merge, i64 1, i1 true)
  call void @run_either(ptr @str_merge, i64 1, i1 false)
  call void @run_either(ptr @md_merge, i64 1, i1 true)
  call void @run_either(ptr @md_merge, i64 1, i1 false)

  %to = call ptr addrspace(1) @target(i64 1)
  %from = call ptr addrspace(1) @make(i64 1, i64 1000)
  %copied = call ptr addrspace(1) @gvn_memcpy8_then_load(ptr addrspace(1) %to, ptr addrspace(1) %from)
  call void @show(ptr addrspace(1) %copied)
  %young = call ptr addrspace(1) @make(i64 1, i64 2000)
  %loaded = call ptr addrspace(1) @gvn_int_to_ref(ptr addrspace(1) %young, ptr %scratch)
  call void @show(ptr addrspace(1) %loaded)
  ret i32 0
}
