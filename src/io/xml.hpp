#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "io/sources.hpp"

namespace abut::detail::io {

using Element = pugi::xml_node;

/// The name after any namespace prefix.
std::string_view local_name(std::string_view name);

/// A parsed file of XML, whose refusals name an element's line. No entity is fetched or expanded.
/// Elements in the namespace of the root have no prefix, whatever the file gives them.
class Xml {
 public:
  /// `name` is for messages, and is empty for the input itself.
  Xml(Sources& sources, std::string bytes, std::string name);

  [[nodiscard]] Element root() const { return document_.document_element(); }
  [[nodiscard]] const std::string& name() const { return name_; }

  template <class... Values>
  [[noreturn]] void fail(Element element, fmt::format_string<const Values&...> cause,
                         const Values&... values) const {
    fail_at(element.offset_debug(), fmt::format(cause, values...));
  }

 private:
  [[noreturn]] void fail_at(std::ptrdiff_t offset, const std::string& cause) const;

  const Input& input_;
  std::string name_;
  /// The document points into these, and overwrites some of them.
  std::string bytes_;
  std::vector<std::uint32_t> line_starts_;
  pugi::xml_document document_;
};

}  // namespace abut::detail::io
