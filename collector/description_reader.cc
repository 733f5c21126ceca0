#include "collector/description_reader.h"

#include <algorithm>
#include <set>

#include "collector/errors.h"
#include "collector/strategy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tenure {
namespace {

namespace json = llvm::json;

constexpr int64_t kFormatVersion = 1;

// LLVM's parser recurses, and a description has no use for more than these.
constexpr size_t kMaxFileSize = 1 << 16;
constexpr int kMaxBrackets = 100;

// Reads the fields of one JSON object. A field that is absent keeps its value, and one that nothing
// asks for is an error: a misspelt barrier must not go unnoticed.
class Fields {
 public:
  Fields(const json::Object &object, std::string path, std::string &error)
      : object_(object), path_(std::move(path)), error_(error) {}

  ~Fields() {
    for (const auto &[key, value] : object_) {
      if (known_.contains(key.str())) continue;
      fail(key.str(), "is not a field here; use " + llvm::join(known_, ", "));
    }
  }

  bool has(const char *key) const { return object_.get(key) != nullptr; }

  void read(const char *key, std::string &result) {
    readAs(key, result, "must be a string", [](const auto &value) { return value.getAsString(); });
  }

  void read(const char *key, bool &result) {
    readAs(key, result, "must be true or false",
           [](const auto &value) { return value.getAsBoolean(); });
  }

  void read(const char *key, uint64_t &result) {
    readAs(key, result, "must be a whole number, or a string such as \"0xff\"",
           [](const json::Value &value) -> std::optional<uint64_t> {
             std::optional<llvm::StringRef> text = value.getAsString();
             if (!text) return value.getAsUINT64();
             uint64_t number;
             return text->getAsInteger(0, number) ? std::nullopt : std::optional(number);
           });
  }

  template <typename Read>
  void readObject(const char *key, Read readFields) {
    const json::Value *value = get(key);
    if (!value) return;
    if (!value->getAsObject()) return fail(key, "must be an object");
    Fields fields(*value->getAsObject(), path_ + key + ".", error_);
    readFields(fields);
  }

  void fail(std::string_view key, std::string_view message) {
    if (error_.empty()) error_ = ("'" + llvm::Twine(path_) + key + "' " + message).str();
  }

 private:
  const json::Value *get(const char *key) {
    known_.insert(key);
    return object_.get(key);
  }

  template <typename T, typename Convert>
  void readAs(const char *key, T &result, const char *expectation, Convert convert) {
    const json::Value *value = get(key);
    if (!value) return;
    if (auto converted = convert(*value)) {
      result = *converted;
    } else {
      fail(key, expectation);
    }
  }

  const json::Object &object_;
  std::string path_;
  std::string &error_;
  std::set<std::string> known_;
};

void readTagging(Fields &fields, TenureTagging &tagging) {
  fields.read("tag_mask", tagging.tag_mask);
  fields.readObject("immediate", [&](Fields &pattern) {
    if (!pattern.has("mask") || pattern.has("equals") == pattern.has("differs")) {
      fields.fail("immediate", "needs 'mask', and either 'equals' or 'differs'");
    }
    tagging.immediate_negated = pattern.has("differs");
    pattern.read("mask", tagging.immediate_mask);
    pattern.read("equals", tagging.immediate_value);
    pattern.read("differs", tagging.immediate_value);
  });
}

void readOwnCollector(Fields &fields, Description &description) {
  fields.read("moves", description.moves);
  fields.read("interior_pointers_in_heap", description.interiorPointersInHeap);
  fields.readObject("allocation", [&](Fields &allocation) {
    allocation.read("function", description.allocation.function);
    allocation.read("inline_bump", description.allocation.inlineBump);
  });
  fields.readObject("barriers", [&](Fields &barriers) {
    barriers.read("load", description.barriers.load);
    barriers.read("encode", description.barriers.encode);
    barriers.read("before_store", description.barriers.beforeStore);
    barriers.read("after_store", description.barriers.afterStore);
    barriers.read("young_range", description.barriers.youngRange);
    barriers.read("copy", description.barriers.copy);
    barriers.read("clear", description.barriers.clear);
    barriers.read("on_loads", description.barriers.onLoads);
    barriers.read("on_stores", description.barriers.onStores);
    barriers.read("take_holder", description.barriersTakeHolder);
  });
  fields.readObject("guards", [&](Fields &guards) {
    guards.read("load", description.guards.load);
    guards.read("before_store", description.guards.beforeStore);
    guards.read("after_store", description.guards.afterStore);
  });
  fields.readObject("elisions", [&](Fields &elisions) {
    elisions.read("values_outside_heap", description.elisions.valuesOutsideHeap);
    elisions.read("young_objects_up_to", description.elisions.youngObjectsUpTo);
  });
}

std::string readDescription(const json::Object &object, Description &description) {
  std::optional<int64_t> version = object.getInteger("version");
  if (version != kFormatVersion) {
    return (version ? "this is version " + llvm::itostr(*version) : "it has no version") +
           "; this Tenure reads descriptions with \"version\": " + llvm::itostr(kFormatVersion);
  }
  std::string error;
  {
    Fields fields(object, "", error);
    uint64_t checkedAbove = 0;
    fields.read("version", checkedAbove);
    std::string base;
    fields.read("extends", base);
    // When the heap is Tenure's, a language chooses only its tags and where its slices may be.
    if (!fields.has("extends")) {
      readOwnCollector(fields, description);
    } else if (const Description *extended = findCollector(base)) {
      description = *extended;
      description.name.clear();
      fields.read("interior_pointers_in_heap", description.interiorPointersInHeap);
    } else {
      fields.fail("extends",
                  "must name a known collector, such as \"tenure\", and \"" + base + "\" is none");
    }
    fields.read("name", description.name);
    if (!fields.has("name")) fields.fail("name", "is missing");
    readTagging(fields, description.tagging);
  }
  return error.empty() ? findInconsistency(description) : error;
}

}  // namespace

llvm::Expected<Description> parseDescription(llvm::StringRef text, llvm::StringRef fileName) {
  text.consume_front("\xEF\xBB\xBF");
  if (text.size() > kMaxFileSize ||
      std::ranges::count_if(text, [](char c) { return c == '[' || c == '{'; }) > kMaxBrackets) {
    return errorIn(fileName, "this is too large or too deeply nested for a collector description");
  }
  llvm::Expected<json::Value> root = json::parse(text);
  if (!root) return errorIn(fileName, "invalid JSON at " + llvm::toString(root.takeError()));
  if (!root->getAsObject()) return errorIn(fileName, "a collector description is a JSON object");
  Description description;
  std::string error = readDescription(*root->getAsObject(), description);
  if (!error.empty()) return errorIn(fileName, error);
  return description;
}

llvm::Expected<const Description *> registerDescription(llvm::StringRef text,
                                                        llvm::StringRef fileName) {
  llvm::Expected<Description> description = parseDescription(text, fileName);
  if (!description) return description.takeError();
  if (llvm::Error error = registerCollector(*description))
    return errorIn(fileName, llvm::toString(std::move(error)));
  return findDescription(description->name);
}

llvm::Error registerCollectorFile(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return errorIn(path, file.getError().message());
  return registerDescription((*file)->getBuffer(), path).takeError();
}

}  // namespace tenure
