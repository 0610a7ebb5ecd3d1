#include "abut/query_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/shape_json.hpp"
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

// Follows the parser, so that its errors can name a field and carry the id.
class Trail {
 public:
  explicit Trail(std::string& id) : id_(id) {}

  bool operator()(int depth, Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
    if (depth > deepest_nesting) throw Error("is nested too deeply" + place());
    if (event == Event::key && depth == 1) {
      keys_ = {value.get<std::string>()};
      note(query_keys_, keys_[0] == "a" || keys_[0] == "b");
      shape_keys_.clear();
    } else if (event == Event::key && depth == 2) {
      keys_[1] = value.get<std::string>();
      // A shape with more keys than this has an unknown one, and is refused for that.
      note(shape_keys_, (keys_[0] == "a" || keys_[0] == "b") && shape_keys_.size() < 16);
    } else if (depth == 1 && keys_[0] == "id" && !value.is_discarded()) {
      id_ = value.dump();
    }
    return true;
  }

  [[nodiscard]] std::string place() const {
    return keys_[0].empty() ? "" : " at or after " + field();
  }
  [[nodiscard]] std::string field() const {
    return excerpt(keys_[1].empty() ? keys_[0] : keys_[0] + "." + keys_[1]);
  }

 private:
  void note(std::vector<std::string>& seen, bool matters) const {
    if (!matters) return;
    if (std::ranges::count(seen, field()) > 0) throw InvalidInput(field(), "is given twice");
    seen.push_back(field());
  }

  std::string& id_;
  std::array<std::string, 2> keys_;
  std::vector<std::string> query_keys_;
  std::vector<std::string> shape_keys_;
};

Json parse(std::string_view line, std::string& id) {
  std::string quoted;
  if (line.find("NaN") != std::string::npos || line.find("Infinity") != std::string::npos) {
    line = quoted = with_non_numbers_quoted(line);
  }
  Trail trail(id);
  try {
    return Json::parse(line.data(), line.data() + line.size(), std::ref(trail));
  } catch (const Json::parse_error& error) {
    const std::string_view what = error.what();
    const std::string cause(what.substr(std::min(what.find(" - ") + 3, what.size())));
    throw Error(fmt::format("is not valid JSON{} (column {}): {}{}", trail.place(), error.byte,
                            excerpt(cause, 120),
                            error.byte > line.size() ? "; a query must be on one line" : ""));
  } catch (const Json::out_of_range&) {
    throw InvalidInput(trail.field(), "has a number beyond the range of doubles");
  }
}

template <class Kind>
std::array<Kind, 2> read_pair(std::string_view line, std::string& id,
                              Kind (*read_one)(const Json&)) {
  const StrictFloats strict;
  const Json query = parse(line, id);
  if (!query.is_object()) throw Error("is not a JSON object; each line holds one query");
  const auto shape = [&](const std::string& key) {
    return read_object(required(query, key), key, "a shape: an object with a type", read_one);
  };
  Kind a = shape("a");
  return {std::move(a), shape("b")};
}

}  // namespace

std::array<PosedShape, 2> parse_query(std::string_view line, std::string& id) {
  return read_pair(line, id, read_shape);
}

std::array<fixed::PosedShape, 2> fixed::parse_query(std::string_view line, std::string& id) {
  return read_pair(line, id, read_fixed_shape);
}

}  // namespace abut
