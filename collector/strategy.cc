#include "collector/strategy.h"

#include <array>
#include <deque>
#include <utility>

#include "collector/stack_table_printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/BuiltinGCs.h"
#include "llvm/IR/DerivedTypes.h"

namespace tenure {
namespace {

using llvm::StringRef;

constexpr size_t kMaxCollectors = 64;

// LLVM's registries keep pointers into these for good.
std::deque<Description> &descriptions() {
  static auto &all = *new std::deque<Description>;
  return all;
}

// LLVM's registry makes a strategy with no arguments, so each description has a class of its own.
template <size_t Index>
struct NumberedStrategy : Strategy {
  NumberedStrategy() : Strategy(&descriptions()[Index]) {}

  static void registerAs(StringRef name) {
    static llvm::GCRegistry::Add<NumberedStrategy> strategy(name, "described to Tenure");
    static llvm::GCMetadataPrinterRegistry::Add<StackTablePrinter> printer(name, "stack tables");
  }
};

template <size_t... Indices>
constexpr auto makeRegistrars(std::index_sequence<Indices...>) {
  return std::array{&NumberedStrategy<Indices>::registerAs...};
}

void add(Description description) {
  constexpr auto kRegistrars = makeRegistrars(std::make_index_sequence<kMaxCollectors>());
  descriptions().push_back(std::move(description));
  kRegistrars[descriptions().size() - 1](descriptions().back().name);
}

// This runs when the library loads, so that `llc` needs nothing but the plugin.
[[maybe_unused]] const bool kBuiltInsRegistered = [] {
  add(generationalDescription());
  add(checkedDescription());
  add(boehmDescription());
  return true;
}();

bool isKnownToLlvm(StringRef name) {
  llvm::linkAllBuiltinGCs();
  return llvm::any_of(llvm::GCRegistry::entries(),
                      [&](const auto &entry) { return entry.getName() == name; });
}

}  // namespace

Strategy::Strategy(const Description *description) : description_(description) {
  UseStatepoints = UseRS4GC = UsesMetadata = description && description->hasStackTables();
}

std::optional<bool> Strategy::isGCManagedPointer(const llvm::Type *type) const {
  return llvm::cast<llvm::PointerType>(type)->getAddressSpace() == kReferenceAddressSpace;
}

const Description *findCollector(StringRef name) {
  auto found = llvm::find_if(descriptions(), [&](const auto &each) { return each.name == name; });
  return found == descriptions().end() ? nullptr : &*found;
}

llvm::Expected<std::unique_ptr<Strategy>> getStrategy(StringRef name) {
  if (isKnownToLlvm(name)) return std::make_unique<Strategy>(findCollector(name));
  std::string message;
  llvm::raw_string_ostream stream(message);
  stream << "unknown collector '";
  stream.write_escaped(name) << "'; use ";
  for (const Description &description : descriptions()) stream << "'" << description.name << "', ";
  stream << "or describe yours with --collector-file";
  return llvm::createStringError(message);
}

llvm::Error registerCollector(Description description) {
  std::string problem = findInconsistency(description);
  if (problem.empty() && isKnownToLlvm(description.name)) {
    problem = "there is already a collector named '" + description.name + "'";
  }
  if (problem.empty() && descriptions().size() == kMaxCollectors) {
    problem = "a process can register at most " + std::to_string(kMaxCollectors) + " collectors";
  }
  if (!problem.empty()) return llvm::createStringError(problem);
  add(std::move(description));
  return llvm::Error::success();
}

}  // namespace tenure
