#include "capi/diagnostics.h"

#include "collector/errors.h"
#include "llvm/ADT/STLExtras.h"

struct TenureError {
  std::string text;
  tenure::capi::Diagnostics diagnostics{text};
};

namespace tenure::capi {
namespace {

using namespace llvm;

// The first line of a diagnostic.
struct Heading {
  StringRef location;
  TenureSeverity severity;
  StringRef message;
};

// A quoted line of the source may look like one. It is indented, or has a caret under it.
std::optional<Heading> readHeading(StringRef line, StringRef next) {
  if (line.starts_with(" ") || (next.contains('^') && next.ltrim(" \t^~").empty())) return {};
  constexpr std::pair<StringLiteral, TenureSeverity> kSeverities[] = {
      {"error: ", TENURE_ERROR},
      {"fatal error: ", TENURE_ERROR},
      {"warning: ", TENURE_WARNING},
      {"remark: ", TENURE_REMARK},
      {"note: ", TENURE_NOTE}};
  for (StringRef rest = line; !rest.empty(); rest = rest.split(": ").second) {
    StringRef location = line.drop_back(rest.size());
    location.consume_back(": ");
    for (auto [word, severity] : kSeverities) {
      if (rest.consume_front(word)) return Heading{location, severity, rest};
    }
  }
  return {};
}

// A location is FILE, FILE:LINE, FILE:LINE:COLUMN or FILE: in function 'NAME'.
void readLocation(StringRef location, TenureDiagnostic &diagnostic, StringSaver &saver) {
  auto [file, function] = location.split(": in function '");
  function.consume_back("'");
  diagnostic.function = saver.save(function).data();
  for (unsigned number = 0;
       diagnostic.column == 0 && !file.rsplit(':').second.getAsInteger(10, number);
       file = file.rsplit(':').first) {
    diagnostic.column = std::exchange(diagnostic.line, number);
  }
  diagnostic.file = saver.save(file == "tenure" ? "" : file).data();
}

}  // namespace

Diagnostics::Diagnostics(StringRef printed) {
  StringSaver saver(memory_);
  std::vector<std::string> texts;
  std::string lead;  // It belongs to the next diagnostic.
  while (!printed.empty()) {
    auto [line, rest] = printed.split('\n');
    printed = rest;
    std::optional<Heading> heading = readHeading(line, rest.split('\n').first);
    if (heading) {
      TenureDiagnostic &diagnostic = all_.emplace_back();
      diagnostic.severity = heading->severity;
      diagnostic.message = saver.save(heading->message).data();
      readLocation(heading->location, diagnostic, saver);
      texts.push_back(std::exchange(lead, "") + line.str());
    } else if (texts.empty() || line.starts_with("In file included from ")) {
      lead += line.str() + "\n";
    } else if (!line.ends_with(" generated.")) {
      texts.back() += "\n" + line.str();
    }
  }
  for (auto [diagnostic, text] : zip(all_, texts)) diagnostic.text = saver.save(text).data();
}

void Diagnostics::sendTo(Handler handler) const {
  if (!handler.function) return;
  for (const TenureDiagnostic &diagnostic : all_) handler.function(&diagnostic, handler.context);
}

TenureError *toResult(Error error, Handler handler) {
  if (!error) return nullptr;
  std::string text = StringRef(toString(std::move(error))).rtrim().str();
  auto isError = [](const TenureDiagnostic &each) { return each.severity == TENURE_ERROR; };
  auto *result = new TenureError{
      none_of(Diagnostics(text).all(), isError) ? errorText("tenure", text) : std::move(text)};
  result->diagnostics.sendTo(handler);
  return result;
}

}  // namespace tenure::capi

const char *tenure_error_text(const TenureError *error) { return error->text.c_str(); }

const TenureDiagnostic *tenure_error_diagnostics(const TenureError *error, size_t *count) {
  *count = error->diagnostics.all().size();
  return error->diagnostics.all().data();
}

void tenure_destroy_error(TenureError *error) { delete error; }
