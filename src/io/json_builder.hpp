#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "io/shape_json.hpp"

namespace abut::detail::io {

/// Builds a document from the parser's events, and knows at each moment which field it is in. The
/// library's own builders let the last of two equal keys win, or take quadratic time.
///
/// `Rules` derives from it, and adds `parse_error`, `on_key`, `on_value` and `on_too_deep`.
template <class Rules>
class JsonBuilder {
 public:
  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(const std::string& value) { return put(value); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    levels_.back().key = name;
    rules().on_key(levels_.back().value->contains(name));
    return true;
  }

 protected:
  struct Level {
    Json* value;
    /// The latest one, if the value is an object.
    std::string key;
  };

  explicit JsonBuilder(Json& document) : document_(document) {}

  /// The lists and objects that are open, from the outside in.
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

  bool put(Json&& value) {
    rules().on_value(next_value() = std::move(value));
    return true;
  }

 private:
  Rules& rules() { return static_cast<Rules&>(*this); }

  Json& next_value() {
    if (levels_.empty()) return document_;
    const Level& level = levels_.back();
    return level.value->is_array() ? level.value->emplace_back() : (*level.value)[level.key];
  }

  bool open(Json&& container) {
    if (std::ssize(levels_) > deepest_nesting) rules().on_too_deep();
    levels_.push_back({&(next_value() = std::move(container)), {}});
    return true;
  }

  bool close() {
    const Json& whole = *levels_.back().value;
    levels_.pop_back();
    rules().on_value(whole);
    return true;
  }

  Json& document_;
  std::vector<Level> levels_;
};

}  // namespace abut::detail::io
