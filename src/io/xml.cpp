#include "io/xml.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "io/text.hpp"

namespace abut::detail::io {

namespace {

struct PrefixRemover : pugi::xml_tree_walker {
  std::string prefix;

  bool for_each(Element& element) override {
    if (std::string_view(element.name()).starts_with(prefix)) {
      element.set_name(std::string(element.name() + prefix.size()).c_str());
    }
    return true;
  }
};

// What the parser will allocate. Each tag and each attribute gets a record.
std::uint64_t parsed_size(std::string_view text) {
  constexpr std::uint64_t record_bytes = 64;
  std::uint64_t records = 0;
  // A byte holds the count of a block, so that the compiler can use vectors.
  constexpr std::size_t block = 128;
  for (; text.size() >= block; text.remove_prefix(block)) {
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < block; ++i) {
      count += static_cast<std::uint8_t>((text[i] == '<') + (text[i] == '='));
    }
    records += count;
  }
  return records * record_bytes;
}

}  // namespace

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

Xml::Xml(Sources& sources, std::string bytes, std::string name)
    : input_(sources.input()), name_(std::move(name)), bytes_(std::move(bytes)) {
  sources.spend(parsed_size(bytes_), 1);
  const char line_end = contains(bytes_, "\n") ? '\n' : '\r';
  for (std::size_t at = 0; (at = bytes_.find(line_end, at) + 1) != 0;) {
    sources.spend(1, 2 * sizeof(std::uint32_t));
    line_starts_.push_back(static_cast<std::uint32_t>(at));
  }
  const pugi::xml_parse_result result = document_.load_buffer_inplace(
      bytes_.data(), bytes_.size(), pugi::parse_cdata | pugi::parse_escapes);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  // The parser counts in its own recoded copy.
  if (result.encoding != pugi::encoding_utf8) line_starts_.clear();
  if (!result) {
    fail_at(result.offset, "it is truncated or is not XML: " + lower_case(result.description()));
  }
  if (const Element second = root().next_sibling(); second.type() == pugi::node_element) {
    fail(second, "a second document follows the first");
  }
  const std::string_view root_name = root().name();
  PrefixRemover remover;
  remover.prefix = root_name.substr(0, root_name.find(':') + 1);
  if (!remover.prefix.empty()) document_.traverse(remover);
}

void Xml::fail_at(std::ptrdiff_t offset, const std::string& cause) const {
  std::optional<std::size_t> line;
  if (offset >= 0 && !line_starts_.empty()) {
    line = 1 + std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  }
  if (name_.empty()) input_.fail_at(line, cause);
  input_.fail("{}: {}{}", shown(std::filesystem::path(name_).filename().string()),
              line ? fmt::format("line {}: ", *line) : "", cause);
}

}  // namespace abut::detail::io
