#include "collector/claims/claim.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace tenure {
namespace {

using namespace llvm;

// Then come the topic, '.', and NAME or RECORD.in.OWNER.
constexpr StringLiteral kSymbolPrefix = "tenure.must_agree.";
constexpr StringLiteral kGroupPrefix = "tenure.claim.";
constexpr StringLiteral kBeforeOwner = ".in.";
// An owner that is a record starts with this, which no symbol's name does.
constexpr char kRecordMark = '\2';

struct Wording {
  StringLiteral name;
  const char *message;
};

// In the order of Topic.
constexpr Wording kWordings[] = {
    {"result",
     "whether the result of '{0}' is or holds a reference; declare it as it is defined. To give "
     "native code an object, return a handle or a pinned address"},
    {"parameters",
     "which parameters of '{0}' are references; declare it as it is defined, or mark the "
     "declaration as native if the function is"},
    {"sret", "where the references are in the result of '{0}'; declare it as it is defined"},
    {"byval", "where the references are in a parameter of '{0}'; declare it as it is defined"},
    {"variable", "whether '{0}' holds a reference or a raw pointer; declare it as it is defined"},
    {"layout", "the type of the layout '{0}'; give it one type, or rename one of the two"},
    {"record",
     "the body of the record '{0}', which they share through '{1}'; give it one body, or rename "
     "one of the two"},
    {"struct",
     "the body of the struct '{0}', which they share through '{1}'; compile both with one "
     "definition, or rename one of the two"},
    {"slots",
     "where the references are in the struct '{0}', which they share through '{1}'; compile both "
     "with one definition, or rename one of the two"},
};

// A linker takes '@' for the start of a version, and '.' separates the parts.
std::string escape(StringRef name) {
  std::string result;
  for (char letter : name) {
    result += isAlnum(letter) || letter == '_' ? std::string(1, letter)
                                               : "$" + toHex(StringRef(&letter, 1));
  }
  return result;
}

std::string unescape(StringRef text) {
  std::string result;
  while (!text.empty()) {
    std::string letter;
    bool isEscaped = text.front() == '$' && tryGetFromHex(text.substr(1, 2), letter);
    result += isEscaped ? letter : text.take_front().str();
    text = text.substr(isEscaped ? 3 : 1);
  }
  return result;
}

std::string hashOf(StringRef text) { return utohexstr(xxh3_64bits(text), /*LowerCase=*/true); }

Claim makeClaim(Topic topic, const std::string &about, StringRef content, std::string location) {
  std::string symbol =
      (kSymbolPrefix + kWordings[static_cast<int>(topic)].name + "." + about).str();
  return {symbol, kGroupPrefix.str() + hashOf(symbol + "\n" + content.str()), std::move(location)};
}

struct Parts {
  const Wording *wording;  // Null for a topic of a later version.
  std::string name;
  std::string owner;
};

Parts partsOf(StringRef symbol) {
  auto [topic, about] = symbol.drop_front(kSymbolPrefix.size()).split('.');
  auto [name, owner] = about.split(kBeforeOwner);
  const Wording *wording =
      find_if(kWordings, [&](const Wording &each) { return each.name == topic; });
  return {wording == std::end(kWordings) ? nullptr : wording, unescape(name), unescape(owner)};
}

std::string printable(StringRef name) {
  if (name.consume_front(StringRef(&kRecordMark, 1))) name = name.rsplit('_').first;
  std::string result;
  raw_string_ostream out(result);
  printEscapedString(name, out);
  return result;
}

}  // namespace

Claim Claim::onSymbol(Topic topic, StringRef name, StringRef content, std::string location) {
  return makeClaim(topic, escape(name), content, std::move(location));
}

Claim Claim::onRecord(Topic topic, StringRef record, StringRef owner, StringRef content,
                      std::string location) {
  return makeClaim(topic, escape(record) + kBeforeOwner.str() + escape(owner), content,
                   std::move(location));
}

std::string Claim::recordAsOwner(StringRef record, StringRef body) {
  return kRecordMark + record.str() + "_" + hashOf(body);
}

std::optional<Claim> Claim::read(StringRef symbol, StringRef group, std::string location) {
  if (!symbol.starts_with(kSymbolPrefix) || !group.starts_with(kGroupPrefix)) return std::nullopt;
  return Claim{symbol.str(), group.str(), std::move(location)};
}

std::string Claim::subject() const {
  Parts parts = partsOf(symbol);
  if (parts.owner.starts_with(kRecordMark)) return "";
  return parts.owner.empty() ? parts.name : parts.owner;
}

std::string Claim::disagreement() const {
  Parts parts = partsOf(symbol);
  return "two files disagree on " + formatv(/*Validate=*/false,
                                            parts.wording ? parts.wording->message : "'{0}'",
                                            printable(parts.name), printable(parts.owner))
                                        .str();
}

std::string writeClaims(ArrayRef<Claim> claims) {
  std::string text;
  for (const Claim &claim : claims) {
    text += claim.symbol + " " + claim.group + " " + escape(claim.location) + "\n";
  }
  return text;
}

std::vector<Claim> readClaims(StringRef text) {
  std::vector<Claim> claims;
  for (StringRef line : split(text, '\n')) {
    auto [symbol, rest] = line.split(' ');
    auto [group, location] = rest.split(' ');
    if (auto claim = Claim::read(symbol, group, unescape(location)))
      claims.push_back(*std::move(claim));
  }
  return claims;
}

}  // namespace tenure
