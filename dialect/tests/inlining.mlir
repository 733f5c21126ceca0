// The dialect's operations inline, also into a pin, unless that would grow the stack in a loop.
// RUN: tenure-opt %s --inline | FileCheck %s

func.func private @use(!gc.ptr<none>)

func.func private @fixed() {
  %slot = gc.alloca i64
  %any = gc.cast %slot : !gc.ptr<i64> to !gc.ptr<none>
  call @use(%any) : (!gc.ptr<none>) -> ()
  return
}

func.func private @dynamic(%n: i64) {
  %slot = gc.alloca !gc.array<? x i64>, %n
  %any = gc.cast %slot : !gc.ptr<!gc.array<? x i64>> to !gc.ptr<none>
  call @use(%any) : (!gc.ptr<none>) -> ()
  return
}

// CHECK-LABEL: @caller
// CHECK-NEXT: gc.pin
// CHECK-NEXT: gc.alloca i64
// CHECK: call @dynamic
func.func @caller(%object: !gc.ref<i8>, %n: i64) {
  gc.pin %object as %raw : !gc.ref<i8> {
    func.call @fixed() : () -> ()
    func.call @dynamic(%n) : (i64) -> ()
    gc.yield
  }
  return
}

func.func private @next()

func.func private @ends_by_a_call() {
  %next = func.constant @next : () -> ()
  gc.tail_call %next() : () -> ()
}

// CHECK: gc.tail_call %{{.+}}() : () -> ()
// CHECK-LABEL: @goes_on_after
// CHECK-NEXT: call @ends_by_a_call
func.func @goes_on_after() {
  call @ends_by_a_call() : () -> ()
  call @next() : () -> ()
  return
}

// A generator's frame cannot keep a stack slot across a suspension.
func.func private @with_slot() {
  %slot = gc.alloca i64
  %any = gc.cast %slot : !gc.ptr<i64> to !gc.ptr<none>
  func.call @use(%any) : (!gc.ptr<none>) -> ()
  return
}

// CHECK-LABEL: @generator
// CHECK-NEXT: call @with_slot
func.func @generator(%n: i64) -> !gc.ref<() -> i64> attributes {garbageCollector = "tenure"} {
  func.call @with_slot() : () -> ()
  gc.produce %n : i64
  gc.finish
}
