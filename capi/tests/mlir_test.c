// The dialect's types and passes, through MLIR's C API.

#include <llvm-c/Core.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/Diagnostics.h>
#include <tenure_mlir.h>

#include "expect.h"

static char printed[1 << 14];

static void append(MlirStringRef text, void *unused) {
  (void)unused;
  snprintf(printed + strlen(printed), sizeof printed - strlen(printed), "%.*s", (int)text.length,
           text.data);
}

static MlirLogicalResult keep(MlirDiagnostic diagnostic, void *unused) {
  *printed = 0;
  mlirDiagnosticPrint(diagnostic, append, unused);
  return mlirLogicalResultSuccess();
}

static MlirStringRef text(const char *string) { return mlirStringRefCreateFromCString(string); }

static bool isSpelt(MlirType type, const char *spelling) {
  return mlirTypeEqual(type, mlirTypeParseGet(mlirTypeGetContext(type), text(spelling)));
}

static MlirContext createContext(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tenure_register_dialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirContextAttachDiagnosticHandler(context, keep, NULL, NULL);
  return context;
}

static void makesTypesOfOtherTypes(MlirLocation here, MlirType word) {
  MlirType array = tenure_array_type(here, TENURE_DYNAMIC_LENGTH, word);
  MlirType box = tenure_box_type(here, array, true);
  EXPECT(isSpelt(tenure_ref_type(here, array), "!gc.ref<!gc.array<? x i64>>"));
  EXPECT(isSpelt(tenure_ptr_type(here, word), "!gc.ptr<i64>"));
  EXPECT(isSpelt(tenure_heap_type(here, word), "!gc.heap<i64>"));
  EXPECT(isSpelt(box, "!gc.box<raw !gc.array<? x i64>>"));
  EXPECT(tenure_type_kind(box) == TENURE_TYPE_BOX && tenure_box_is_raw(box));
  EXPECT(mlirTypeEqual(tenure_inner_type(tenure_inner_type(box)), word));
  EXPECT(tenure_array_length(tenure_array_type(here, 4, word)) == 4);
  EXPECT(tenure_type_kind(word) == TENURE_TYPE_OTHER && mlirTypeIsNull(tenure_inner_type(word)));

  MlirType empty = tenure_array_type(here, 0, word);
  EXPECT(mlirTypeIsNull(empty));
  EXPECT_PART(printed, "at least one element");
  EXPECT(mlirTypeIsNull(tenure_ref_type(here, empty)));
  EXPECT_PART(printed, "is null");
}

static void makesRecursiveTypes(MlirLocation here, MlirType word) {
  MlirType node = tenure_record_type(here, text("Node"));
  TenureField fields[] = {{text("next"), tenure_ref_type(here, node)}, {text("value"), word}};
  EXPECT(!tenure_type_has_body(node) && tenure_member_count(node) == 0);
  EXPECT(tenure_set_record_body(here, node, fields, 2) && tenure_type_has_body(node));
  EXPECT(isSpelt(node, "!gc.record<Node {next: !gc.ref<!gc.record<Node>>, value: i64}>"));
  EXPECT(mlirStringRefEqual(tenure_type_name(node), text("Node")));
  EXPECT(mlirStringRefEqual(tenure_record_field(node, 1).name, text("value")));
  EXPECT(mlirTypeIsNull(tenure_record_field(node, 2).type));
  EXPECT(!tenure_set_record_body(here, node, fields, 1));
  EXPECT_PART(printed, "Node");

  MlirType list = tenure_variant_type(here, text("List"));
  MlirType payload[] = {word, tenure_ref_type(here, list)};
  TenureCase cases[] = {{text("Nil"), NULL, 0}, {text("Cons"), payload, 2}};
  EXPECT(tenure_set_variant_body(here, list, cases, 2) && tenure_member_count(list) == 2);
  EXPECT(isSpelt(list, "!gc.variant<List {Nil, Cons(i64, !gc.ref<!gc.variant<List>>)}>"));
  EXPECT(mlirTypeEqual(tenure_variant_case(list, 1).payload[1], payload[1]));
  EXPECT(!tenure_set_variant_body(here, node, cases, 2));
  EXPECT_PART(printed, "is not a variant");
}

static MlirModule parseProgram(MlirContext context) {
  return mlirModuleCreateParse(
      context, text("func.func @f(%n: i64) -> i64 attributes {garbageCollector = \"tenure\"} {\n"
                    "  %cell = gc.new i64\n"
                    "  gc.store %n to %cell : !gc.ref<i64>\n"
                    "  %read = gc.load %cell : !gc.ref<i64>\n"
                    "  return %read : i64\n"
                    "}"));
}

// Leaves the result in `printed`.
static void run(MlirContext context, MlirPassManager passes) {
  MlirOperation module = mlirModuleGetOperation(parseProgram(context));
  EXPECT(mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, module)));
  *printed = 0;
  mlirOperationPrint(module, append, NULL);
}

static void runsPasses(MlirContext context) {
  MlirPassManager passes = mlirPassManagerCreate(context);
  mlirPassManagerAddOwnedPass(passes, tenure_create_check_frees_pass());
  mlirPassManagerAddOwnedPass(passes, tenure_create_forward_stores_pass());
  run(context, passes);
  EXPECT(strstr(printed, "gc.new") && !strstr(printed, "gc.load"));
  mlirPassManagerAddOwnedPass(passes, tenure_create_escape_analysis_pass(false));
  run(context, passes);
  EXPECT(!strstr(printed, "gc.new"));

  passes = mlirPassManagerCreate(context);
  tenure_add_lowering_passes(mlirPassManagerGetAsOpPassManager(passes), false);
  run(context, passes);
  EXPECT_PART(printed, "llvm.call @tenure.alloc");

  tenure_register_passes();
  tenure_register_passes();
  passes = mlirPassManagerCreate(context);
  EXPECT(mlirLogicalResultIsSuccess(
      mlirParsePassPipeline(mlirPassManagerGetAsOpPassManager(passes),
                            text("builtin.module(gc-escape-analysis)"), append, NULL)));
  run(context, passes);
  EXPECT(!strstr(printed, "gc.new"));
}

static void translates(MlirContext context) {
  LLVMModuleRef module = tenure_translate_module(parseProgram(context), LLVMContextCreate(), false);
  EXPECT(strcmp(LLVMGetGC(LLVMGetNamedFunction(module, "f")), "tenure") == 0);
}

int main(void) {
  MlirContext context = createContext();
  MlirLocation here = mlirLocationUnknownGet(context);
  makesTypesOfOtherTypes(here, mlirIntegerTypeGet(context, 64));
  makesRecursiveTypes(here, mlirIntegerTypeGet(context, 64));
  runsPasses(context);
  translates(context);
}
