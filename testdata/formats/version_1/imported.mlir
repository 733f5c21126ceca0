module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, i64 = dense<[32, 64]> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little">, llvm.data_layout = "", llvm.target_triple = "", tenure.module_asm = "# own text\0A", tenure.named_metadata = [["own.list", ["text", 7]]], tenure.source_filename = "imported.ll", tenure.version = 1 : i32} {
  llvm.mlir.global external constant @Box.layout() {addr_space = 0 : i32, section = "tenure.layout"} : !llvm.struct<(ptr, array<0 x i64>)> {
    %0 = llvm.mlir.zero : !llvm.struct<(ptr, array<0 x i64>)>
    llvm.return %0 : !llvm.struct<(ptr, array<0 x i64>)>
  }
  llvm.mlir.global external thread_local @counter(0 : i64) {addr_space = 0 : i32, tenure.metadata = [["own.tag", ["text", 7]]], tenure.tls_model = "initialexec"} : i64
  llvm.func @tenure.alloc(!llvm.ptr, i64) -> !llvm.ptr<1>
  llvm.func @main() -> i32 attributes {garbageCollector = "tenure", passthrough = [["own-key", "value"]]} {
    %0 = llvm.mlir.addressof @Box.layout : !llvm.ptr
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.call @tenure.alloc(%0, %1) : (!llvm.ptr, i64) -> !llvm.ptr<1>
    %3 = llvm.load %2 {alignment = 4 : i64, tenure.metadata = [["own.hint", ["text", 7]]]} : !llvm.ptr<1> -> i64
    %4 = llvm.icmp "ugt" %3, %1 {tenure.samesign} : i64
    %5 = llvm.zext %4 : i1 to i32
    llvm.return %5 : i32
  }
}
