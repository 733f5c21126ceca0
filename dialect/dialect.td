// The gc dialect itself.

#ifndef TENURE_DIALECT_DIALECT_TD_
#define TENURE_DIALECT_DIALECT_TD_

include "mlir/IR/DialectBase.td"

def Gc_Dialect : Dialect {
  let name = "gc";
  let cppNamespace = "::tenure::gc";
  let summary = "Managed, hand-freed and stack memory";
  let description = [{
    Types and operations for all of a program's memory. The dialect mixes with `func`, `arith`,
    `scf`, `cf` and `llvm`. It says nothing of barriers, which are added after LLVM's optimizer. A
    function's collector is its `garbageCollector` attribute.

    The type after an operation's colon is that of its address or box. A count or an index is a
    signed `i64`, unless a type follows it: `%n : i32`, or `i8`, `i16` or `index`. `gc.copy` and
    `gc.fill` take that in parentheses.

    A type is *complete* if its records and variants have bodies, and it has no unknown rank or
    `none` element. What it only refers to does not count.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let hasConstantMaterializer = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
   private:
    void registerTypes();
    void registerOps();
  }];
}

#endif  // TENURE_DIALECT_DIALECT_TD_
