#include "tools/migrate/source_file.h"

#include <climits>

namespace tenure::migrate {

SourceFile::Key SourceFile::keyOf(Span span, bool isInner) {
  return {span.begin, span.end != span.begin, -static_cast<int>(span.end), isInner};
}

void SourceFile::replace(Span span, Replacement replacement, Replacement fallback) {
  auto [entry, isNew] = edits_.try_emplace(keyOf(span, true), replacement);
  if (!isNew && entry->second != replacement && !fallback.empty())
    entry->second = std::move(fallback);
}

void SourceFile::wrap(Span span, std::string before, std::string after) {
  edits_.try_emplace(keyOf(span, false), Replacement{std::move(before), span, std::move(after)});
}

std::vector<SourceFile::Change> SourceFile::changesIn(Span span, const Key *outer) const {
  std::vector<Change> changes;
  unsigned position = span.begin;
  for (auto edit = edits_.lower_bound({span.begin, false, INT_MIN, false});
       edit != edits_.end() && edit->first.begin <= span.end; ++edit) {
    const auto &[key, replacement] = *edit;
    auto end = static_cast<unsigned>(-key.negatedEnd);
    bool isAtEdge = outer && !key.hasText && key.begin == span.end;
    if (key.begin < position || end > span.end || (outer && key <= *outer) || isAtEdge) continue;
    Change &change = changes.emplace_back(key.begin, end, "");
    for (const auto &part : replacement) {
      const auto *kept = std::get_if<Span>(&part);
      std::string piece = kept ? apply(*kept, &key) : std::get<std::string>(part);
      // An edit at its end may have left a space for what used to follow.
      change.text += kept ? llvm::StringRef(piece).rtrim(' ') : piece;
    }
    position = end;
  }
  return changes;
}

std::string SourceFile::apply(Span span, const Key *outer) const {
  std::string result;
  unsigned position = span.begin;
  for (const Change &change : changesIn(span, outer)) {
    result.append(text, position, change.begin - position).append(change.text);
    position = change.end;
  }
  return result.append(text, position, span.end - position);
}

std::vector<SourceFile::Change> SourceFile::changes() const {
  return changesIn({nullptr, 0, static_cast<unsigned>(text.size())}, nullptr);
}

std::string SourceFile::result() const {
  return apply({nullptr, 0, static_cast<unsigned>(text.size())}, nullptr);
}

size_t SourceFile::offsetInResult(unsigned offset) const {
  size_t moved = offset;
  for (const Change &change : changes()) {
    if (change.begin > offset) break;
    if (change.end > offset) return moved - (offset - change.begin);
    moved += change.text.size() - (change.end - change.begin);
  }
  return moved;
}

}  // namespace tenure::migrate
