#include "abut/query_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/json_builder.hpp"
#include "io/scene_file.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;
using namespace detail::io;

namespace {

// Python and others write NaN and Infinity, which JSON lacks. As strings they get as far as the
// field that refuses them.
std::string with_non_numbers_quoted(std::string_view line) {
  std::string text;
  bool in_string = false;
  while (!line.empty()) {
    std::size_t length = in_string && line[0] == '\\' ? std::min<std::size_t>(2, line.size()) : 1;
    std::string_view quote;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (in_string || !line.starts_with(word)) continue;
      length = word.size();
      quote = "\"";
    }
    if (line[0] == '"') in_string = !in_string;
    text.append(quote).append(line.substr(0, length)).append(quote);
    line.remove_prefix(length);
  }
  return text;
}

// Like `dump`, but a binary value stands for the text of a number.
std::string as_written(const Json& value) {
  if (value.is_binary()) return {value.get_binary().begin(), value.get_binary().end()};
  if (!value.is_structured()) return value.dump();
  std::string text;
  for (const auto& item : value.items()) {
    if (!text.empty()) text += ',';
    if (value.is_object()) text += Json(item.key()).dump() + ':';
    text += as_written(item.value());
  }
  return value.is_object() ? '{' + text + '}' : '[' + text + ']';
}

// Its errors name a field, and it stores the id as soon as that is read.
class QueryBuilder : public JsonBuilder<QueryBuilder> {
 public:
  QueryBuilder(std::string_view line, std::string& id, Json& query)
      : JsonBuilder(query), line_(line), id_(id) {}

  // An id keeps all its digits: as doubles, two of them could become one.
  bool number_float(double value, const std::string& written) {
    if (keys_[0] != "id") return put(value);
    std::string text = written;
    // The parser has put the locale's decimal mark in.
    std::ranges::replace(text, ',', '.');
    return put(Json::binary({text.begin(), text.end()}));
  }

  void on_key(bool is_repeated) {
    const std::size_t depth = levels().size();
    if (depth == 1) keys_ = {levels()[0].key};
    if (depth == 2) keys_[1] = levels()[1].key;
    if (is_repeated && depth <= 2 && (keys_[0] == "a" || keys_[0] == "b")) {
      throw InvalidInput(field(), "is given twice");
    }
  }
  void on_value(const Json& value) {
    if (levels().size() == 1 && keys_[0] == "id") id_ = as_written(value);
  }
  void on_too_deep() const { throw Error("is nested too deeply" + place()); }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) {
    if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr) {
      throw InvalidInput(field(), "has a number beyond the range of doubles");
    }
    throw Error(fmt::format("is not valid JSON{} (column {}): {}{}", place(), byte,
                            syntax_fault(error),
                            byte > line_.size() ? "; a query must be on one line" : ""));
  }

 private:
  [[nodiscard]] std::string place() const {
    return keys_[0].empty() ? "" : " at or after " + field();
  }
  [[nodiscard]] std::string field() const {
    return excerpt(keys_[1].empty() ? keys_[0] : keys_[0] + "." + keys_[1]);
  }

  std::string_view line_;
  std::string& id_;
  std::array<std::string, 2> keys_;
};

Json parse(std::string_view line, std::string& id) {
  std::string quoted;
  if (line.find("NaN") != std::string::npos || line.find("Infinity") != std::string::npos) {
    line = quoted = with_non_numbers_quoted(line);
  }
  Json query;
  QueryBuilder builder(line, id, query);
  Json::sax_parse(line.data(), line.data() + line.size(), &builder);
  // The parser takes it for the end, and would drop what follows.
  if (const std::size_t zero = line.find('\0'); zero != std::string_view::npos) {
    throw Error(fmt::format("has a NUL byte (column {}); a line feed ends a query", zero + 1));
  }
  return query;
}

template <class Read>
auto read_pair(std::string_view line, std::string& id, const Read& read_one) {
  const StrictFloats strict;
  const Json query = parse(line, id);
  if (!query.is_object()) throw Error("is not a JSON object; each line holds one query");
  const auto shape = [&](const std::string& key) {
    return read_object(required(query, key), key, "a shape: an object with a type", read_one);
  };
  return std::array{shape("a"), shape("b")};
}

}  // namespace

std::array<PosedShape, 2> parse_query(std::string_view line, std::string& id, MeshCache* meshes) {
  return read_pair(line, id, [&](const Json& object) {
    if (!object.contains("mesh") || meshes == nullptr) return read_shape(object);
    require_known_keys(object, {"mesh", "scale", "inside", "position", "quat_wxyz", "quat_xyzw"});
    return PosedShape{read_mesh_entry(object, *meshes).mesh, read_pose(object)};
  });
}

std::array<fixed::PosedShape, 2> fixed::parse_query(std::string_view line, std::string& id) {
  return read_pair(line, id, read_fixed_shape);
}

}  // namespace abut
