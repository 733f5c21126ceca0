// Plain data of each kind comes out of a variant as it went in, from code and from initial values.

!Data = !gc.variant<Data {
  Narrow(i1, i24, i8, f32, i16), Wide(i8, i128, f128), Lanes(vector<3xi16>, !gc.array<2 x i8>),
  Addresses(i8, !gc.ptr<i64>, (i64) -> (), index)}>
!All = !gc.array<4 x !Data>

func.func private @print(i64)

gc.global private @number : i64 = 11
gc.global @all : !All = [
  {Narrow = [true, -2, 3, -4.0, -5]}, {Wide = [-6, 129127208515966861319 : i128, 8.0]},
  {Lanes = [dense<[1, 2, -9]> : vector<3xi16>, [1, 10]]}, {Addresses = [-1, @number, @print, 12]}]

func.func private @remake(%data: !Data) -> !Data attributes {no_inline} {
  %copy = gc.switch %data : !Data -> !Data
  case Narrow(%a, %b, %c, %d, %e) {
    %made = gc.make Narrow(%a, %b, %c, %d, %e) : !Data
    gc.yield %made : !Data
  }
  case Wide(%a, %b, %c) {
    %made = gc.make Wide(%a, %b, %c) : !Data
    gc.yield %made : !Data
  }
  case Lanes(%a, %b) {
    %made = gc.make Lanes(%a, %b) : !Data
    gc.yield %made : !Data
  }
  case Addresses(%a, %b, %c, %d) {
    %made = gc.make Addresses(%a, %b, %c, %d) : !Data
    gc.yield %made : !Data
  }
  return %copy : !Data
}

func.func private @show(%data: !Data) attributes {no_inline} {
  %c1 = arith.constant 1 : i64
  %index = gc.case_index %data : !Data
  cf.switch %index : i64, [default: ^addresses, 0: ^narrow, 1: ^wide, 2: ^lanes]
^narrow:
  %n:5 = gc.unpack %data[Narrow] : !Data
  %n0 = arith.extui %n#0 : i1 to i64
  %n1 = arith.extsi %n#1 : i24 to i64
  %n2 = arith.extsi %n#2 : i8 to i64
  %n3 = arith.fptosi %n#3 : f32 to i64
  %n4 = arith.extsi %n#4 : i16 to i64
  call @print(%n0) : (i64) -> ()
  cf.br ^four(%n1, %n2, %n3, %n4 : i64, i64, i64, i64)
^wide:
  %w:3 = gc.unpack %data[Wide] : !Data
  %c64 = arith.constant 64 : i128
  %shifted = arith.shrui %w#1, %c64 : i128
  %w0 = arith.extsi %w#0 : i8 to i64
  %high = arith.trunci %shifted : i128 to i64
  %low = arith.trunci %w#1 : i128 to i64
  %w2 = arith.fptosi %w#2 : f128 to i64
  cf.br ^four(%w0, %high, %low, %w2 : i64, i64, i64, i64)
^four(%a: i64, %b: i64, %c: i64, %d: i64):
  call @print(%a) : (i64) -> ()
  call @print(%b) : (i64) -> ()
  cf.br ^two(%c, %d : i64, i64)
^lanes:
  %vector, %array = gc.unpack %data[Lanes] : !Data
  %c2 = arith.constant 2 : i64
  %lane = llvm.extractelement %vector[%c2 : i64] : vector<3xi16>
  %slot = gc.alloca !gc.array<2 x i8>
  gc.store %array to %slot : !gc.ptr<!gc.array<2 x i8>>
  %second = gc.element %slot[%c1] : !gc.ptr<!gc.array<2 x i8>>
  %byte = gc.load %second : !gc.ptr<i8>
  %l0 = arith.extsi %lane : i16 to i64
  %l1 = arith.extsi %byte : i8 to i64
  cf.br ^two(%l0, %l1 : i64, i64)
^two(%e: i64, %f: i64):
  call @print(%e) : (i64) -> ()
  call @print(%f) : (i64) -> ()
  return
^addresses:
  %small, %pointer, %function, %count = gc.unpack %data[Addresses] : !Data
  %number = gc.load %pointer : !gc.ptr<i64>
  func.call_indirect %function(%number) : (i64) -> ()
  %last = arith.index_cast %count : index to i64
  call @print(%last) : (i64) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %all = gc.address_of @all : !gc.ptr<!All>
  scf.for %i = %c0 to %c4 step %c1 : i64 {
    %place = gc.element %all[%i] : !gc.ptr<!All>
    %data = gc.load %place : !gc.ptr<!Data>
    %copy = func.call @remake(%data) : (!Data) -> !Data
    func.call @show(%copy) : (!Data) -> ()
  }
  %status = arith.constant 0 : i32
  return %status : i32
}
