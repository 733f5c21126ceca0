// MLIR's server splits a file, but parses all its parts in one MLIRContext, where a name means one
// record or one LLVM struct. It has a context for each document, so here each part becomes a
// document. White space stands for the text before a part, so no position has to be changed.

#include "tools/lsp/split_files.h"

#include <string>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/Support/ToolUtilities.h"

namespace tenure {
namespace {

namespace json = llvm::json;
using json::Object;
using llvm::StringRef;

constexpr int kRequestFailed = -32803;

struct Part {
  int64_t firstLine;
  int64_t lastLine;
  std::string text;
  json::Array diagnostics;
};

std::vector<Part> split(StringRef text) {
  std::vector<Part> parts;
  int64_t line = 0;
  for (StringRef piece : llvm::split(text, mlir::kDefaultSplitMarker)) {
    StringRef before = text.take_front(piece.data() - text.data());
    size_t column = before.size() - (before.rfind('\n') + 1);
    int64_t first = std::exchange(line, line + static_cast<int64_t>(piece.count('\n')));
    parts.push_back(
        {first, line, std::string(first, '\n') + std::string(column, ' ') + piece.str(), {}});
  }
  return parts;
}

// The first part keeps the file's own URI.
std::string suffixOf(size_t part) { return part ? ".tenure-part-" + std::to_string(part) : ""; }

// Makes each URI of a part the file's again, as a value or as a key.
void removeSuffix(json::Value &value, StringRef suffix) {
  if (std::optional<StringRef> text = value.getAsString(); text && text->consume_back(suffix)) {
    value = text->str();
  } else if (json::Array *array = value.getAsArray()) {
    for (json::Value &each : *array) removeSuffix(each, suffix);
  } else if (Object *object = value.getAsObject()) {
    Object renamed;
    for (auto &[key, each] : *object) {
      removeSuffix(each, suffix);
      StringRef name = key;
      name.consume_back(suffix);
      renamed[name.str()] = std::move(each);
    }
    *object = std::move(renamed);
  }
}

// Null if `object` has no member at that path.
json::Value *find(Object &object, std::initializer_list<StringRef> path) {
  json::Value *found = nullptr;
  Object *parent = &object;
  for (StringRef key : path) {
    found = parent ? parent->get(key) : nullptr;
    parent = found ? found->getAsObject() : nullptr;
  }
  return found;
}

// The whole text that a notification gives its document. MLIR's server takes no smaller change.
std::optional<StringRef> newTextIn(Object &message) {
  json::Value *text = nullptr;
  std::optional<StringRef> method = message.getString("method");
  if (method == "textDocument/didOpen") text = find(message, {"params", "textDocument", "text"});
  if (method == "textDocument/didChange") {
    json::Value *changes = find(message, {"params", "contentChanges"});
    json::Array *list = changes ? changes->getAsArray() : nullptr;
    Object *change = list && list->size() == 1 ? list->front().getAsObject() : nullptr;
    if (change && !change->get("range")) text = change->get("text");
  }
  return text ? text->getAsString() : std::nullopt;
}

Object notification(StringRef method, Object parameters) {
  return Object{{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(parameters)}};
}

Object replyTo(Object &request, StringRef kind, json::Value contents) {
  return Object{{"jsonrpc", "2.0"}, {"id", request["id"]}, {kind, std::move(contents)}};
}

class Relay {
 public:
  Relay(Channel &editor, Channel &server) : editor_(editor), server_(server) {}

  void handle(Object &message) {
    json::Value *name = find(message, {"params", "textDocument", "uri"});
    if (!name) name = find(message, {"params", "uri"});
    std::string uri = name ? name->getAsString().value_or("").str() : "";
    std::optional<StringRef> text = newTextIn(message);
    std::optional<StringRef> method = message.getString("method");
    if (text && !uri.empty() && text->contains(mlir::kDefaultSplitMarker)) {
      json::Value *version = find(message, {"params", "textDocument", "version"});
      return update(uri, split(*text), version ? version->getAsInteger().value_or(0) : 0);
    }
    if (!files_.contains(uri)) return forward(std::move(message));
    if (text || method == "textDocument/didClose") {
      closePartsFrom(1, uri);
      files_.erase(uri);
      return forward(std::move(message));
    }
    if (method == "textDocument/documentSymbol") return listSymbols(message, uri);
    if (method == "mlir/convertToBytecode") {
      return editor_.send(
          replyTo(message, "error",
                  Object{{"code", kRequestFailed},
                         {"message", "bytecode holds one module; remove each `// -----`"}}));
    }
    for (Object &answer : ask(partFor(message, uri), message)) editor_.send(std::move(answer));
  }

 private:
  void forward(Object message) {
    for (Object &answer : server_.exchange(std::move(message))) editor_.send(std::move(answer));
  }

  // Sends `message`, which names a file, for one of its parts.
  std::vector<Object> ask(size_t part, Object message) {
    std::string suffix = suffixOf(part);
    if (json::Value *uri = find(message, {"params", "textDocument", "uri"})) {
      *uri = uri->getAsString().value_or("").str() + suffix;
    }
    std::vector<Object> answers = server_.exchange(std::move(message));
    for (Object &answer : answers) {
      for (auto &[key, value] : answer) removeSuffix(value, suffix);
    }
    return answers;
  }

  // The array at `path` in the answer, or an empty one.
  json::Array askForList(size_t part, Object message, std::initializer_list<StringRef> path) {
    for (Object &answer : ask(part, std::move(message))) {
      json::Value *list = find(answer, path);
      if (list && list->getAsArray()) return std::move(*list->getAsArray());
    }
    return {};
  }

  size_t partFor(Object &request, const std::string &uri) {
    json::Value *line = find(request, {"params", "position", "line"});
    if (!line) line = find(request, {"params", "range", "start", "line"});
    int64_t wanted = line ? line->getAsInteger().value_or(0) : 0;
    auto startsBefore = [&](const Part &part) { return part.firstLine <= wanted; };
    return llvm::count_if(llvm::drop_begin(files_[uri]), startsBefore);
  }

  void closePartsFrom(size_t first, const std::string &uri) {
    for (size_t part = first; part < files_[uri].size(); ++part) {
      ask(part,
          notification("textDocument/didClose", Object{{"textDocument", Object{{"uri", uri}}}}));
    }
  }

  // Only the parts that have changed or moved are parsed again.
  void update(const std::string &uri, std::vector<Part> parts, int64_t version) {
    closePartsFrom(parts.size(), uri);
    std::vector<Part> &known = files_[uri];
    json::Array all;
    for (auto [number, part] : llvm::enumerate(parts)) {
      if (number < known.size() && known[number].text == part.text) {
        part.diagnostics = std::move(known[number].diagnostics);
      } else {
        Object document{
            {"uri", uri}, {"languageId", "mlir"}, {"version", version}, {"text", part.text}};
        part.diagnostics = askForList(
            number,
            notification("textDocument/didOpen", Object{{"textDocument", std::move(document)}}),
            {"params", "diagnostics"});
      }
      llvm::append_range(all, part.diagnostics);
    }
    known = std::move(parts);
    editor_.send(
        notification("textDocument/publishDiagnostics",
                     Object{{"uri", uri}, {"version", version}, {"diagnostics", std::move(all)}}));
  }

  // Each part is a namespace in the outline.
  void listSymbols(Object &request, const std::string &uri) {
    constexpr int kNamespace = 3;
    auto lines = [](int64_t first, int64_t last) {
      return Object{{"start", Object{{"line", first}, {"character", 0}}},
                    {"end", Object{{"line", last}, {"character", 0}}}};
    };
    json::Array symbols;
    for (auto [number, part] : llvm::enumerate(files_[uri])) {
      symbols.push_back(Object{{"name", "<file-split-" + std::to_string(number) + ">"},
                               {"kind", kNamespace},
                               {"range", lines(part.firstLine, part.lastLine)},
                               {"selectionRange", lines(part.firstLine, part.firstLine)},
                               {"children", askForList(number, request, {"result"})}});
    }
    editor_.send(replyTo(request, "result", std::move(symbols)));
  }

  Channel &editor_;
  Channel &server_;
  llvm::StringMap<std::vector<Part>> files_;  // The open ones that have several parts, by URI.
};

}  // namespace

void relayWithSplitFiles(Channel &editor, Channel &server) {
  Relay relay(editor, server);
  while (!server.hasEnded()) {
    std::optional<Object> message = editor.receive();
    if (!message) return;
    relay.handle(*message);
  }
}

}  // namespace tenure
