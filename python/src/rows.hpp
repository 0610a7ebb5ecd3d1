#pragma once

// How values cross between Python and the library. One plain struct travels as `bytes`, and N of
// them as the rows of a contiguous NumPy array. The Python side checks types and shapes, and names
// the fields of the answers: see abut/_result.py.

#include <nanobind/nanobind.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <new>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "abut/error.hpp"
#include "abut/fixed_geometry.hpp"
#include "abut/parallel.hpp"
#include "abut/pose.hpp"
#include "interpreter_lock.hpp"

namespace abut::python {

namespace nb = nanobind;

using Bytes = std::span<const std::byte>;

/// A borrowed argument: `bytes` for one value, or an array with a row for each. Make and destroy it
/// under the interpreter's lock.
class Rows {
 public:
  /// Errors call the argument `name`, unless that is empty.
  Rows(nb::handle value, const char* name);
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  [[nodiscard]] bool is_batch() const { return buffer_.obj != nullptr; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] Bytes row(std::size_t index) const { return {data_ + index * width_, width_}; }

  /// From the rows that start at `begin`. False if they are not all PoseRows, and valid.
  [[nodiscard]] bool make_poses(std::size_t begin, std::span<Pose> poses) const;

  /// Throws the error again, under this argument's name.
  [[noreturn]] void refuse(std::size_t index, const InvalidInput& error) const;

 private:
  Py_buffer buffer_;
  const char* name_;
  const std::byte* data_;
  std::size_t count_ = 1;
  std::size_t width_;
};

/// How many queries the arguments stand for: one row serves them all.
/// Throws InvalidInput if their lengths differ otherwise.
std::size_t common_count(std::initializer_list<const Rows*> arguments);

[[noreturn]] void refuse_width(std::size_t width, std::size_t expected);

template <class Value>
Value decode(Bytes row) {
  static_assert(std::is_trivially_copyable_v<Value>);
  if (row.size() != sizeof(Value)) refuse_width(row.size(), sizeof(Value));
  Value value;
  std::memcpy(static_cast<void*>(&value), row.data(), sizeof(Value));
  return value;
}

/// From x, y, z, qw, qx, qy, qz, or a 4×4 matrix.
template <>
Pose decode<Pose>(Bytes row);
/// From u, v, angle, or u, v, cosine, sine.
template <>
Pose2 decode<Pose2>(Bytes row);
/// From x, y, z, qw, qx, qy, qz.
template <>
fixed::Pose decode<fixed::Pose>(Bytes row);

inline PoseRow row_of(const Pose& pose) {
  return {pose.position.vec(), pose.rotation.quaternion()};
}

/// The most rows that a thread takes at a time.
inline constexpr std::size_t run_length = 32;

/// An argument whose rows are values of one type.
template <class Value>
class Column : public Rows {
 public:
  /// Room for a value, left as it is until one is made there.
  union Room {
    Room() {}
    Value value;
  };

  Column(nb::handle value, const char* name) : Rows(value, name) {
    if (count() == 1) read(0, only_);
  }

  /// A single row stands for every index. The value lasts to the end of the caller's expression.
  const Value& at(std::size_t index, Room&& room = {}) const {
    return count() == 1 ? only_.value : read(index, room);
  }

  /// The values of one run of rows. Poses are made together, which is faster.
  class Run {
   public:
    Run(const Column& column, std::size_t begin, std::size_t end)
        : begin_(begin), values_(&column.only_.value, 1) {
      if (column.count() == 1) return;
      const std::span room(room_.data(), end - begin);
      values_ = room;
      if constexpr (std::is_same_v<Value, Pose>) {
        if (column.make_poses(begin, room)) return;
      }
      for (std::size_t i = begin; i < end; ++i) new (&room[i - begin]) Value(column.at(i));
    }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    /// One stands for all.
    [[nodiscard]] std::span<const Value> values() const { return values_; }
    const Value& operator[](std::size_t row) const {
      return values_[values_.size() == 1 ? 0 : row - begin_];
    }

   private:
    std::size_t begin_;
    std::span<const Value> values_;
    union {
      std::array<Value, run_length> room_;
    };
  };

 private:
  const Value& read(std::size_t index, Room& room) const {
    try {
      return *new (&room.value) Value(decode<Value>(row(index)));
    } catch (const InvalidInput& error) {
      refuse(index, error);
    }
  }

  Room only_;
};

template <class Value>
Value value_of(nb::handle value, const char* name) {
  const Column<Value> column(value, name);
  if (column.count() != 1) throw InvalidInput(name, "must be one value");
  return column.at(0);
}

template <class Value>
std::vector<Value> values_of(nb::handle value, const char* name) {
  const Column<Value> column(value, name);
  std::vector<Value> values;
  values.reserve(column.count());
  for (std::size_t i = 0; i < column.count(); ++i) values.push_back(column.at(i));
  return values;
}

/// An optional value in a layout that Python can read.
template <class Value>
struct Maybe {
  Value value{};
  bool found = false;

  Maybe() = default;
  Maybe(const std::optional<Value>& given)
      : value(given.value_or(Value{})), found(given.has_value()) {}
};

template <class Value>
struct PlainForm {
  using Type = Value;
};
template <class Value>
struct PlainForm<std::optional<Value>> {
  using Type = Maybe<Value>;
};

/// A new array of `count` rows of `width` bytes, not yet filled.
struct Table {
  Table(std::size_t count, std::size_t width);

  nb::any array;
  std::byte* data;
};

template <class Range>
nb::any table_of(const Range& values) {
  const Bytes bytes = std::as_bytes(std::span(values));
  const Table table(values.size(), sizeof(values[0]));
  std::ranges::copy(bytes, table.data);
  return table.array;
}

template <class Value>
nb::bytes bytes_of(const Value& value) {
  static_assert(std::is_trivially_copyable_v<Value>);
  return nb::bytes(&value, sizeof(Value));
}

/// One answer: True or False, None for an empty optional, and otherwise its bytes.
template <class Value>
nb::any to_python(const Value& value) {
  return nb::steal<nb::any>(bytes_of(value).release());
}

inline nb::any to_python(bool value) { return nb::borrow<nb::any>(value ? Py_True : Py_False); }

template <class Value>
nb::any to_python(const std::optional<Value>& value) {
  return value ? to_python(*value) : nb::borrow<nb::any>(Py_None);
}

/// Whether one query can take long. A heavy one is worth giving up the interpreter's lock for.
enum class Cost : bool { light, heavy };

/// Calls `work` on runs of rows, without the interpreter's lock. It counts `row` up to `end`, so
/// that an error can name the row.
void run_rows(std::size_t count, unsigned threads, Cost cost,
              const std::function<void(std::size_t& row, std::size_t end)>& work);

/// `query` of the arguments' values: one answer, or if any is a batch, a table of them. A query
/// that is faster on a whole run has `into` too.
template <class Query, class... Value>
nb::any answer(Cost cost, unsigned threads, const Query& query, const Column<Value>&... arguments) {
  if (!(arguments.is_batch() || ...)) {
    const auto once = [&] { return query(arguments.at(0)...); };
    if (cost == Cost::heavy) return to_python(unlocked(once));
    const CancelScope scope(check_signals);
    return to_python(once());
  }
  using Row = typename PlainForm<std::invoke_result_t<Query, const Value&...>>::Type;
  static_assert(std::is_trivially_copyable_v<Row>);
  const std::size_t count = common_count({&arguments...});
  const Table table(count, sizeof(Row));
  run_rows(count, threads, cost, [&](std::size_t& row, std::size_t end) {
    [&](const auto&... run) {
      Row* rows = reinterpret_cast<Row*>(table.data);
      if constexpr (requires { &Query::into; }) {
        query.into(run.values()..., {rows + row, end - row});
      } else {
        for (; row < end; ++row) new (rows + row) Row(query(run[row]...));
      }
    }(typename Column<Value>::Run(arguments, row, end)...);
  });
  return table.array;
}

/// Binds query(a, pose_a, b, pose_b, extra...) as name(a, b, pose_a, pose_b, threads, extra...).
template <class A, class B, class Placement, class Answer, class... Extra>
void def_pair_query(nb::module_& module, const char* name, Cost cost,
                    Answer (*query)(const A&, const Placement&, const B&, const Placement&,
                                    Extra...)) {
  module.def(name, [=](const A& a, const B& b, nb::handle pose_a, nb::handle pose_b,
                       unsigned threads, Extra... extra) {
    const auto at = [&](const Placement& p, const Placement& q) {
      return query(a, p, b, q, extra...);
    };
    return answer(cost, threads, at, Column<Placement>(pose_a, "pose_a"),
                  Column<Placement>(pose_b, "pose_b"));
  });
}

/// Binds a quick function of plain values as name(values...), with these names in its errors.
template <class Answer, class... Value, class... Name>
void def_function(nb::module_& module, const char* name, Answer (*function)(Value...),
                  Name... names) {
  module.def(name, [=](std::conditional_t<true, nb::handle, Value>... values) {
    return answer(Cost::light, 1, function, Column<std::decay_t<Value>>(values, names)...);
  });
}

}  // namespace abut::python
