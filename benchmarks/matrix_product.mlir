// Multiplies two matrices of 512 by 512, twenty times. The loop over a row of the result is the
// innermost, so that it can be vectorized.

!Matrix = memref<512x512xf32>

func.func private @multiply(%left: !Matrix, %right: !Matrix) -> !Matrix attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %result = memref.alloc() : !Matrix
  linalg.fill ins(%zero : f32) outs(%result : !Matrix)
  linalg.generic {
    indexing_maps = [affine_map<(i, k, j) -> (i, k)>, affine_map<(i, k, j) -> (k, j)>,
                     affine_map<(i, k, j) -> (i, j)>],
    iterator_types = ["parallel", "reduction", "parallel"]
  } ins(%left, %right : !Matrix, !Matrix) outs(%result : !Matrix) {
  ^element(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %more = arith.addf %sum, %product : f32
    linalg.yield %more : f32
  }
  return %result : !Matrix
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %half = arith.constant 0.5 : f32
  %matrix = memref.alloc() : !Matrix
  linalg.fill ins(%half : f32) outs(%matrix : !Matrix)
  scf.for %round = %c0 to %c20 step %c1 {
    %square = func.call @multiply(%matrix, %matrix) : (!Matrix, !Matrix) -> !Matrix
    %element = memref.load %square[%round, %round] : !Matrix
    vector.print %element : f32
    memref.dealloc %square : !Matrix
  }
  memref.dealloc %matrix : !Matrix
  %status = arith.constant 0 : i32
  return %status : i32
}
