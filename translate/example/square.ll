; RUN: optimize %s | FileCheck %s

; CHECK:      define i64 @square(ptr addrspace(1) %0) gc "mine"
; CHECK-NEXT:   %2 = load i64, {{.*}} !own.hint
; CHECK-NEXT:   mul i64 %2, %2
define i64 @square(ptr addrspace(1) %box) gc "mine" {
  %first = load i64, ptr addrspace(1) %box, !own.hint !{}
  %second = load i64, ptr addrspace(1) %box, !own.hint !{}
  %product = mul i64 %first, %second
  ret i64 %product
}
