; tenure_throw carries a reference through cleanups and native frames, with no C++ library.

@Box = constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
@format = private constant [5 x i8] c"%ld\0A\00"
@numbers = private global [2 x i64] [i64 2, i64 1]

declare ptr addrspace(1) @tenure.alloc(ptr, i64)
declare void @tenure_throw(ptr addrspace(1)) noreturn
declare ptr addrspace(1) @tenure_catch(ptr)
declare i32 @tenure_personality(...)
declare void @tenure_collect()
declare i32 @printf(ptr, ...)
declare void @qsort(ptr, i64, i64, ptr)

define internal void @print(ptr addrspace(1) %box) gc "tenure" {
  call void @tenure_collect()
  %value = load i64, ptr addrspace(1) %box
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

define internal ptr addrspace(1) @box(i64 %value) noinline gc "tenure" {
  %box = call ptr addrspace(1) @tenure.alloc(ptr @Box, i64 0)
  store i64 %value, ptr addrspace(1) %box
  ret ptr addrspace(1) %box
}

define internal i32 @compare(ptr %left, ptr %right) gc "tenure" personality ptr @tenure_personality {
  %kept = call ptr addrspace(1) @box(i64 1)
  %error = call ptr addrspace(1) @box(i64 2)
  invoke void @tenure_throw(ptr addrspace(1) %error) to label %never unwind label %clean
never:
  unreachable
clean:
  %passing = landingpad { ptr, i32 } cleanup
  call void @print(ptr addrspace(1) %kept)
  resume { ptr, i32 } %passing
}

define i32 @main() gc "tenure" personality ptr @tenure_personality {
  %own = call ptr addrspace(1) @box(i64 3)
  invoke void @qsort(ptr @numbers, i64 2, i64 8, ptr @compare) to label %sorted unwind label %catch
sorted:
  ret i32 1
catch:
  %pair = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pair, 0
  %error = call ptr addrspace(1) @tenure_catch(ptr %exception)
  call void @print(ptr addrspace(1) %error)
  call void @print(ptr addrspace(1) %own)
  ret i32 0
}
