#include "tools/driver/agreement.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/backend.h"
#include "tools/driver/errors.h"

namespace tenure::driver {
namespace {

using namespace llvm;
using ElfObject = object::ELF64LEObjectFile;

constexpr StringLiteral kLibrarySection = ".tenure.claims";

// The linker reports what is wrong with a file that cannot be read here.
template <typename T>
T orEmpty(Expected<T> value) {
  return expectedToStdOptional(std::move(value)).value_or(T());
}

std::optional<ElfObject> openElf(MemoryBufferRef file) {
  if (!file.getBuffer().starts_with("\177ELF\2\1")) return std::nullopt;
  return expectedToStdOptional(ElfObject::create(file));
}

std::vector<Claim> claimsOfObject(const ElfObject &object) {
  // The symbol that names a section's group, by the section's index.
  DenseMap<uint64_t, StringRef> groups;
  const auto &elf = object.getELFFile();
  for (const auto &section : orEmpty(elf.sections())) {
    if (section.sh_type != ELF::SHT_GROUP) continue;
    const auto *table = orEmpty(elf.getSection(section.sh_link));
    const auto *signature = table ? orEmpty(elf.getSymbol(table, section.sh_info)) : nullptr;
    auto words = orEmpty(elf.getSectionContentsAsArray<object::ELF64LE::Word>(section));
    if (!signature || words.size() != 2) continue;
    groups[words[1]] = orEmpty(signature->getName(orEmpty(elf.getStringTableForSymtab(*table))));
  }
  std::vector<Claim> claims;
  for (const object::SymbolRef &symbol : object.symbols()) {
    auto section = expectedToStdOptional(symbol.getSection());
    if (!section || *section == object.section_end()) continue;
    auto claim = Claim::read(orEmpty(symbol.getName()), groups.lookup((*section)->getIndex()), "");
    if (claim) claims.push_back(*std::move(claim));
  }
  return claims;
}

// Whether the image defines each of its dynamic symbols.
StringMap<bool> dynamicSymbolsOf(const ElfObject &image) {
  StringMap<bool> symbols;
  for (const object::ELFSymbolRef &symbol : image.getDynamicSymbolIterators()) {
    symbols[orEmpty(symbol.getName())] =
        !(orEmpty(symbol.getFlags()) & object::SymbolRef::SF_Undefined);
  }
  return symbols;
}

std::vector<Claim> claimsOfLibrary(const ElfObject &library) {
  for (const object::SectionRef &section : library.sections()) {
    if (orEmpty(section.getName()) == kLibrarySection)
      return readClaims(orEmpty(section.getContents()));
  }
  return {};
}

// A header's line does not say which file included it.
std::string lead(const Claim &claim, const std::string &path, StringRef severity) {
  bool isElsewhere = !claim.location.empty() && !StringRef(claim.location).starts_with(path);
  return absl::StrCat(claim.location.empty() ? path : claim.location, ": ", severity.str(), ": ",
                      isElsewhere ? "in " + path + ": " : "");
}

}  // namespace

std::string Agreement::contradiction(const Made &later) const {
  auto found = made_.find(later.claim.symbol);
  if (found == made_.end() || found->second.claim.group == later.claim.group) return "";
  const Made &earlier = found->second;
  return lead(later.claim, later.path, "error") + later.claim.disagreement() + "\n" +
         lead(earlier.claim, earlier.path, "note") + "this is the other file\n";
}

absl::Status Agreement::add(const std::string &path, std::vector<Claim> claims) {
  std::string errors;
  StringSet<> seen;
  for (Claim &claim : claims) {
    if (!seen.insert(claim.symbol).second) continue;
    Made made = {std::move(claim), path};
    errors += contradiction(made);
    made_.try_emplace(made.claim.symbol, made);
  }
  return errors.empty() ? absl::OkStatus() : failure(errors);
}

absl::Status Agreement::addObject(MemoryBufferRef object) {
  std::optional<ElfObject> elf = openElf(object);
  return elf ? add(object.getBufferIdentifier().str(), claimsOfObject(*elf)) : absl::OkStatus();
}

std::string Agreement::recordForLibrary(const std::string &triple) const {
  LLVMContext context;
  Module module("claims", context);
  std::unique_ptr<TargetMachine> target = createTarget(0, Triple(triple));
  module.setTargetTriple(target->getTargetTriple());
  module.setDataLayout(target->createDataLayout());
  module.appendModuleInlineAsm((".section " + kLibrarySection + ",\"\",@progbits").str());
  for (const auto &[symbol, made] : made_) {
    std::string line;
    raw_string_ostream(line).write_escaped(
        writeClaims({{made.claim.symbol, made.claim.group, ""}}));
    module.appendModuleInlineAsm(".ascii \"" + line + "\"");
  }
  SmallString<0> object;
  raw_svector_ostream stream(object);
  emitCode(module, *target, CodeGenFileType::ObjectFile, stream);
  return object.str().str();
}

absl::Status Agreement::checkLibraries(StringRef linked, const Words &inputs) const {
  std::optional<ElfObject> image = openElf({linked, ""});
  if (!image) return absl::OkStatus();
  StringMap<bool> ours = dynamicSymbolsOf(*image);
  std::string errors;
  for (const std::string &path : inputs) {
    auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    std::optional<ElfObject> library = file ? openElf(**file) : std::nullopt;
    if (!library) continue;
    std::vector<Claim> claims = claimsOfLibrary(*library);
    if (claims.empty()) continue;
    StringMap<bool> theirs = dynamicSymbolsOf(*library);
    for (Claim &claim : claims) {
      std::string subject = claim.subject();
      bool isShared =
          ours.contains(subject) && theirs.contains(subject) && ours[subject] != theirs[subject];
      if (isShared || subject.empty()) errors += contradiction({std::move(claim), path});
    }
  }
  return errors.empty() ? absl::OkStatus() : failure(errors);
}

}  // namespace tenure::driver
