// What the first release imported still exports whole. There, debug information, loops and access
// groups are the LLVM dialect's own, and a distinct node is written in place. Never write it again.
// RUN: tenure-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK:      @counter = global i32 0, !dbg ![[#]], !ring ![[RING:[0-9]+]]
// CHECK:      define void @f(ptr %0, i1 %1) gc "own" !dbg ![[F:[0-9]+]]
// CHECK-NEXT: #dbg_value(ptr %0, ![[P:[0-9]+]], !DIExpression(), ![[LINE:[0-9]+]])
// CHECK:      store {{.*}} !dbg ![[LINE]], !alias.scope ![[#]], !llvm.access.group ![[GROUP:[0-9]+]], !ring ![[RING]]
// CHECK-DAG:  distinct !DIGlobalVariable(name: "counter"
// CHECK-DAG:  ![[RING]] = distinct !{![[RING]], !"itself", ptr @counter}
// CHECK-DAG:  ![[F]] = distinct !DISubprogram(name: "f"
// CHECK-DAG:  ![[P]] = !DILocalVariable(name: "p", arg: 1, scope: ![[F]]
// CHECK-DAG:  ![[LINE]] = !DILocation(line: 3, column: 4, scope: ![[F]])
// CHECK-DAG:  !{!"llvm.loop.parallel_accesses", ![[GROUP]]}

#access_group = #llvm.access_group<id = distinct[0]<>>
#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>>
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#di_file = #llvm.di_file<"prog.lang" in "/src">
#di_null_type = #llvm.di_null_type
#distinct = distinct[2]<[none, "itself", @counter]>
#loc1 = loc("f")
#loc2 = loc("prog.lang":2:0)
#alias_scope = #llvm.alias_scope<id = distinct[3]<>, domain = #alias_scope_domain>
#di_compile_unit = #llvm.di_compile_unit<id = distinct[4]<>, sourceLanguage = DW_LANG_C, file = #di_file, isOptimized = false, emissionKind = Full>
#di_subroutine_type = #llvm.di_subroutine_type<types = #di_null_type>
#loop_annotation = #llvm.loop_annotation<parallelAccesses = #access_group>
#di_global_variable = #llvm.di_global_variable<scope = #di_compile_unit, name = "counter", file = #di_file, line = 0, type = #di_basic_type, isDefined = true>
#di_subprogram = #llvm.di_subprogram<id = distinct[5]<>, compileUnit = #di_compile_unit, scope = #di_file, name = "f", file = #di_file, line = 2, subprogramFlags = Definition, type = #di_subroutine_type>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = <>>
#di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, name = "p", file = #di_file, line = 2, arg = 1>
#loc5 = loc(fused<#di_subprogram>[#loc1, #loc2])
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, i64 = dense<[32, 64]> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little">, llvm.data_layout = "", llvm.target_triple = "", tenure.source_filename = "old.ll", tenure.version = 1 : i32} {
  llvm.mlir.global external @counter(0 : i32) {addr_space = 0 : i32, dbg_exprs = [#di_global_variable_expression], tenure.metadata = [["ring", #distinct]]} : i32 loc(#loc)
  llvm.module_flags [#llvm.mlir.module_flag<warning, "Debug Info Version", 3 : i32>] loc(#loc)
  llvm.func @f(%arg0: !llvm.ptr loc(fused<#di_subprogram>[#loc1, #loc2]), %arg1: i1 loc(fused<#di_subprogram>[#loc1, #loc2])) attributes {garbageCollector = "own"} {
    llvm.intr.dbg.value #di_local_variable = %arg0 : !llvm.ptr loc(#loc6)
    %0 = llvm.mlir.constant(0 : i32) : i32 loc(#loc4)
    llvm.br ^bb1 loc(#loc6)
  ^bb1:  // 2 preds: ^bb0, ^bb1
    llvm.store %0, %arg0 {access_groups = [#access_group], alias_scopes = [#alias_scope], alignment = 4 : i64, tenure.metadata = [["ring", #distinct]]} : i32, !llvm.ptr loc(#loc6)
    llvm.cond_br %arg1, ^bb1, ^bb2 {loop_annotation = #loop_annotation} loc(#loc6)
  ^bb2:  // pred: ^bb1
    llvm.return loc(#loc6)
  } loc(#loc5)
} loc(#loc)
#loc = loc("old.ll":0:0)
#loc3 = loc("prog.lang":3:4)
#loc4 = loc(unknown)
#loc6 = loc(fused<#di_subprogram>[#loc3])
