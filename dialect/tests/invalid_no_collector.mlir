// With no collector, whatever needs one is refused, with what to write instead.

// RUN: tenure-opt %s --split-input-file --tenure-lower-to-llvm=no-collector --verify-diagnostics

// expected-error @+1 {{'gc.static' needs Tenure's collector, but 'no-collector' is set: use gc.global}}
gc.static @object : i64
// expected-error @+1 {{keep the type's code in a field}}
gc.layout i64 = 7

func.func @objects(%any: !gc.ref<none>, %bytes: !gc.ref<!gc.array<? x i8>>, %n: i64)
    attributes {garbageCollector = "statepoint-example"} {
  // expected-error @+1 {{use gc.allocmem and gc.freemem, or gc.alloca}}
  %new = gc.new i64
  // expected-error @+1 {{keep the type's code in a field}}
  %word = gc.word %any : !gc.ref<none> -> i64
  // expected-error @+1 {{keep the type's code in a field}}
  %is = gc.is_instance %any of i64 : !gc.ref<none>
  // expected-error @+1 {{use a record with a field for the integer}}
  %tagged = gc.tag %n : !gc.ref<none>
  // expected-error @+1 {{use a record with a field for the integer}}
  %integer = gc.untag %any : !gc.ref<none>
  // expected-error @+1 {{use a record with a field for the integer}}
  %is_integer = gc.is_immediate %any : !gc.ref<none>
  // expected-error @+1 {{remove it}}
  gc.safepoint
  // expected-error @+1 {{remove it}}
  gc.keep_alive %any : !gc.ref<none>
  // expected-error @+1 {{only Tenure's objects record their length}}
  %length = gc.length %bytes : !gc.ref<!gc.array<? x i8>>
  // expected-error @+1 {{a record, array, box or variant value would hide its references}}
  %box = gc.embox %bytes : !gc.ref<!gc.array<? x i8>>
  // expected-error @+1 {{keep the data in a block}}
  gc.pin %new as %raw : !gc.ref<i64> {
    gc.yield
  }
  return
}

// -----

!Pair = !gc.record<Pair {n: i64, next: !gc.ref<none>}>

// expected-error @+1 {{nothing would scan the references in it}}
gc.global @root : !Pair

// expected-error @+1 {{nothing would pin its arguments}}
func.func private @native(!gc.ref<i8>) attributes {passthrough = ["tenure-native"]}

func.func @roots(%pair: !gc.ref<!Pair>) attributes {garbageCollector = "statepoint-example"} {
  // expected-error @+1 {{nothing would scan the references in it}}
  %block = gc.allocmem !Pair
  // expected-error @+1 {{nothing would scan the references in it}}
  %slot = gc.alloca !gc.array<2 x !llvm.ptr<1>>
  // expected-error @+1 {{would hide its references; handle each one by itself}}
  %whole = gc.load %pair : !gc.ref<!Pair>
  return
}

// -----

// expected-error @+1 {{names the collector "tenure-checked", but 'no-collector' is set; remove its garbageCollector}}
func.func @managed() attributes {garbageCollector = "tenure-checked"} {
  return
}

func.func @unmanaged(%cell: !gc.ref<i64>) -> i64 {
  // expected-error @+1 {{handles a reference in a function with no collector}}
  %value = gc.load %cell : !gc.ref<i64>
  gc.store %value to %cell : !gc.ref<i64>
  return %value : i64
}

// -----

// expected-error @+1 {{blocks use libc's 'free', of type '!llvm.func<void (ptr)>'; rename this}}
func.func private @free(%pointer: !llvm.ptr) {
  return
}
// expected-error @+1 {{blocks use libc's 'calloc'}}
func.func private @calloc(i32, i32) -> !llvm.ptr
// expected-error @+1 {{blocks use libc's 'exit'}}
gc.global @exit : i32

func.func @too_large() {
  // expected-error @+1 {{which is larger than any memory}}
  %block = gc.allocmem !gc.array<2305843009213693953 x i64>
  return
}

// -----

module attributes {llvm.target_triple = "i686-unknown-linux-gnu"} {
  func.func @narrow() {
    // expected-error @+1 {{needs a 64-bit target}}
    %block = gc.allocmem i64
    return
  }
}

// -----

module attributes {llvm.target_triple = "riscv64-unknown-linux-gnu"} {
  func.func @unknown_sizes() {
    // expected-error @+1 {{give the module an llvm.data_layout}}
    %block = gc.allocmem i64
    return
  }
}

// -----

!Option = !gc.variant<Option {None, Some(!gc.ref<i64>)}>
func.func @variant(%cell: !gc.ref<i64>) attributes {garbageCollector = "own"} {
  // expected-error @+1 {{variant value would hide its references}}
  %some = gc.make Some(%cell) : !Option
  return
}
