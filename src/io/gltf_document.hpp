#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "io/sources.hpp"

namespace abut::detail::io {

using Json = nlohmann::json;

/// The JSON of a glTF file of version 1 or 2, and the numbers that its accessors stand for.
/// A refusal names the field, as in "meshes[0].primitives[1].indices".
class GltfDocument {
 public:
  /// Takes text or the binary container. Refuses an extension that it needs and we do not know.
  explicit GltfDocument(Sources& sources);

  [[nodiscard]] const Json& root() const { return root_; }
  /// `value` is a part of the document.
  [[noreturn]] void fail(const Json& value, std::string_view cause) const;

  /// Null if the key is absent.
  [[nodiscard]] const Json* find(const Json& object, const char* key) const;
  [[nodiscard]] const Json* extension(const Json& object, const char* name) const;
  [[nodiscard]] const Json& get(const Json& object, const char* key) const;
  /// Empty if the key is absent.
  [[nodiscard]] const Json& list(const Json& object, const char* key) const;
  [[nodiscard]] std::string_view text(const Json& object, const char* key) const;
  [[nodiscard]] std::uint64_t whole(const Json& value) const;
  [[nodiscard]] std::uint64_t whole(const Json& object, const char* key,
                                    std::uint64_t absent) const;
  /// As many as `absent` has, or any number if that is empty.
  [[nodiscard]] std::vector<double> numbers(const Json& object, const char* key,
                                            std::vector<double> absent) const;
  /// The entry of a list such as "nodes" that `reference` gives by its index, or in version 1,
  /// name.
  [[nodiscard]] const Json& entry(const char* kind, const Json& reference) const;

  /// An accessor's elements, of `width` numbers each. `Number` is double, or uint32_t for indices.
  template <class Number>
  std::vector<Number> values(const Json& accessor, std::size_t width);
  /// The bytes of a buffer view, decompressed.
  std::string_view view(const Json& reference);

 private:
  std::string_view split_container();
  std::string without_base64(std::string_view json);
  void refuse_extensions() const;
  std::string_view buffer(const Json& reference);
  std::string_view slice(const Json& view);
  std::string decompress(const Json& meshopt);
  template <class Number>
  std::vector<Number> stored(const Json& place, const Json& format, std::uint64_t count,
                             std::size_t width);

  Sources& sources_;
  std::string file_;
  std::string_view binary_chunk_;
  std::vector<std::string_view> base64_;
  Json root_;
  /// By the buffer or view that they stand for.
  std::map<const Json*, std::string_view> bytes_;
  std::map<const Json*, std::string> decoded_;
  std::map<std::string, std::string> files_;
};

}  // namespace abut::detail::io
