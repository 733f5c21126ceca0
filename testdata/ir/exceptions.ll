; C++ exceptions through managed frames, native frames and back, with references live into pads.

declare ptr addrspace(1) @cell(i64)
declare ptr addrspace(1) @count_from(i64, i64)
declare void @safepoint() gc "tenure"
declare void @print(i64)
declare void @show(ptr addrspace(1))
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare void @qsort(ptr, i64, i64, ptr)

@_ZTIl = external constant ptr
@numbers = global [2 x i64] [i64 2, i64 1]

; Collects, then throws %value unless it is zero.
define void @fail(i64 %value) noinline gc "tenure" {
  call void @safepoint()
  %succeeds = icmp eq i64 %value, 0
  br i1 %succeeds, label %done, label %throw
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store i64 %value, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIl, ptr null)
  unreachable
done:
  ret void
}

define ptr addrspace(1) @clean_up(ptr addrspace(1) %kept, i64 %value) noinline gc "tenure" personality ptr @__gxx_personality_v0 {
  invoke void @fail(i64 %value) to label %done unwind label %pad
done:
  ret ptr addrspace(1) %kept
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @show(ptr addrspace(1) %kept)
  call void @safepoint()
  resume { ptr, i32 } %thrown
}

; A token pad cannot resume, so this one is never reached.
define ptr addrspace(1) @token_pad(ptr addrspace(1) %kept) noinline gc "tenure" personality ptr @__gxx_personality_v0 {
  invoke void @fail(i64 0) to label %done unwind label %pad
done:
  ret ptr addrspace(1) %kept
pad:
  %thrown = landingpad token cleanup
  ret ptr addrspace(1) null
}

; This one catches.
define ptr addrspace(1) @token_catch(ptr addrspace(1) %kept) noinline gc "tenure" personality ptr @__gxx_personality_v0 {
  invoke void @fail(i64 1) to label %done unwind label %pad
done:
  ret ptr addrspace(1) null
pad:
  %thrown = landingpad token catch ptr null
  ret ptr addrspace(1) %kept
}

define internal i32 @throwing_comparison(ptr %left, ptr %right) gc "tenure" {
  call void @fail(i64 7)
  ret i32 0
}

; Three invokes share a pad, into which a pointer far outside its object is live.
define void @catch(i64 %first, i64 %second, i64 %distance) noinline gc "tenure" personality ptr @__gxx_personality_v0 {
entry:
  %words = call ptr addrspace(1) @count_from(i64 50, i64 2)
  %far = getelementptr i8, ptr addrspace(1) %words, i64 %distance
  %a = call ptr addrspace(1) @cell(i64 2)
  %b = invoke ptr addrspace(1) @clean_up(ptr addrspace(1) %a, i64 %first) to label %second_call unwind label %pad
second_call:
  %c = call ptr addrspace(1) @cell(i64 4)
  invoke void @fail(i64 %second) to label %third_call unwind label %pad
third_call:
  invoke void @qsort(ptr @numbers, i64 2, i64 8, ptr @throwing_comparison) to label %done unwind label %pad
done:
  ret void
pad:
  %which = phi ptr addrspace(1) [ %a, %entry ], [ %c, %second_call ], [ %b, %third_call ]
  %thrown = landingpad { ptr, i32 } catch ptr @_ZTIl
  %exception = extractvalue { ptr, i32 } %thrown, 0
  %payload = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i64, ptr %payload
  call void @__cxa_end_catch()
  call void @safepoint()
  call void @print(i64 %value)
  call void @show(ptr addrspace(1) %which)
  %near = getelementptr i8, ptr addrspace(1) %far, i64 -1000000
  call void @show(ptr addrspace(1) %near)
  ret void
}

define i32 @main() gc "tenure" {
  %one = call ptr addrspace(1) @cell(i64 1)
  %cleaned = call ptr addrspace(1) @clean_up(ptr addrspace(1) %one, i64 0)
  %token = call ptr addrspace(1) @token_pad(ptr addrspace(1) %cleaned)
  call void @show(ptr addrspace(1) %token)
  call void @catch(i64 3, i64 0, i64 1000000)
  call void @catch(i64 0, i64 5, i64 1000008)
  call void @catch(i64 0, i64 0, i64 1000000)
  %nine = call ptr addrspace(1) @cell(i64 9)
  %caught = call ptr addrspace(1) @token_catch(ptr addrspace(1) %nine)
  call void @show(ptr addrspace(1) %caught)
  ret i32 0
}
