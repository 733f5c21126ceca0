// What the translation units of a program contribute to its migration.
//
// Each is parsed once. It adds rules to the graph, and steps that run when those are solved. A step
// keeps only spans and shapes, so no syntax tree outlives its unit.

#ifndef TENURE_TOOLS_MIGRATE_PROGRAM_H_
#define TENURE_TOOLS_MIGRATE_PROGRAM_H_

#include <functional>
#include <set>

#include "tools/migrate/graph.h"
#include "tools/migrate/overlays.h"
#include "tools/migrate/source_file.h"

namespace tenure::migrate {

struct Symbol {
  const Shape *shape = nullptr;
  bool isDefined = false;
  // If it does nothing but allocate, this names the function that it calls to do so.
  std::string wrapped;
};

struct FileState {
  SourceFile source;
  Fact handlesReferences;            // In a function that it defines.
  std::set<unsigned> boehmIncludes;  // The offsets of those directives.
};

struct Program {
  // Something for the user to do, at a place in a file as it was.
  struct Task {
    SourceFile *file;
    unsigned offset;
    std::string text;
  };

  void leave(Span place, std::string text) {
    if (place) tasks.emplace_back(place.file, place.begin, std::move(text));
  }

  std::string root;                        // No file outside this folder is edited.
  std::map<std::string, FileState> files;  // By their real paths.
  std::map<std::string, Symbol> symbols;
  Graph graph;
  std::vector<std::function<void()>> beforeSolving, afterSolving;
  std::vector<Task> tasks, notes;
  Overlays overlays{graph};
  std::string boehmsHeaders;  // The text of gc.h.
  bool allocates = false;
  bool hasFinalizers = false;
};

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_PROGRAM_H_
