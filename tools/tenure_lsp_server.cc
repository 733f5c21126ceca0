// mlir-lsp-server for the gc dialect and those that mix with it.
//
// MLIR's server uses only the standard streams. Those become pipes to a relay on another thread,
// and the relay talks to the editor.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <thread>

#include "dialect/lowering.h"
#include "llvm/Support/CommandLine.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "tools/lsp/split_files.h"

namespace tenure {
namespace {

struct Flags {
  lsp::JSONStreamStyle style;
  bool isPretty;
  std::string logLevel;
};

// They are mlir-lsp-server's, which then declares them again.
Flags parseFlags(int argc, char **argv) {
  namespace cl = llvm::cl;
  using Style = lsp::JSONStreamStyle;
  cl::opt<Style> style(
      "input-style", cl::desc("How messages are separated"), cl::Hidden, cl::init(Style::Standard),
      cl::values(clEnumValN(Style::Standard, "standard", "By LSP's headers"),
                 clEnumValN(Style::Delimited, "delimited", "By `// -----` lines")));
  cl::opt<bool> isTest("lit-test", cl::desc("--input-style=delimited --pretty --log=verbose"));
  cl::opt<std::string> level("log", cl::desc("What to log: error, info or verbose"),
                             cl::init("info"));
  cl::opt<bool> isPretty("pretty", cl::desc("Indent the JSON that is written"));
  cl::ParseCommandLineOptions(argc, argv, "Tenure's MLIR language server\n");
  Flags flags = isTest ? Flags{Style::Delimited, true, "verbose"} : Flags{style, isPretty, level};
  cl::ResetCommandLineParser();
  return flags;
}

// Makes the standard stream `stream` one end of a new pipe, and gives the other end, or -1.
int replaceWithPipe(int stream) {
  int ends[2];
  int own = stream == STDIN_FILENO ? 0 : 1;
  if (pipe(ends) != 0 || dup2(ends[own], stream) < 0) return -1;
  close(ends[own]);
  return ends[1 - own];
}

}  // namespace
}  // namespace tenure

int main(int argc, char **argv) {
  using namespace tenure;
  Flags flags = parseFlags(argc, argv);
  int fromEditor = dup(STDIN_FILENO), toEditor = dup(STDOUT_FILENO);
  int toServer = replaceWithPipe(STDIN_FILENO), fromServer = replaceWithPipe(STDOUT_FILENO);
  // A standard stream that was closed would be taken for one of these.
  if (std::min({fromEditor, toEditor, toServer, fromServer}) <= STDOUT_FILENO) {
    std::perror("tenure-lsp-server: error: cannot use the standard streams");
    return 1;
  }
  std::thread relay([&] {
    Channel editor(fromEditor, toEditor, flags.style, flags.isPretty);
    Channel server(fromServer, toServer);
    relayWithSplitFiles(editor, server);
  });

  mlir::DialectRegistry registry;
  gc::registerDialects(registry);
  std::string log = "--log=" + flags.logLevel;
  char *arguments[] = {argv[0], log.data()};
  bool succeeded = mlir::succeeded(mlir::MlirLspServerMain(2, arguments, registry));
  close(STDOUT_FILENO);
  relay.join();
  return succeeded ? 0 : 1;
}
