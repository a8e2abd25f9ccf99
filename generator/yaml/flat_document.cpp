// Records yaml-cpp's events as a flat document, within the limits.
#include "generator/yaml/flat_document.h"

#include <fmt/format.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>

#include "generator/yaml/bounded_stream.h"
#include "generator/yaml/limits.h"
#include "generator/yaml/lookalikes.h"
#include "generator/yaml/mistakes.h"
#include "generator/yaml/utf8.h"
#include "generator/yaml/words.h"

namespace kgen {
namespace {

using Index = FlatDocument::Index;
using Type = Node::Type;

// Ends the reading from within the parser.
struct Refusal : std::exception {
  explicit Refusal(Diagnostic diagnostic) : diagnostic(std::move(diagnostic)) {}
  Diagnostic diagnostic;
};

// What a value amounts to once its aliases are expanded.
struct Extent {
  size_t nodes = 1;
  size_t bytes = 0;
  size_t nesting = 0;
};

// "" when the value at the start of `rest` is empty, and `rest` is whatever follows it.
std::string_view null_spelling(std::string_view rest, bool is_key) {
  for (const std::string_view spelling : {"~", "null", "Null", "NULL"}) {
    if (!rest.starts_with(spelling)) continue;
    const size_t next = rest.find_first_not_of(" \t", spelling.size());
    if (next >= rest.size() || contains(is_key ? ":,}\n" : "#,]}\n", rest.substr(next, 1))) {
      return spelling;
    }
  }
  return {};
}

// Escapes can spell what the file's own bytes may not hold.
bool is_sound_text(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (!character.valid || character.code == 0) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

class Recorder : public YAML::EventHandler {
 public:
  Recorder(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), text_(file.text), diagnostics_(diagnostics), feed_(file.text) {}

  FlatDocument read() {
    try {
      std::istream stream(&feed_);
      YAML::Parser parser(stream);
      // Never a loop: yaml-cpp finds endless empty documents in a stray comma.
      if (parser.HandleNextDocument(*this)) parser.HandleNextDocument(*this);
    } catch (const YAML::Exception& error) {
      throw Refusal(explain(error_at(error.mark, error.msg)));
    } catch (const BoundedStream::TooFarAhead&) {
      refuse(last_offset_,
             fmt::format("a value here or just below runs on for more than {} KiB",
                         limits::lookahead_bytes / 1024),
             "close its quote or brackets; write a list this long with one '- ' for each item");
    }
    return std::move(outline_);
  }

 private:
  struct Open {
    Index index;
    YAML::anchor_t anchor;
    Extent total_before;
    size_t children = 0;
    size_t nesting_within = 0;
  };

  struct Anchored {
    Index index;
    Extent extent;
  };

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!outline_.items.empty()) throw Refusal(explain_leftover(error_at(mark, "")));
  }
  void OnDocumentEnd() override {}

  void OnAnchor(const YAML::Mark& /*mark*/, const std::string& name) override {
    anchor_names_.push_back(name);
    anchors_.resize(anchor_names_.size() + 1);
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    std::uint32_t offset = value_offset(mark, anchor);
    check_tag(offset);
    const Open* parent = open_.empty() ? nullptr : &open_.back();
    const FlatDocument::Item holder =
        parent != nullptr ? outline_.items[parent->index] : FlatDocument::Item();
    const bool is_key = holder.type == Type::map && parent->children % 2 == 0;
    const std::string_view spelling = null_spelling(text_.substr(offset), is_key);
    // The mark of an empty value is on whatever comes next.
    if (spelling.empty() && holder.type == Type::map && !is_key) {
      offset = last_offset_;
    } else if (spelling.empty() && holder.type == Type::list && !holder.flow) {
      const size_t dash = text_.find_last_not_of(" \t\n", offset - 1);
      offset = dash < offset && text_[dash] == '-' ? static_cast<Index>(dash) : holder.offset;
    }
    add_leaf({.offset = offset}, spelling, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::uint32_t offset = value_offset(mark, anchor);
    const bool quoted = tag != "?";
    if (!quoted) {
      if (auto found = explain_lookalike({&file_, offset}, value.size())) diagnostics_.add(*found);
      if (!text_.substr(offset).starts_with(value)) check_continuation(offset);
    } else if (!check_tag(offset) && !is_sound_text(value)) {
      diagnostics_.error({&file_, offset}, "an escape in this text gives a NUL or a stray byte",
                         "use single quotes, or write the backslash twice");
    }
    add_leaf({.type = Type::scalar, .quoted = quoted, .offset = offset}, value, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::uint32_t offset = feed_.offset_of(mark.pos);
    const std::optional<Anchored>& target = anchors_.at(anchor);
    if (!target) {
      refuse(offset, "this alias is inside the value that it names",
             "move the shared part out, and give it an anchor of its own");
    }
    const Index index = add({.offset = offset}, target->extent);
    outline_.items[index].meaning = target->index;
    finish(index, YAML::NullAnchor, target->extent);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Type::list, value_offset(mark, anchor), tag, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Type::map, value_offset(mark, anchor), tag, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  [[noreturn]] void refuse(std::uint32_t offset, std::string message, std::string hint) const {
    throw Refusal(
        {.where = {&file_, offset}, .message = std::move(message), .hint = std::move(hint)});
  }

  SyntaxError error_at(const YAML::Mark& mark, const std::string& complaint) const {
    SyntaxError error{.complaint = complaint,
                      .where = {&file_, feed_.offset_of(mark.pos)},
                      .last_offset = last_offset_,
                      .anchors = anchor_names_};
    for (const Open& open : open_) {
      const FlatDocument::Item& item = outline_.items[open.index];
      if (item.flow && contains("[{", text_.substr(item.offset, 1))) {
        error.open_bracket = {&file_, item.offset};
      }
    }
    return error;
  }

  // The mark of an anchored value is on its anchor.
  std::uint32_t value_offset(const YAML::Mark& mark, YAML::anchor_t anchor) const {
    const std::uint32_t offset = feed_.offset_of(mark.pos);
    if (anchor == YAML::NullAnchor || !text_.substr(offset).starts_with('&')) return offset;
    return static_cast<std::uint32_t>(skip_blanks(text_, offset + 1 + anchor_names_.back().size()));
  }

  bool check_tag(std::uint32_t offset) {
    const bool tagged = text_.substr(offset).starts_with('!');
    if (tagged) diagnostics_.add(explain_tag({&file_, offset}));
    return tagged;
  }

  // A list item that is too far to the right would join the unquoted text above it.
  void check_continuation(std::uint32_t offset) {
    if (!open_.empty() && outline_.items[open_.back().index].flow) return;
    const auto next = static_cast<std::uint32_t>(skip_blanks(text_, text_.find('\n', offset)));
    if (auto tab = explain_tab({&file_, next})) {
      diagnostics_.add(std::move(*tab));
    } else if (text_.substr(next).starts_with("- ")) {
      diagnostics_.error({&file_, next}, "YAML reads this item as more of the text above it",
                         "line its '-' up with those of the other items");
    }
  }

  Index add(FlatDocument::Item item, Extent extent) {
    feed_.note_progress();
    last_offset_ = item.offset;
    total_.nodes += extent.nodes;
    total_.bytes += extent.bytes;
    if (open_.size() + extent.nesting > limits::nesting) {
      refuse(item.offset, fmt::format("lists and maps nest more than {} deep", limits::nesting),
             "close the brackets above, or flatten the lists");
    }
    if (total_.nodes > limits::expanded_nodes || total_.bytes > limits::expanded_bytes) {
      refuse(item.offset,
             fmt::format("with its aliases expanded, the file passes {} values or {} MiB here",
                         limits::expanded_nodes, limits::expanded_bytes / limits::mebibyte),
             "share settings through 'defaults' or 'matrix' in place of aliases");
    }
    item.meaning = static_cast<Index>(outline_.items.size());
    outline_.items.push_back(item);
    return item.meaning;
  }

  void finish(Index index, YAML::anchor_t anchor, Extent extent) {
    outline_.items[index].end = static_cast<Index>(outline_.items.size());
    if (anchor != YAML::NullAnchor) anchors_.at(anchor) = Anchored{index, extent};
    if (open_.empty()) return;
    ++open_.back().children;
    open_.back().nesting_within = std::max(open_.back().nesting_within, extent.nesting);
  }

  void add_leaf(FlatDocument::Item item, std::string_view text, YAML::anchor_t anchor) {
    item.text_start = static_cast<std::uint32_t>(outline_.texts.size());
    item.text_size = static_cast<std::uint32_t>(text.size());
    outline_.texts += text;
    const Extent extent{.bytes = text.size()};
    finish(add(item, extent), anchor, extent);
  }

  void open(Type type, std::uint32_t offset, const std::string& tag, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    if (tag != "?") check_tag(offset);
    const Extent before = total_;
    const bool flow = style == YAML::EmitterStyle::Flow;
    open_.push_back(
        {add({.type = type, .flow = flow, .offset = offset}, {.nesting = 1}), anchor, before});
  }

  void close() {
    const Open closed = open_.back();
    open_.pop_back();
    finish(closed.index, closed.anchor,
           {.nodes = total_.nodes - closed.total_before.nodes,
            .bytes = total_.bytes - closed.total_before.bytes,
            .nesting = closed.nesting_within + 1});
  }

  const SourceFile& file_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  BoundedStream feed_;
  FlatDocument outline_;
  std::vector<Open> open_;
  // By yaml-cpp's number, which counts from 1; empty until the value is complete.
  std::vector<std::optional<Anchored>> anchors_;
  Strings anchor_names_;
  Extent total_{.nodes = 0};
  std::uint32_t last_offset_ = 0;
};

}  // namespace

std::optional<FlatDocument> read_flat_document(const SourceFile& file, Diagnostics& diagnostics) {
  try {
    return Recorder(file, diagnostics).read();
  } catch (const Refusal& refusal) {
    diagnostics.add(refusal.diagnostic);
    return std::nullopt;
  }
}

}  // namespace kgen
