; Runs each loop of loop_kernels.ll for 21 iterations, from a young array into an old one.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @make(i64, i64)
declare ptr addrspace(1) @target(i64)
declare void @report(ptr addrspace(1), i64)
declare void @copy(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_mayalias(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_atomic(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @shift(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @shift_up(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @smear(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @fill_null(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @fill_null_atomic(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @fill_ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_struct(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_array1(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @fill_struct(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_struct_memcpy(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_vector(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)
declare void @copy_i64_atomic(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i64)

define void @run(ptr %kernel, i64 %period) noinline gc "tenure" {
  %to = call ptr addrspace(1) @target(i64 %period)
  %from = call ptr addrspace(1) @make(i64 %period, i64 1000)
  %filler = call ptr addrspace(1) @cell(i64 7)
  call void %kernel(ptr addrspace(1) %to, ptr addrspace(1) %from, ptr addrspace(1) %filler, i64 21)
  call void @report(ptr addrspace(1) %to, i64 %period)
  ret void
}

define i32 @main() gc "tenure" {
  call void @run(ptr @copy, i64 1)
  call void @run(ptr @copy_mayalias, i64 1)
  call void @run(ptr @copy_atomic, i64 1)
  call void @run(ptr @shift, i64 1)
  call void @run(ptr @shift_up, i64 1)
  call void @run(ptr @smear, i64 1)
  call void @run(ptr @fill_null, i64 1)
  call void @run(ptr @fill_null_atomic, i64 1)
  call void @run(ptr @fill_ref, i64 1)
  call void @run(ptr @copy_struct, i64 2)
  call void @run(ptr @copy_array1, i64 1)
  call void @run(ptr @fill_struct, i64 2)
  call void @run(ptr @copy_struct_memcpy, i64 2)
  call void @run(ptr @copy_vector, i64 1)
  call void @run(ptr @copy_i64_atomic, i64 3)
  ret i32 0
}
