#include "collector/strategy.h"

#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "collector/stack_table_printer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/BuiltinGCs.h"
#include "llvm/IR/DerivedTypes.h"

namespace tenure {
namespace {

using detail::BarriersEntry;
using llvm::GCRegistry;
using llvm::StringRef;

constexpr size_t kMaxCollectors = 64;

// The description of each of LLVM's entries that a Description made.
constexpr llvm::StringLiteral kDescribed = "described to Tenure";

// LLVM's registries keep pointers into these for good.
std::deque<Description> &descriptions() {
  static auto &all = *new std::deque<Description>;
  return all;
}

const Description *findRegistered(StringRef name) {
  auto found = llvm::find_if(descriptions(), [&](const auto &each) { return each.name == name; });
  return found == descriptions().end() ? nullptr : &*found;
}

// A strategy that LLVM or the compiler defines.
const GCRegistry::entry *findOwnStrategy(StringRef name) {
  llvm::linkAllBuiltinGCs();
  auto found = llvm::find_if(GCRegistry::entries(), [&](const GCRegistry::entry &entry) {
    return entry.getName() == name && entry.getDesc() != kDescribed;
  });
  return found == GCRegistry::end() ? nullptr : &*found;
}

// LLVM's registry makes a strategy with no arguments, so each description has a function of its
// own. A description of barriers alone gives way to a strategy of its name that loads later.
template <size_t Index>
std::unique_ptr<llvm::GCStrategy> instantiate() {
  const Description &description = descriptions()[Index];
  const auto *own = description.isBarriersOnly() ? findOwnStrategy(description.name) : nullptr;
  return own ? own->instantiate() : std::make_unique<Strategy>(&description);
}

template <size_t Index>
void registerWithLlvm() {
  const Description &description = descriptions()[Index];
  static GCRegistry::entry entry(description.name, kDescribed, instantiate<Index>);
  static GCRegistry::node node(entry);
  GCRegistry::add_node(&node);
  if (description.isBarriersOnly()) return;
  static llvm::GCMetadataPrinterRegistry::Add<StackTablePrinter> printer(description.name,
                                                                         "stack tables");
}

template <size_t... Indices>
constexpr auto makeRegistrars(std::index_sequence<Indices...>) {
  return std::array{&registerWithLlvm<Indices>...};
}

void add(Description description) {
  constexpr auto kRegistrars = makeRegistrars(std::make_index_sequence<kMaxCollectors>());
  descriptions().push_back(std::move(description));
  kRegistrars[descriptions().size() - 1]();
}

// This runs when the library loads, so that `llc` needs nothing but the plugin.
[[maybe_unused]] const bool kBuiltInsRegistered = [] {
  add(generationalDescription());
  add(checkedDescription());
  add(boehmDescription());
  return true;
}();

// The entries that RequireBarriers has made for a strategy, in any release.
llvm::SmallVector<const GCRegistry::entry *, 1> findRequirements(StringRef name) {
  llvm::SmallVector<const GCRegistry::entry *, 1> found;
  for (const GCRegistry::entry &entry : GCRegistry::entries()) {
    if (entry.getDesc() == name && entry.getName().starts_with(BarriersEntry::kName.drop_back()))
      found.push_back(&entry);
  }
  return found;
}

const Description &describe(const BarriersEntry &entry) {
  static std::mutex mutex;
  static auto &known = *new std::map<const BarriersEntry *, Description>;
  std::scoped_lock lock(mutex);
  auto [position, isNew] = known.try_emplace(&entry);
  if (isNew) position->second = {.name = entry.getDesc().str(), .barriers = entry.barriers};
  return position->second;
}

std::string findRequirementProblem(StringRef name) {
  auto requirements = findRequirements(name);
  if (requirements.empty()) return "";
  if (requirements.size() > 1 || findRegistered(name))
    return "its barriers are stated twice; keep one description or one RequireBarriers";
  if (requirements.front()->getName() != BarriersEntry::kName)
    return "its RequireBarriers is from another release of Tenure; rebuild it";
  return findInconsistency(*findDescription(name));
}

}  // namespace

Strategy::Strategy(const Description *description) : description_(description) {
  UseStatepoints = UseRS4GC = description && description->hasStackTables();
  UsesMetadata = UseStatepoints && !description->isBarriersOnly();
}

std::optional<bool> Strategy::isGCManagedPointer(const llvm::Type *type) const {
  return llvm::cast<llvm::PointerType>(type)->getAddressSpace() == kReferenceAddressSpace;
}

bool knowsOwnStrategy() {
  return llvm::any_of(descriptions(), std::mem_fn(&Description::isBarriersOnly)) ||
         llvm::any_of(GCRegistry::entries(), [](const GCRegistry::entry &entry) {
           return entry.getName() == BarriersEntry::kName;
         });
}

const Description *findCollector(StringRef name) {
  const Description *description = findRegistered(name);
  return description && !description->isBarriersOnly() ? description : nullptr;
}

const Description *findDescription(StringRef name) {
  if (const Description *description = findRegistered(name)) return description;
  for (const GCRegistry::entry *entry : findRequirements(name)) {
    if (entry->getName() == BarriersEntry::kName)
      return &describe(*static_cast<const BarriersEntry *>(entry));
  }
  return nullptr;
}

llvm::Expected<std::unique_ptr<Strategy>> getStrategy(StringRef name) {
  bool isKnown = findRegistered(name) || findOwnStrategy(name);
  std::string problem = findRequirementProblem(name);
  if (isKnown && problem.empty()) return std::make_unique<Strategy>(findDescription(name));
  std::string message;
  llvm::raw_string_ostream stream(message);
  stream << (isKnown ? "invalid" : "unknown") << " collector '";
  stream.write_escaped(name) << "'";
  if (isKnown) return llvm::createStringError(message + ": " + problem);
  stream << "; use ";
  for (const Description &description : descriptions()) stream << "'" << description.name << "', ";
  stream << "or describe yours with --collector-file, or in opt with -tenure-collector-file";
  return llvm::createStringError(message);
}

llvm::Error registerCollector(Description description) {
  std::string problem = findInconsistency(description);
  bool isTaken = findDescription(description.name) ||
                 (findOwnStrategy(description.name) && !description.isBarriersOnly());
  if (problem.empty() && isTaken) {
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
