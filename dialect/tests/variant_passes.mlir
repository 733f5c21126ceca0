// The dialect's passes and upstream's see through variants.
// RUN: tenure-opt %s --gc-forward-stores | FileCheck %s --check-prefix=FORWARD
// RUN: tenure-opt %s --gc-expand-switches --gc-escape-analysis | FileCheck %s --check-prefix=ESCAPE
// RUN: tenure-opt %s --sroa --mem2reg | FileCheck %s --check-prefix=SLOTS
// RUN: tenure-opt %s --gc-check-frees --verify-diagnostics

!Cell = !gc.ref<i64>
!Option = !gc.variant<Option {None, Some(!Cell)}>
!Holder = !gc.record<Holder {n: i64, option: !Option}>

// FORWARD-LABEL: @into_arms(
// FORWARD: %[[ZERO:.*]] = gc.zero : !Option
// FORWARD: case None {
// FORWARD-NEXT: gc.yield %[[ZERO]]
// FORWARD: gc.store %arg0
// FORWARD-NEXT: gc.yield %arg0
// FORWARD: gc.load
func.func @into_arms(%option: !Option) -> (!Option, !Option) {
  %place = gc.new !Option
  %fresh = gc.load %place : !gc.ref<!Option>
  %seen = gc.switch %option : !Option -> !Option
  case None { gc.yield %fresh : !Option }
  default {
    gc.store %option to %place : !gc.ref<!Option>
    %stored = gc.load %place : !gc.ref<!Option>
    gc.yield %stored : !Option
  }
  %after = gc.load %place : !gc.ref<!Option>
  return %seen, %after : !Option, !Option
}

// ESCAPE-LABEL: @only_taken_apart(
// ESCAPE-NOT: {{gc.new|gc.alloca|gc.load|gc.make}}
func.func @only_taken_apart(%n: i64) -> i64 {
  %cell = gc.new i64
  gc.store %n to %cell : !Cell
  %place = gc.new !Option
  %some = gc.make Some(%cell) : !Option
  gc.store %some to %place : !gc.ref<!Option>
  %option = gc.load %place : !gc.ref<!Option>
  %result = gc.switch %option : !Option -> i64
  case Some(%held) {
    %value = gc.load %held : !Cell
    gc.yield %value : i64
  }
  case None { gc.yield %n : i64 }
  return %result : i64
}

// ESCAPE-LABEL: @returned(
// ESCAPE: gc.new i64
func.func @returned() -> !Option {
  %cell = gc.new i64
  %some = gc.make Some(%cell) : !Option
  return %some : !Option
}

// SLOTS-LABEL: @promoted(
// SLOTS-NEXT: return %arg0
func.func @promoted(%option: !Option) -> !Option {
  %holder = gc.alloca !Holder
  %field = gc.field %holder[option] : !gc.ptr<!Holder>
  gc.store %option to %field : !gc.ptr<!Option>
  %again = gc.load %field : !gc.ptr<!Option>
  return %again : !Option
}

func.func @freed_in_every_arm(%option: !Option, %all: !gc.heap<i64>, %some: !gc.heap<i64>) {
  gc.switch %option : !Option
  case None {
    gc.freemem %all : !gc.heap<i64>
    gc.freemem %some : !gc.heap<i64>
  }
  default {
    // expected-note @below {{it is freed here}}
    gc.freemem %all : !gc.heap<i64>
  }
  gc.freemem %some : !gc.heap<i64>
  // expected-warning @below {{this block is freed twice}}
  gc.freemem %all : !gc.heap<i64>
  return
}
