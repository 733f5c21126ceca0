; Copies whose tags LLVM loses, or that it turns into integers. copies.ll runs them.

declare void @safepoint()

define void @memcpy8(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 8, i1 false)
  ret void
}

define void @atomic_memcpy8(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  call void @llvm.memcpy.element.unordered.atomic.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 8, i32 8)
  ret void
}

define void @slp_copy(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %s0 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 0
  %d0 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 0
  %v0 = load ptr addrspace(1), ptr addrspace(1) %s0, align 8
  store ptr addrspace(1) %v0, ptr addrspace(1) %d0, align 8
  %s1 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 8
  %d1 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 8
  %v1 = load ptr addrspace(1), ptr addrspace(1) %s1, align 8
  store ptr addrspace(1) %v1, ptr addrspace(1) %d1, align 8
  %s2 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 16
  %d2 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 16
  %v2 = load ptr addrspace(1), ptr addrspace(1) %s2, align 8
  store ptr addrspace(1) %v2, ptr addrspace(1) %d2, align 8
  %s3 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 24
  %d3 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 24
  %v3 = load ptr addrspace(1), ptr addrspace(1) %s3, align 8
  store ptr addrspace(1) %v3, ptr addrspace(1) %d3, align 8
  ret void
}

define void @slp_copy_atomic(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %s0 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 0
  %d0 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 0
  %v0 = load atomic ptr addrspace(1), ptr addrspace(1) %s0 unordered, align 8
  store atomic ptr addrspace(1) %v0, ptr addrspace(1) %d0 unordered, align 8
  %s1 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 8
  %d1 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 8
  %v1 = load atomic ptr addrspace(1), ptr addrspace(1) %s1 unordered, align 8
  store atomic ptr addrspace(1) %v1, ptr addrspace(1) %d1 unordered, align 8
  %s2 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 16
  %d2 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 16
  %v2 = load atomic ptr addrspace(1), ptr addrspace(1) %s2 unordered, align 8
  store atomic ptr addrspace(1) %v2, ptr addrspace(1) %d2 unordered, align 8
  %s3 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 24
  %d3 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 24
  %v3 = load atomic ptr addrspace(1), ptr addrspace(1) %s3 unordered, align 8
  store atomic ptr addrspace(1) %v3, ptr addrspace(1) %d3 unordered, align 8
  ret void
}

define void @null_fields(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %s0 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 0
  %d0 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 0
  store ptr addrspace(1) null, ptr addrspace(1) %d0, align 8
  %s1 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 8
  %d1 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 8
  store ptr addrspace(1) null, ptr addrspace(1) %d1, align 8
  %s2 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 16
  %d2 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 16
  store ptr addrspace(1) null, ptr addrspace(1) %d2, align 8
  %s3 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 24
  %d3 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 24
  store ptr addrspace(1) null, ptr addrspace(1) %d3, align 8
  ret void
}

define void @null_fields_atomic(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %s0 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 0
  %d0 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 0
  store atomic ptr addrspace(1) null, ptr addrspace(1) %d0 unordered, align 8
  %s1 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 8
  %d1 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 8
  store atomic ptr addrspace(1) null, ptr addrspace(1) %d1 unordered, align 8
  %s2 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 16
  %d2 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 16
  store atomic ptr addrspace(1) null, ptr addrspace(1) %d2 unordered, align 8
  %s3 = getelementptr inbounds i8, ptr addrspace(1) %s, i64 24
  %d3 = getelementptr inbounds i8, ptr addrspace(1) %d, i64 24
  store atomic ptr addrspace(1) null, ptr addrspace(1) %d3 unordered, align 8
  ret void
}

define void @aggregate_copy(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %v = load { ptr addrspace(1), i8, ptr addrspace(1) }, ptr addrspace(1) %s, align 8
  store { ptr addrspace(1), i8, ptr addrspace(1) } %v, ptr addrspace(1) %d, align 8
  ret void
}

define void @sroa_memcpy_temp(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %t = alloca ptr addrspace(1)
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %t, ptr addrspace(1) align 8 %s, i64 8, i1 false)
  call void @safepoint()
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %d, ptr align 8 %t, i64 8, i1 false)
  ret void
}

define void @sroa_struct_temp(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  %t = alloca { ptr addrspace(1), i64 }
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %t, ptr addrspace(1) align 8 %s, i64 16, i1 false)
  call void @safepoint()
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %d, ptr align 8 %t, i64 16, i1 false)
  ret void
}

define ptr addrspace(1) @gvn_int_to_ref(ptr addrspace(1) %p, ptr %o) gc "tenure" {
  %i = load i64, ptr addrspace(1) %p
  %r = load ptr addrspace(1), ptr addrspace(1) %p
  store i64 %i, ptr %o
  call void @safepoint()
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @gvn_memcpy8_then_load(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 8, i1 false)
  %r = load ptr addrspace(1), ptr addrspace(1) %d
  call void @safepoint()
  ret ptr addrspace(1) %r
}


define void @tagged(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 %n, i1 false)
  ret void
}

define void @tagged_atomic(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.element.unordered.atomic.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 %n, i32 8)
  ret void
}

; A front end's own copy functions, which arrays.ll defines.
declare void @llvm.gcx.copy(ptr addrspace(1), ptr addrspace(1), i64) nounwind willreturn memory(argmem: readwrite)
declare void @gcx_copy(ptr addrspace(1), ptr addrspace(1), i64) nounwind willreturn memory(argmem: readwrite) "gc-leaf-function"

define void @unknown_intrinsic(ptr addrspace(1) %d, ptr addrspace(1) %s, i1 %c) gc "tenure" {
  br i1 %c, label %a, label %b
a:
  call void @llvm.gcx.copy(ptr addrspace(1) elementtype(ptr addrspace(1)) %d, ptr addrspace(1) elementtype(ptr addrspace(1)) %s, i64 8)
  ret void
b:
  call void @llvm.gcx.copy(ptr addrspace(1) elementtype(i64) %d, ptr addrspace(1) elementtype(i64) %s, i64 8)
  ret void
}

define void @declared(ptr addrspace(1) %d, ptr addrspace(1) %s) gc "tenure" {
  call void @gcx_copy(ptr addrspace(1) "gc-elem"="ref" %d, ptr addrspace(1) %s, i64 8)
  ret void
}

define void @volatile_memcpy(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 8, i1 true)
  ret void
}

define void @et_n(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 %n, i1 false)
  ret void
}

define void @et_8(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 8, i1 false)
  ret void
}

define void @et_16(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 16, i1 false)
  ret void
}

define void @et_forward(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
  %t = alloca [64 x i8], align 8
  call void @llvm.memcpy.p0.p1.i64(ptr elementtype(ptr addrspace(1)) align 8 %t, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 64, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr elementtype(ptr addrspace(1)) align 8 %t, i64 64, i1 false)
  ret void
}

define void @et_merge(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n, i1 %c) gc "tenure" {
  br i1 %c, label %a, label %b
a:
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %d, ptr addrspace(1) elementtype(ptr addrspace(1)) align 8 %s, i64 %n, i1 false)
  ret void
b:
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 %n, i1 false)
  ret void
}

define void @str_n(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) "gc-elem"="ref" align 8 %d, ptr addrspace(1) "gc-elem"="ref" align 8 %s, i64 %n, i1 false)
  ret void
}

define void @str_8(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) "gc-elem"="ref" align 8 %d, ptr addrspace(1) "gc-elem"="ref" align 8 %s, i64 8, i1 false)
  ret void
}

define void @str_16(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) "gc-elem"="ref" align 8 %d, ptr addrspace(1) "gc-elem"="ref" align 8 %s, i64 16, i1 false)
  ret void
}

define void @str_forward(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
  %t = alloca [64 x i8], align 8
  call void @llvm.memcpy.p0.p1.i64(ptr "gc-elem"="ref" align 8 %t, ptr addrspace(1) "gc-elem"="ref" align 8 %s, i64 64, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) "gc-elem"="ref" align 8 %d, ptr "gc-elem"="ref" align 8 %t, i64 64, i1 false)
  ret void
}

define void @str_merge(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n, i1 %c) gc "tenure" {
  br i1 %c, label %a, label %b
a:
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) "gc-elem"="ref" align 8 %d, ptr addrspace(1) "gc-elem"="ref" align 8 %s, i64 %n, i1 false)
  ret void
b:
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 %n, i1 false)
  ret void
}

define void @md_n(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 %n, i1 false), !gc.elem !0
  ret void
}

define void @md_8(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 8, i1 false), !gc.elem !0
  ret void
}

define void @md_16(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n) gc "tenure" {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 16, i1 false), !gc.elem !0
  ret void
}

define void @md_forward(ptr addrspace(1) noalias %d, ptr addrspace(1) noalias %s, i64 %n) gc "tenure" {
  %t = alloca [64 x i8], align 8
  call void @llvm.memcpy.p0.p1.i64(ptr  align 8 %t, ptr addrspace(1) align 8 %s, i64 64, i1 false), !gc.elem !0
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %d, ptr  align 8 %t, i64 64, i1 false), !gc.elem !0
  ret void
}

define void @md_merge(ptr addrspace(1) %d, ptr addrspace(1) %s, i64 %n, i1 %c) gc "tenure" {
  br i1 %c, label %a, label %b
a:
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 %n, i1 false), !gc.elem !0
  ret void
b:
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %d, ptr addrspace(1) align 8 %s, i64 %n, i1 false)
  ret void
}

!0 = !{}
