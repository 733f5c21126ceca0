// The gc dialect, for a front end that uses MLIR's C API. docs/c-api.md is the guide.

#ifndef TENURE_MLIR_H_
#define TENURE_MLIR_H_

#include <llvm-c/Types.h>
#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>

#ifdef __cplusplus
extern "C" {
#endif

// Adds the gc dialect, and every dialect that a program may mix with it.
void tenure_register_dialects(MlirDialectRegistry registry);

// Lowers `module` in place, and returns it as managed IR in `context`. The caller owns that. After
// an error, which goes to the MLIR context's handlers, it returns null.
LLVMModuleRef tenure_translate_module(MlirModule module, LLVMContextRef context, bool optimize);

// Passes -----------------------------------------------------------------------------------------

// Lets mlirParsePassPipeline name the dialect's passes, as tenure-opt does.
void tenure_register_passes(void);

// Each is the pass --gc-NAME of docs/dialect.md.
MlirPass tenure_create_check_frees_pass(void);
MlirPass tenure_create_forward_stores_pass(void);
MlirPass tenure_create_escape_analysis_pass(bool remarks);

// Adds the passes, for a builtin.module, that leave only the LLVM dialect.
void tenure_add_lowering_passes(MlirOpPassManager passes, bool optimize);

// Types ------------------------------------------------------------------------------------------
//
// A function that makes a type or sets a body reports an error at `location`, to the context's
// handlers, and then returns a null type or false. A question about a type of another kind gives
// a null type, an empty name, 0 or false.

typedef enum {
  TENURE_TYPE_OTHER,  // Not of this dialect.
  TENURE_TYPE_REF,
  TENURE_TYPE_PTR,
  TENURE_TYPE_HEAP,
  TENURE_TYPE_BOX,
  TENURE_TYPE_ARRAY,
  TENURE_TYPE_RECORD,
  TENURE_TYPE_VARIANT,
} TenureTypeKind;

TenureTypeKind tenure_type_kind(MlirType type);

MlirType tenure_ref_type(MlirLocation location, MlirType referent);
MlirType tenure_ptr_type(MlirLocation location, MlirType referent);
MlirType tenure_heap_type(MlirLocation location, MlirType referent);
MlirType tenure_box_type(MlirLocation location, MlirType contents, bool raw);

// The lengths that are written `?` and `*`.
#define TENURE_DYNAMIC_LENGTH INT64_MIN
#define TENURE_UNRANKED_LENGTH (-1)
MlirType tenure_array_type(MlirLocation location, int64_t length, MlirType element);

// The referent of a ref, ptr or heap, the contents of a box, or the element of an array.
MlirType tenure_inner_type(MlirType type);
int64_t tenure_array_length(MlirType array);
bool tenure_box_is_raw(MlirType box);

// The name alone identifies a record or a variant. So make it first, and then give it a body, which
// may refer to it.
MlirType tenure_record_type(MlirLocation location, MlirStringRef name);
MlirType tenure_variant_type(MlirLocation location, MlirStringRef name);
MlirStringRef tenure_type_name(MlirType type);
bool tenure_type_has_body(MlirType type);

typedef struct {
  MlirStringRef name;
  MlirType type;
} TenureField;

typedef struct {
  MlirStringRef name;
  const MlirType *payload;
  size_t payload_count;
} TenureCase;

bool tenure_set_record_body(MlirLocation location, MlirType record, const TenureField *fields,
                            size_t count);
bool tenure_set_variant_body(MlirLocation location, MlirType variant, const TenureCase *cases,
                             size_t count);

// The number of fields or cases. Past the last one, a field or a case is all zeroes. What they
// point to lasts as long as the context.
size_t tenure_member_count(MlirType type);
TenureField tenure_record_field(MlirType record, size_t index);
TenureCase tenure_variant_case(MlirType variant, size_t index);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // TENURE_MLIR_H_
