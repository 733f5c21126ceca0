// The gc dialect itself.

#ifndef TENURE_DIALECT_DIALECT_TD_
#define TENURE_DIALECT_DIALECT_TD_

include "mlir/IR/DialectBase.td"

def Gc_Dialect : Dialect {
  let name = "gc";
  let cppNamespace = "::tenure::gc";
  let summary = "Memory that a precise, moving collector manages";
  let description = [{
    Types and operations for objects, their members and their roots. The dialect mixes with
    `func`, `arith`, `scf`, `cf` and `llvm`. It says nothing of barriers or safepoints, which are
    added after LLVM's optimizer. A function's collector is its `garbageCollector` attribute.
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
