// A stand-in is a function whose address is the expression's value. Its one call has the operands:
//
//   mul nuw (i64 A, i64 B)    becomes    ptrtoint (ptr @S to i64)
//
//   define void @S() "opcode"="17" { call void null(i64 A, i64 B, i64 poison) ret void }
//
// The last argument gives the result's type.

#include "tools/driver/older_text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "tools/driver/errors.h"
#include "transforms/support/diagnostics.h"
#include "transforms/support/managed_ir.h"

namespace tenure::driver {
namespace {

using namespace llvm;

constexpr StringLiteral kStandIn = "tenure.stand_in.";

// An expression whose closing parenthesis is still to come. Offsets are in the new text.
struct Open {
  unsigned opcode;
  size_t start;
  size_t operands = 0;
  int depth = 0;
  size_t comma = 0;  // The end of the first operand, where a cast has `to`.
};

class Rewriter {
 public:
  Rewriter(StringRef text, LLVMContext &context)
      : text_(text), copied_(text.begin()), lexer_(text, sources_, error_, context) {
    sources_.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), {});
  }

  // The same lines with a stand-in for each such expression, and then the stand-ins' definitions.
  std::optional<std::string> run() {
    while (!is_contained({lltok::Eof, lltok::Error}, lexer_.Lex())) step();
    if (!hasChanged_) return std::nullopt;
    return result_.append(copied_, text_.end()) + "\n" + definitions_;
  }

 private:
  // Copies all that is before this token, and gives the token's offset.
  size_t here() {
    const char *token = lexer_.getLoc().getPointer();
    result_.append(std::exchange(copied_, token), token);
    return result_.size();
  }

  void step() {
    lltok::Kind previous = std::exchange(previous_, lexer_.getKind());
    std::optional<Open> pending = std::exchange(pending_, std::nullopt);
    if (previous == lltok::kw_inrange && lexer_.getKind() != lltok::lparen) {
      // On an index, it is only a hint.
      here();
      result_.erase(result_.rfind("inrange"), strlen("inrange"));
      hasChanged_ = true;
    }
    switch (lexer_.getKind()) {
      case lltok::kw_and:
      case lltok::kw_ashr:
      case lltok::kw_icmp:
      case lltok::kw_lshr:
      case lltok::kw_mul:
      case lltok::kw_or:
      case lltok::kw_select:
      case lltok::kw_sext:
      case lltok::kw_shl:
      case lltok::kw_zext:
        pending_ = Open{lexer_.getUIntVal(), here()};
        break;
      case lltok::lparen:
        if (pending) {
          pending->operands = here() + 1;
          pending->depth = depth_ + 1;
          open_.push_back(*pending);
        }
        [[fallthrough]];
      case lltok::lbrace:
      case lltok::lsquare:
      case lltok::less:
        ++depth_;
        break;
      case lltok::rparen:
        if (isInOperands()) close();
        [[fallthrough]];
      case lltok::rbrace:
      case lltok::rsquare:
      case lltok::greater:
        --depth_;
        break;
      case lltok::comma:
      case lltok::kw_to:
        if (isInOperands() && !open_.back().comma) open_.back().comma = here();
        break;
      case lltok::kw_exact:
      case lltok::kw_nsw:
      case lltok::kw_nuw:
        pending_ = pending;
        break;
      default:
        if (previous == lltok::kw_icmp && lexer_.getKind() != lltok::Type) pending_ = pending;
    }
  }

  bool isInOperands() const { return !open_.empty() && open_.back().depth == depth_; }

  void close() {
    Open open = open_.pop_back_val();
    size_t end = here();
    if (!open.comma) return;
    StringRef all = result_, first = all.slice(open.operands, open.comma);
    StringRef rest = all.slice(open.comma, end).drop_front(all[open.comma] == ',' ? 1 : 2);
    StringRef type = open.opcode == Instruction::ICmp ? "i1" : getToken(rest).first;
    unsigned bits = 0;
    bool isPointer = type == "ptr" || type.ends_with("*");
    if (!isPointer &&
        (!type.starts_with("i") || type.substr(1).getAsInteger(10, bits) || bits > 64))
      return;

    // Only a comparison's predicate is kept. Without the flags, less is poison.
    StringRef predicate = getToken(getToken(all.slice(open.start, open.operands - 1)).second).first;
    std::string name = ("@" + kStandIn + Twine(count_++)).str();
    raw_string_ostream(definitions_)
        << "define void " << name << "() \"opcode\"=\"" << open.opcode << "\" \"predicate\"=\""
        << predicate << "\" { call void null(" << first << ", "
        << (Instruction::isCast(open.opcode) ? "" : rest.str() + ", ") << type
        << " poison) ret void }\n";
    std::string standIn = isPointer ? name : "ptrtoint (ptr " + name + " to " + type.str() + ")";
    standIn.append(all.substr(open.start).count('\n'), '\n');
    result_.replace(open.start, std::string::npos, standIn);
    ++copied_;
    hasChanged_ = true;
  }

  StringRef text_;
  const char *copied_;
  SourceMgr sources_;
  SMDiagnostic error_;
  LLLexer lexer_;
  lltok::Kind previous_ = lltok::Eof;
  std::optional<Open> pending_;  // An opcode, which is an expression's if a parenthesis follows.
  SmallVector<Open> open_;
  int depth_ = 0;
  unsigned count_ = 0;
  bool hasChanged_ = false;
  std::string result_;
  std::string definitions_;
};

bool isStandIn(const Value &value) {
  const auto *function = dyn_cast<Function>(&value);
  return function && function->getName().starts_with(kStandIn) &&
         function->hasFnAttribute("opcode");
}

// Then it must not be folded, since LLVM takes a function's address to be aligned and not null.
bool holdsStandIn(const Value *value) {
  return isStandIn(*value) || (isa<ConstantExpr, ConstantAggregate>(value) &&
                               any_of(cast<User>(value)->operand_values(), holdsStandIn));
}

// The value of a stand-in, as a pointer. It is null if the operands do not suit the opcode.
Value *compute(Function &standIn, BasicBlock::iterator place) {
  auto &call = cast<CallInst>(standIn.front().front());
  const DataLayout &layout = standIn.getDataLayout();
  bool mayFold = none_of(call.args(), holdsStandIn);
  IRBuilder<TargetFolder> folding(standIn.getContext(), TargetFolder(layout));
  IRBuilder<NoFolder> literal(standIn.getContext());
  IRBuilderBase &builder = mayFold ? static_cast<IRBuilderBase &>(folding) : literal;
  builder.SetInsertPoint(place);
  SmallVector<Value *> operands;
  for (Value *operand : call.args()) {
    if (!isa<Constant>(operand)) return nullptr;
    operands.push_back(mayFold ? ConstantFoldConstant(cast<Constant>(operand), layout) : operand);
  }
  Type *type = operands.pop_back_val()->getType();
  auto opcode = static_cast<unsigned>(standIn.getFnAttributeAsParsedInteger("opcode"));
  Value *first = operands.front(), *last = operands.back(), *result = nullptr;
  if (Instruction::isCast(opcode)) {
    auto kind = static_cast<Instruction::CastOps>(opcode);
    if (CastInst::castIsValid(kind, first, type)) result = builder.CreateCast(kind, first, type);
  } else if (opcode == Instruction::Select) {
    if (operands.size() == 3 && !SelectInst::areInvalidOperands(first, operands[1], last)) {
      result = builder.CreateSelect(first, operands[1], last);
    }
  } else if (operands.size() != 2 || first->getType() != last->getType()) {
    return nullptr;
  } else if (opcode == Instruction::ICmp) {
    for (CmpInst::Predicate predicate : ICmpInst::predicates()) {
      if (first->getType()->isIntOrPtrTy() &&
          CmpInst::getPredicateName(predicate) ==
              standIn.getFnAttribute("predicate").getValueAsString()) {
        result = builder.CreateICmp(predicate, first, last);
      }
    }
  } else if (type->isIntegerTy() && first->getType() == type) {
    result = builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), first, last);
  }
  if (!result || result->getType() != type) return nullptr;
  return type->isPointerTy() ? result : builder.CreateIntToPtr(result, standIn.getType());
}

// Computes it once in each function that uses it. None of these operations can trap.
absl::Status expand(Function &standIn) {
  standIn.removeDeadConstantUsers();
  convertUsersOfConstantsToInstructions({&standIn});
  DenseMap<Function *, Value *> values;
  for (Use &use : make_early_inc_range(standIn.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) {
      Value *holder = use.getUser();
      while (!isa<GlobalValue>(holder) && !holder->use_empty()) holder = holder->user_back();
      return errorIn(standIn.getParent()->getModuleIdentifier(), "the value of ",
                     quote(holder->getName()),
                     " is not known until the program runs; compute it in a function");
    }
    Value *&value = values[user->getFunction()];
    if (!value) value = compute(standIn, user->getFunction()->getEntryBlock().begin());
    use.set(value);
  }
  return absl::OkStatus();
}

// LLVM gives each edge its own copy of an expression, but edges from one block must agree.
void joinEdges(Module &module) {
  for (Function &function : module) {
    for (PHINode *phi : collect<PHINode>(function)) {
      SmallDenseMap<BasicBlock *, Value *> values;
      for (Use &use : phi->incoming_values()) {
        use.set(values.try_emplace(phi->getIncomingBlock(use), use).first->second);
      }
    }
  }
}

absl::Status replaceStandIns(Module &module) {
  // An expression's stand-in is defined after those of its operands.
  SmallVector<Function *> unfolded;
  for (Function &standIn : make_early_inc_range(module)) {
    if (!isStandIn(standIn)) continue;
    Value *value = compute(standIn, standIn.front().getTerminator()->getIterator());
    if (!value) {
      return errorIn(module.getModuleIdentifier(), "a constant expression has the wrong operands");
    }
    if (!isa<Constant>(value)) {
      unfolded.push_back(&standIn);
      continue;
    }
    standIn.replaceAllUsesWith(value);
    standIn.eraseFromParent();
  }
  for (Function *standIn : reverse(unfolded)) {
    if (absl::Status status = expand(*standIn); !status.ok()) return status;
    standIn->eraseFromParent();
  }
  if (!unfolded.empty()) joinEdges(module);
  return absl::OkStatus();
}

absl::Status failureOf(const SMDiagnostic &error) {
  std::string text;
  raw_string_ostream stream(text);
  error.print(nullptr, stream, false);
  if (error.getMessage().ends_with("constexprs are no longer supported")) {
    stream << error.getFilename() << ':' << error.getLineNo()
           << ": note: use an instruction, or give bitcode from the LLVM that wrote this";
  } else if (error.getMessage().starts_with("Value referenced by initializer is an unsupported")) {
    stream << error.getFilename() << ": note: give the text that the same LLVM's llvm-dis writes";
  }
  return failure(text);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> parseAnyVersion(MemoryBufferRef file, LLVMContext &context,
                                                        const ParserCallbacks &callbacks) {
  bool isText = identify_magic(file.getBuffer()) != file_magic::bitcode;
  std::optional<std::string> text =
      isText ? Rewriter(file.getBuffer(), context).run() : std::nullopt;
  SMDiagnostic error;
  std::unique_ptr<Module> module = parseIR(
      text ? MemoryBufferRef(*text, file.getBufferIdentifier()) : file, error, context, callbacks);
  if (!module) {
    // An error in a stand-in's definition is reported where the file has its first such expression.
    if (text && static_cast<size_t>(error.getLineNo()) > file.getBuffer().count('\n') + 1) {
      parseIR(file, error, context, callbacks);
    }
    return failureOf(error);
  }
  if (!text) return module;
  if (absl::Status status = replaceStandIns(*module); !status.ok()) return status;
  return module;
}

}  // namespace tenure::driver
