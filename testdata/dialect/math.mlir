// Operations of the math dialect that lower to an intrinsic, to libm, and to a function of their own.

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%.1f %.1f %.4f %ld\n\00")

func.func @show(%x: f64, %n: i64) attributes {garbageCollector = "tenure"} {
  %root = math.sqrt %x : f64
  %cube_root = math.cbrt %x : f64
  %error = math.erf %x : f64
  %power = math.ipowi %n, %n : i64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %root, %cube_root, %error, %power)
      vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, f64, f64, i64) -> i32
  return
}

func.func @main() {
  %x = arith.constant 64.0 : f64
  %n = arith.constant 5 : i64
  func.call @show(%x, %n) : (f64, i64) -> ()
  return
}
