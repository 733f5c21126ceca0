// The plugin records no folder. It needs only libraries that clang and opt have loaded already, so
// it still fits them after they have moved.

#include "tools/driver/attribute_plugin.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "tools/driver/c_input.h"
#include "tools/driver/errors.h"
#include "tools/driver/installation.h"
#include "tools/driver/linker.h"
#include "tools/driver/make_rule.h"

namespace tenure::driver {
namespace {

absl::StatusOr<Finished> compile(const std::string &path, const Options &options,
                                 const Installation &installation) {
  absl::StatusOr<Input> input = readInput({path});
  if (!input.ok()) return input.status();
  if (input->kind != InputKind::kCxx) {
    return failureIn(path, "a plugin is written in C++; give a .cc or .cpp file");
  }
  Words command = installation.clang();
  llvm::append_values(
      command, "-std=c++20", "-fPIC", "-DNDEBUG", "-O" + std::to_string(options.optimizationLevel),
      options.debugInfo ? "-g" : "-g0", "-isystem", installation.attributeIncludeFolder().string(),
      "-isystem", installation.llvmIncludeFolder().string());
  llvm::append_range(command, options.compileFlags);
  return compileWithClang(std::move(command), path);
}

Words linkFlags(const Options &options, const Installation &installation) {
  // With -Bsymbolic, each plugin keeps to its own copy of the attribute library.
  Words flags = {"-shared", "-Wl,-Bsymbolic,-z,defs", "-Wl,--whole-archive",
                 installation.attributeLibrary(), "-Wl,--no-whole-archive"};
  llvm::append_range(flags, options.linkFlags);
  std::string version = absl::StrCat(LLVM_VERSION_MAJOR, ".", LLVM_VERSION_MINOR);
  llvm::append_values(flags, "-L" + installation.llvmLibraryFolder().string(),
                      "-l:libLLVM.so." + version, "-l:libstdc++.so.6");
  return flags;
}

}  // namespace

absl::Status buildAttributePlugin(const Options &options) {
  Installation installation;
  std::vector<Object> objects;
  Words read = options.inputs;
  for (const std::string &path : options.inputs) {
    absl::StatusOr<Finished> compiled = compile(path, options, installation);
    if (!compiled.ok()) return compiled.status();
    llvm::append_range(read, prerequisitesOf(compiled->rule));
    objects.push_back({path, std::move(compiled->product)});
  }
  absl::StatusOr<Linked> linked = link(objects, linkFlags(options, installation), options);
  if (!linked.ok()) return linked.status();
  llvm::append_range(read, linked->inputs);
  if (absl::Status status = checkOverwrites({options.output}, read); !status.ok()) return status;
  return writeOutputs({{options.output, linked->contents, /*isExecutable=*/true}});
}

}  // namespace tenure::driver
