; An import means the same after --canonicalize, --cse and --inline.
; RUN: tenure-translate --import-llvm %s | tenure-opt --inline --canonicalize --cse \
; RUN:   | tenure-translate --mlir-to-llvmir | FileCheck %s

target datalayout = "ni:10:11"

declare void @collect() gc "tenure"
declare void @use(i64, ptr)

define internal i64 @address(ptr addrspace(1) %object) {
  %address = ptrtoint ptr addrspace(1) %object to i64
  ret i64 %address
}

; The object may move between the casts.
; CHECK-LABEL: @addresses
; CHECK-NEXT: ptrtoint ptr addrspace(1) %0
; CHECK-NEXT: addrspacecast ptr %1
; CHECK-NEXT: call void @use
; CHECK-NEXT: call void @collect
; CHECK-NEXT: ptrtoint ptr addrspace(1) %0
; CHECK-NEXT: addrspacecast ptr addrspace(1)
define void @addresses(ptr addrspace(1) %object, ptr %raw) gc "tenure" {
  %before = call i64 @address(ptr addrspace(1) %object)
  %managed = addrspacecast ptr %raw to ptr addrspace(1)
  call void @use(i64 %before, ptr %raw)
  call void @collect()
  %after = call i64 @address(ptr addrspace(1) %object)
  %back = addrspacecast ptr addrspace(1) %managed to ptr
  call void @use(i64 %after, ptr %back)
  ret void
}

; Assembly may write memory even without `sideeffect`.
; CHECK-LABEL: @assembly
; CHECK-NEXT: load
; CHECK-NEXT: call void asm "incl $0"
; CHECK-NEXT: load
define i32 @assembly(ptr %p) {
  %before = load i32, ptr %p
  call void asm "incl $0", "=*m"(ptr elementtype(i32) %p)
  %after = load i32, ptr %p
  %change = sub i32 %after, %before
  ret i32 %change
}

define void @clear(ptr %p) {
  tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}

define void @wide() "target-features"="+avx2" {
  call void @collect()
  ret void
}

; CHECK-LABEL: @inlining
; CHECK: {{^  }}call void @llvm.memset
; CHECK: call void @clear(ptr %1) #
; CHECK: call void @clear(ptr %1) [ "deopt"() ]
; CHECK: call void @wide()
define void @inlining() {
  %slot = alloca i64
  call void @clear(ptr %slot)
  call void @clear(ptr %slot) "gc-leaf-function"
  call void @clear(ptr %slot) ["deopt"()]
  call void @wide()
  ret void
}

; An unused statepoint or relocation stays, and two equal ones stay two.
; CHECK-LABEL: @statepoints
; CHECK-COUNT-2: call token
; CHECK-NEXT: gc.relocate
define void @statepoints(ptr addrspace(1) %p) gc "statepoint-example" {
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @collect, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @collect, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %q = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: @other_collectors
; CHECK-COUNT-2: ptrtoint ptr addrspace(10)
define i1 @other_collectors(ptr addrspace(10) %object) {
  %before = ptrtoint ptr addrspace(10) %object to i64
  call void @collect()
  %after = ptrtoint ptr addrspace(10) %object to i64
  %same = icmp eq i64 %before, %after
  ret i1 %same
}

; It may raise an exception.
; CHECK-LABEL: @strict
; CHECK-NEXT: constrained.fptrunc
define void @strict(double %x) strictfp {
  %unused = call float @llvm.experimental.constrained.fptrunc.f32.f64(double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

define ghccc void @jump(ptr %next) {
  tail call ghccc void %next(ptr %next)
  ret void
}

; CHECK-LABEL: @tail_calls
; CHECK-NEXT: tail call ghccc void @jump
define ghccc void @tail_calls(ptr %next) {
  tail call ghccc void @jump(ptr %next)
  ret void
}

@saved = global ptr null

define void @saves(ptr noalias %p) {
  store ptr %p, ptr @saved
  call void @collect()
  ret void
}

; The call may reach the argument through the global.
; CHECK-LABEL: @escapes
; CHECK: store ptr %0, ptr @saved
; CHECK-NEXT: call void @collect(){{$}}
define void @escapes(ptr %p) {
  call void @saves(ptr %p)
  ret void
}
