"""The flags through which Tenure's libraries get LLVM, and values for them from @llvm-project."""

load("@rules_cc//cc:defs.bzl", "cc_library")

LLVM_LABELS = {
    name: Label("@tenure_sdk//:" + default)
    for name, default in {
        "clang": "clang",
        "llvm": "llvm",
        "mlir": "mlir",
        "mlir_tblgen": "bin/mlir-tblgen",
        "mlir_td_files": "td_files",
    }.items()
}

LLVM_TARGETS = [
    "Analysis",
    "AsmParser",
    "BinaryFormat",
    "BitReader",
    "BitWriter",
    "BitstreamReader",
    "CodeGen",
    "Core",
    "Coroutines",
    "IRReader",
    "JITLink",
    "LTO",  # For its dependency Plugins, which has PassPlugin.h in LLVM 22 and is not in 21.
    "MC",
    "OrcJIT",
    "Passes",
    "Scalar",
    "Support",
    "Target",
    "TargetParser",
    "TransformUtils",
    "X86AsmParser",
    "X86CodeGen",
    "config",
]

MLIR_TARGETS = [
    "AffineDialect",
    "AffineTransforms",
    "ArithDialect",
    "ArithToLLVM",
    "ArithTransforms",
    "AsyncDialect",
    "AsyncTransforms",
    "BufferizationDialect",
    "BufferizationPipelines",
    "BufferizationTransforms",
    "BuiltinToLLVMIRTranslation",
    "BytecodeOpInterface",
    "CAPIIRHeaders",
    "CallOpInterfaces",
    "ComplexDialect",
    "ControlFlowDialect",
    "ControlFlowInterfaces",
    "ControlFlowToLLVM",
    "ControlFlowTransforms",
    "ConversionPasses",
    "ConvertToLLVM",
    "ConvertToLLVMInterface",
    "DLTIDialect",
    "DataLayoutInterfaces",
    "FromLLVMIRTranslation",
    "FuncDialect",
    "FuncExtensions",
    "FuncToLLVM",
    "FunctionInterfaces",
    "IR",
    "IndexDialect",
    "IndexToLLVM",
    "InferTypeOpInterface",
    "InliningUtils",
    "LLVMCommonConversion",
    "LLVMDialect",
    "LLVMIRToLLVMTranslation",
    "LLVMIRTransforms",
    "LLVMToLLVMIRTranslation",
    "LinalgDialect",
    "LinalgTransforms",
    "LoopLikeInterface",
    "MathDialect",
    "MathToFuncs",
    "MathToLLVM",
    "MathToLibm",
    "MemRefDialect",
    "MemRefTransforms",
    "MemorySlotInterfaces",
    "Parser",
    "Pass",
    "ReconcileUnrealizedCasts",
    "SCFDialect",
    "SCFToControlFlow",
    "SCFTransforms",
    "SideEffectInterfaces",
    "TensorDialect",
    "TensorInferTypeOpInterfaceImpl",
    "TensorTilingInterfaceImpl",
    "TensorTransforms",
    "ToLLVMIRTranslation",
    "TransformUtils",
    "Transforms",
    "UBDialect",
    "UBToLLVM",
    "VectorDialect",
    "VectorTransforms",
]

CLANG_TARGETS = [
    "ast",
    "basic",
    "frontend",
    "sema",
]

MLIR_TD_FILES_TARGETS = [
    "AttrTdFiles",
    "BuiltinDialectTdFiles",
    "DataLayoutInterfacesTdFiles",
    "InferTypeOpInterfaceTdFiles",
    "MemorySlotInterfacesTdFiles",
    "OpBaseTdFiles",
    "SideEffectInterfacesTdFiles",
]

def tenure_llvm_project(name, repository = "@llvm-project"):
    """For each flag FLAG of @tenure//bazel/llvm, defines the value NAME_FLAG.

    Args:
      name: The prefix of the targets' names.
      repository: LLVM, with the BUILD files of its own utils/bazel.
    """

    def labels(package, names):
        return ["%s//%s:%s" % (repository, package, each) for each in names]

    common = {"visibility": ["//visibility:public"], "tags": ["manual"]}
    llvm = labels("llvm", LLVM_TARGETS)
    cc_library(name = name + "_llvm", deps = llvm, **common)
    cc_library(name = name + "_mlir", deps = llvm + labels("mlir", MLIR_TARGETS), **common)
    cc_library(name = name + "_clang", deps = llvm + labels("clang", CLANG_TARGETS), **common)
    native.alias(name = name + "_mlir_tblgen", actual = repository + "//mlir:mlir-tblgen", **common)
    native.filegroup(name = name + "_mlir_td_files", srcs = labels("mlir", MLIR_TD_FILES_TARGETS), **common)
