// The dialect's sizes and alignments are those that LLVM gives the lowered types.

#include "dialect/dialect.h"
#include "dialect/lowering.h"
#include "gtest/gtest.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "transforms/target/target.h"

namespace tenure::gc {
namespace {

class DataLayoutTest : public testing::TestWithParam<const char *> {};

TEST_P(DataLayoutTest, AgreesWithLlvm) {
  mlir::DialectRegistry registry;
  registerDialects(registry);
  mlir::MLIRContext context(registry);
  auto module = mlir::parseSourceString<mlir::ModuleOp>(
      std::string("gc.global external @g : ") + GetParam(), &context);
  ASSERT_TRUE(module);
  mlir::Type type = module->lookupSymbol<GlobalOp>("g").getContentType();
  mlir::DataLayout layout(*module);
  uint64_t size = layout.getTypeSize(type);
  uint64_t alignment = layout.getTypeABIAlignment(type);

  mlir::PassManager passes(&context);
  buildLowerToLlvmPipeline(passes);
  ASSERT_TRUE(mlir::succeeded(passes.run(*module)));
  llvm::LLVMContext llvmContext;
  llvm::Type *lowered =
      mlir::LLVM::TypeToLLVMIRTranslator(llvmContext)
          .translateType(module->lookupSymbol<mlir::LLVM::GlobalOp>("g").getType());
  llvm::DataLayout target(hostPlatform().dataLayout);
  EXPECT_EQ(size, target.getTypeAllocSize(lowered));
  EXPECT_EQ(alignment, target.getABITypeAlign(lowered).value());
}

INSTANTIATE_TEST_SUITE_P(
    Types, DataLayoutTest,
    testing::Values("!gc.ref<none>", "!gc.ptr<i8>", "!gc.heap<i8>", "!gc.box<i8>",
                    "!gc.box<raw !gc.array<? x 2 x f64>>", "!gc.array<3 x 5 x i24>",
                    "!gc.array<3 x i1>", "!gc.array<? x f64>", "!gc.record<A {}>",
                    "!gc.record<A {a: i8, b: i64, c: i8}>", "!gc.record<A {a: i8, b: index}>",
                    "!gc.record<A {a: i8, b: i128, c: f80, d: i256, e: bf16}>",
                    "!gc.record<A {a: i8, b: vector<3xf32>, c: vector<16xi1>, d: vector<8xf64>}>",
                    "!gc.record<A {a: i8, f: () -> (), p: !llvm.ptr, r: !gc.ref<i8>}>",
                    "!gc.record<A {a: i8, b: !gc.record<B {x: i32, y: i8}>, c: i8}>",
                    "!gc.record<A {a: i8, tail: !gc.array<? x i32>}>", "!gc.variant<V {A}>",
                    "!gc.variant<V {A(i1), B(i8, i8)}>", "!gc.variant<V {A(i32), B(i8, i16, i16)}>",
                    "!gc.variant<V {A(f80, i16), B(vector<3xf32>)}>",
                    "!gc.variant<V {A(!gc.ref<i8>), B(!gc.box<i8>), C(i32)}>",
                    "!gc.record<A {a: i8, v: !gc.array<3 x !gc.variant<V {A(i16), B(!gc.variant<W "
                    "{C(i8)}>)}>>}>"));

}  // namespace
}  // namespace tenure::gc
