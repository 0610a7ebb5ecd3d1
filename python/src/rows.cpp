#include "rows.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <string>

namespace abut::python {

Rows::Rows(nb::handle value, const char* name) : name_(name) {
  buffer_.obj = nullptr;
  if (PyBytes_Check(value.ptr())) {
    data_ = reinterpret_cast<const std::byte*>(PyBytes_AS_STRING(value.ptr()));
    width_ = PyBytes_GET_SIZE(value.ptr());
    return;
  }
  if (PyObject_GetBuffer(value.ptr(), &buffer_, PyBUF_C_CONTIGUOUS) != 0) throw nb::python_error();
  data_ = static_cast<const std::byte*>(buffer_.buf);
  count_ = buffer_.ndim == 0 ? 1 : buffer_.shape[0];
  width_ = count_ == 0 ? 0 : buffer_.len / count_;
}

Rows::~Rows() {
  if (is_batch()) PyBuffer_Release(&buffer_);
}

bool Rows::make_poses(std::size_t begin, std::span<Pose> poses) const try {
  const std::byte* first = row(begin).data();
  if (width_ != sizeof(PoseRow) || std::bit_cast<std::uintptr_t>(first) % alignof(PoseRow) != 0)
    return false;
  abut::make_poses({reinterpret_cast<const PoseRow*>(first), poses.size()}, poses);
  return true;
} catch (const InvalidInput&) {
  return false;
}

void Rows::refuse(std::size_t index, const InvalidInput& error) const {
  if (is_batch()) {
    throw InvalidInput(std::string(name_) + "[" + std::to_string(index) + "]", error.what());
  }
  if (*name_ == '\0') throw error;
  throw InvalidInput(name_, error.what());
}

std::size_t common_count(std::initializer_list<const Rows*> arguments) {
  const Rows* first = nullptr;
  for (const Rows* rows : arguments) {
    if (rows->count() == 1) continue;
    if (first == nullptr) first = rows;
    if (rows->count() != first->count()) {
      throw InvalidInput(rows->name(), "has " + std::to_string(rows->count()) + " rows, and " +
                                           first->name() + " has " +
                                           std::to_string(first->count()));
    }
  }
  return first == nullptr ? 1 : first->count();
}

void refuse_width(std::size_t width, std::size_t expected) {
  throw std::length_error("a row has " + std::to_string(width) + " bytes, not " +
                          std::to_string(expected));
}

template <>
Pose decode<Pose>(Bytes row) {
  if (row.size() == sizeof(Matrix4)) return Pose::from_matrix(decode<Matrix4>(row));
  const auto [position, quaternion] = decode<PoseRow>(row);
  return {position, quaternion};
}

template <>
Pose2 decode<Pose2>(Bytes row) {
  if (row.size() == sizeof(Vec3)) {
    const auto [u, v, radians] = decode<Vec3>(row);
    return Pose2({u, v}, radians);
  }
  // Normalising a unit direction again could change its last bit, so that serves as a check only.
  constexpr double rounding = 1e-15;
  const auto parts = decode<std::array<Vec2, 2>>(row);
  const Vec2 unit = Pose2::from_direction(parts[0], parts[1]).direction();
  if (std::abs(unit.x - parts[1].x) > rounding || std::abs(unit.y - parts[1].y) > rounding) {
    throw InvalidInput("direction", "is not of unit length");
  }
  return std::bit_cast<Pose2>(parts);
}

template <>
fixed::Pose decode<fixed::Pose>(Bytes row) {
  const auto [x, y, z, qw, qx, qy, qz] = decode<std::array<Fixed64, 7>>(row);
  return {{x, y, z}, fixed::Quaternion{qw, qx, qy, qz}};
}

Table::Table(std::size_t count, std::size_t width) {
  const nb::object empty = nb::module_::import_("numpy").attr("empty");
  array = nb::steal<nb::any>(empty(nb::make_tuple(count, width), "u1").release());
  data = const_cast<std::byte*>(Rows(array, "").row(0).data());
}

bool check_signals() {
  const Locked acquired;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  return false;
}

void run_rows(std::size_t count, unsigned threads, Cost cost,
              const std::function<void(std::size_t& row, std::size_t end)>& work) {
  const std::size_t length = cost == Cost::light ? run_length : 1;
  const auto run = [&](std::size_t index) {
    std::size_t row = index * length;
    try {
      work(row, std::min(row + length, count));
    } catch (const InvalidInput& error) {
      if (error.field().ends_with(']')) throw;
      throw InvalidInput(error.field(), error.cause() + " (row " + std::to_string(row) + ")");
    }
  };
  unlocked([&] { for_each_index((count + length - 1) / length, {threads}, run); });
}

}  // namespace abut::python
