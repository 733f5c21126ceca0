// Any text is a collector description or an error that names its file. A description holds what
// the text says, and nothing that the text says is ignored.

#include "fuzz/support/harness.h"

#include "collector/description_reader.h"
#include "collector/strategy.h"
#include "llvm/Support/JSON.h"

namespace tenure::fuzz {
namespace {

namespace json = llvm::json;

json::Object fieldsOf(const Description &description) {
  const auto &barriers = description.barriers;
  const TenureTagging &tags = description.tagging;
  return json::Object{
      {"version", uint64_t{1}},
      {"name", description.name},
      {"moves", description.moves},
      {"interior_pointers_in_heap", description.interiorPointersInHeap},
      {"tag_mask", tags.tag_mask},
      {"immediate",
       json::Object{{"mask", tags.immediate_mask},
                    {tags.immediate_negated ? "differs" : "equals", tags.immediate_value}}},
      {"allocation", json::Object{{"function", description.allocation.function},
                                  {"inline_bump", description.allocation.inlineBump}}},
      {"barriers", json::Object{{"load", barriers.load},
                                {"encode", barriers.encode},
                                {"before_store", barriers.beforeStore},
                                {"after_store", barriers.afterStore},
                                {"young_range", barriers.youngRange},
                                {"copy", barriers.copy},
                                {"clear", barriers.clear},
                                {"on_loads", barriers.onLoads},
                                {"on_stores", barriers.onStores},
                                {"take_holder", description.barriersTakeHolder}}},
      {"guards", json::Object{{"load", description.guards.load},
                              {"before_store", description.guards.beforeStore},
                              {"after_store", description.guards.afterStore}}},
      {"elisions", json::Object{{"values_outside_heap", description.elisions.valuesOutsideHeap},
                                {"young_objects_up_to", description.elisions.youngObjectsUpTo}}}};
}

// A number may be written as a string.
bool agree(const json::Value &written, const json::Value &held) {
  std::optional<uint64_t> number = held.getAsUINT64();
  if (!number) return written == held;
  uint64_t value = 0;
  std::optional<llvm::StringRef> text = written.getAsString();
  return text ? !text->getAsInteger(0, value) && value == number : written.getAsUINT64() == number;
}

void requireHeld(const json::Object &written, const json::Object &held) {
  for (const auto &[key, value] : written) {
    const json::Value *field = held.get(key);
    require(field != nullptr, "the field '", key.str(), "' was ignored");
    if (value.getAsObject() && field->getAsObject()) {
      requireHeld(*value.getAsObject(), *field->getAsObject());
    } else {
      require(agree(value, *field), "the field '", key.str(), "' has another value");
    }
  }
}

void run(std::string_view input) {
  show("the description", input);
  llvm::Expected<Description> description = parseDescription(input, "file.json");
  if (!description) {
    std::string refusal = toString(description.takeError());
    show("its refusal", refusal);
    return require(refusal.starts_with("file.json: error: "), "the error does not name the file");
  }
  json::Value root = llvm::cantFail(json::parse(input.substr(input.find('{'))));
  json::Object &written = *root.getAsObject();
  if (std::optional<llvm::StringRef> base = written.getString("extends")) {
    json::Object inherited = fieldsOf(*findCollector(*base));
    for (const char *own : {"name", "tag_mask", "immediate"}) inherited.erase(own);
    if (written.get("interior_pointers_in_heap")) inherited.erase("interior_pointers_in_heap");
    requireHeld(inherited, fieldsOf(*description));
    written.erase("extends");
  }
  requireHeld(written, fieldsOf(*description));
}

}  // namespace

const Harness kHarness = {run, true};

}  // namespace tenure::fuzz
