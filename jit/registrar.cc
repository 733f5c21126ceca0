#include "jit/registrar.h"

#include "collector/managed_names.h"
#include "jit/host.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace tenure::jit {
namespace {

using namespace llvm;
using namespace llvm::jitlink;

// Nothing refers to a table, so the linker would drop it.
void keepTables(LinkGraph &graph) {
  constexpr StringLiteral kTables[] = {TENURE_FRAMES_SECTION, TENURE_ROOTS_SECTION,
                                       kLastingRootsSection, kInitialValuesSection};
  for (StringRef name : kTables) {
    Section *section = graph.findSectionByName(name);
    if (!section) continue;
    for (Block *block : section->blocks()) {
      graph.addAnonymousSymbol(*block, 0, 0, /*IsCallable=*/false, /*IsLive=*/true);
    }
  }
}

// The code generator adds weak symbols of its own, such as the slot of a personality function. If
// modules shared one, it would go with the first of them.
void keepAddedSymbolsPrivate(LinkGraph &graph, const orc::SymbolFlagsMap &promised) {
  for (Symbol *symbol : graph.defined_symbols()) {
    if (symbol->getScope() == Scope::Local || promised.contains(symbol->getName())) continue;
    symbol->setLinkage(Linkage::Strong);
    symbol->setScope(Scope::Local);
  }
}

// Each symbol gets an empty block, which can have dependencies as an absolute symbol cannot.
FixedAddresses defineLastingSymbols(LinkGraph &graph, const LastingData &lasting,
                                    const orc::SymbolFlagsMap &promised) {
  FixedAddresses addresses;
  Section &section = graph.createSection("tenure_lasting_symbols", orc::MemProt::Read);
  for (const LastingData::Symbol &symbol : lasting.symbols()) {
    auto found = promised.find(graph.intern(symbol.name));
    if (found == promised.end()) continue;
    const auto &[name, flags] = *found;
    Block &block = graph.createZeroFillBlock(section, 0, {}, 1, 0);
    graph.addDefinedSymbol(block, 0, name, 0, flags.isWeak() ? Linkage::Weak : Linkage::Strong,
                           flags.isExported() ? Scope::Default : Scope::Hidden,
                           /*IsCallable=*/false, /*IsLive=*/true);
    addresses.emplace_back(&block, orc::ExecutorAddr::fromPtr(symbol.address));
  }
  return addresses;
}

// Code reaches lasting data by plain addresses, so the JIT cannot see what it reaches through that.
// With these edges, no symbol is ready until all that the data refers to is.
void dependOnLastingData(LinkGraph &graph) {
  Symbol &values = **graph.findSectionByName(kInitialValuesSection)->symbols().begin();
  for (Symbol *symbol : graph.defined_symbols()) {
    if (symbol->getScope() != Scope::Local)
      symbol->getBlock().addEdge(Edge::KeepAlive, 0, values, 0);
  }
}

template <typename T>
std::pair<const T *, const T *> boundsOf(LinkGraph &graph, StringRef name) {
  Section *section = graph.findSectionByName(name);
  SectionRange range = section ? SectionRange(*section) : SectionRange();
  return {range.getStart().toPtr<const T *>(), range.getEnd().toPtr<const T *>()};
}

// Its constructor would not run, or would register it for good.
Error refuseCompiledObject(LinkGraph &graph) {
  if (!graph.findSectionByName(kInitialValuesSection) &&
      none_of(graph.defined_symbols(), [](const Symbol *symbol) {
        return symbol->hasName() && (*symbol->getName()).starts_with(kImageSymbolPrefix);
      })) {
    return Error::success();
  }
  return createStringError(graph.getName() +
                           ": error: this object has managed code; give the JIT the IR that it "
                           "came from, or load it as a shared library");
}

}  // namespace

void Registrar::expect(Link &link, const Description &collector, LastingData lasting) {
  TenureImage image = {.collector = collector.name.c_str(), .tagging = collector.tagging};
  std::scoped_lock lock(mutex_);
  pending_[&link] = std::make_unique<Pending>(Pending{std::move(lasting), image, image});
}

std::unique_ptr<Registrar::Pending> Registrar::take(Link &link) {
  std::scoped_lock lock(mutex_);
  std::unique_ptr<Pending> module = std::move(pending_[&link]);
  pending_.erase(&link);
  return module;
}

void Registrar::modifyPassConfig(Link &link, LinkGraph &graph, PassConfiguration &passes) {
  std::scoped_lock lock(mutex_);
  auto found = pending_.find(&link);
  if (found == pending_.end() || !graph.findSectionByName(kInitialValuesSection)) {
    // A module that failed before it came to the linker may have left an entry at this address.
    pending_.erase(&link);
    passes.PrePrunePasses.emplace_back(refuseCompiledObject);
    return;
  }
  Pending &module = *found->second;
  // This goes before the layer's own pass, which shares weak symbols.
  passes.PrePrunePasses.insert(passes.PrePrunePasses.begin(), [&](LinkGraph &graph) {
    keepTables(graph);
    keepAddedSymbolsPrivate(graph, link.getSymbols());
    module.lastingSymbols = defineLastingSymbols(graph, module.lasting, link.getSymbols());
    dependOnLastingData(graph);
    return Error::success();
  });
  passes.PostAllocationPasses.emplace_back([&module](LinkGraph &graph) {
    for (auto [block, address] : module.lastingSymbols) block->setAddress(address);
    TenureImage &own = module.image;
    std::tie(own.frames_begin, own.frames_end) = boundsOf<uint8_t>(graph, TENURE_FRAMES_SECTION);
    std::tie(own.thunks_begin, own.thunks_end) = boundsOf<uint8_t>(graph, TENURE_THUNKS_SECTION);
    std::tie(own.roots_begin, own.roots_end) =
        boundsOf<TenureGlobalRoot>(graph, TENURE_ROOTS_SECTION);
    std::tie(module.lastingImage.roots_begin, module.lastingImage.roots_end) =
        boundsOf<TenureGlobalRoot>(graph, kLastingRootsSection);
    module.initialValues = boundsOf<const char *>(graph, kInitialValuesSection).first;
    return Error::success();
  });
}

Error Registrar::notifyEmitted(Link &link) {
  std::unique_ptr<Pending> module = take(link);
  if (!module) return Error::success();
  Owner owner = 0;
  if (Error error = link.withResourceKeyDo([&](Owner key) { owner = key; })) return error;
  if (Error error = module->lasting.fill(module->initialValues, layouts_, owner)) return error;

  if (size_t count = module->lastingImage.roots_end - module->lastingImage.roots_begin) {
    auto *image = new TenureImage(module->lastingImage);
    auto *roots = new TenureGlobalRoot[count];
    image->roots_end = std::copy_n(image->roots_begin, count, roots);
    image->roots_begin = roots;
    registerImage(image);
  }

  // That may wait for a collection, so it is done under no lock of the JIT's.
  auto image = std::make_unique<TenureImage>(module->image);
  registerImage(image.get());
  Error error = link.withResourceKeyDo([&](Owner key) {
    std::scoped_lock lock(mutex_);
    images_[key].push_back(std::move(image));
  });
  if (error) unregisterImage(image.get());
  return error;
}

Error Registrar::notifyFailed(Link &link) {
  take(link);
  return Error::success();
}

Error Registrar::notifyRemovingResources(orc::JITDylib & /*library*/, Owner owner) {
  std::vector<std::unique_ptr<TenureImage>> images;
  {
    std::scoped_lock lock(mutex_);
    images = std::move(images_[owner]);
    images_.erase(owner);
  }
  for (const std::unique_ptr<TenureImage> &image : images) unregisterImage(image.get());
  layouts_.changeOwner(owner, 0);
  claims_.remove(owner);
  return Error::success();
}

void Registrar::notifyTransferringResources(orc::JITDylib & /*library*/, Owner to, Owner from) {
  std::scoped_lock lock(mutex_);
  std::vector<std::unique_ptr<TenureImage>> moved = std::move(images_[from]);
  images_.erase(from);
  for (std::unique_ptr<TenureImage> &image : moved) images_[to].push_back(std::move(image));
  layouts_.changeOwner(from, to);
  claims_.changeOwner(from, to);
}

}  // namespace tenure::jit
