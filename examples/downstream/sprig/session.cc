#include "sprig/session.h"

namespace sprig {
namespace {

// These errors are no fault of the program's.
const llvm::ExitOnError check("sprig: ");

}  // namespace

Session::Session(mlir::Location start)
    : start_(start), jit_(check(llvm::orc::LLJITBuilder().create())) {
  check(tenure::enableManagedCode(*jit_));
  Module layouts(start_);
  layouts.builder.defineLayouts();
  add(layouts, jit_->getMainJITDylib().getDefaultResourceTracker());
}

void Session::add(Module &module, llvm::orc::ResourceTrackerSP tracker) {
  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> translated = module.translate(*context);
  if (!translated) check(llvm::createStringError("the compiler made a bad module"));
  check(jit_->addIRModule(std::move(tracker), {std::move(translated), std::move(context)}));
}

bool Session::run(llvm::ArrayRef<Node> forms, bool shows) {
  Module data(start_), code(start_);
  Names added = namesDefinedBy(forms);
  std::erase_if(added, [&](const std::string &name) { return !globals_.insert(name).second; });
  for (const std::string &name : added) data.builder.defineGlobal(name);
  std::string entry = "entry." + std::to_string(++entries_);
  Emitted emitted = emitEntry(code.builder, entry, forms, globals_);
  if (!emitted.isValid) {
    for (const std::string &name : added) globals_.erase(name);
    return false;
  }

  // New globals have a module of their own, since they outlive the code that sets them.
  llvm::orc::JITDylib &library = jit_->getMainJITDylib();
  if (!added.empty()) add(data, library.getDefaultResourceTracker());
  llvm::orc::ResourceTrackerSP tracker = library.createResourceTracker();
  add(code, tracker);
  bool succeeded = sprig_run(check(jit_->lookup(entry)).toPtr<void *>(), shows);

  // Only a closure can call this code again. Any other object outlives it unharmed.
  if (!emitted.makesClosures) check(tracker->remove());
  return succeeded;
}

}  // namespace sprig
