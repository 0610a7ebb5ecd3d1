// A query on two simple shapes takes less time than one call of a Python function. So the commonest
// queries are built-in functions, which answer a plain call at once: two things, one pose each. Any
// other call, and any fault, goes on to the Python function that the built-in one stands for.

#include <nanobind/stl/string.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "abut/mesh_distance.hpp"
#include "abut/proximity.hpp"
#include "bindings.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

/// What the shortcuts refer to. It is set while the package is imported, and never released.
struct Known {
  nb::handle pose_class;
  nb::handle array_class;
  nb::handle proximity_class;
  nb::handle native = PyUnicode_InternFromString("_native");
  nb::handle data = PyUnicode_InternFromString("_data");
  nb::handle pose_a = PyUnicode_InternFromString("pose_a");
  nb::handle pose_b = PyUnicode_InternFromString("pose_b");
};

Known* known = nullptr;

/// The pose in a contiguous array of doubles, of shape (7,) or (4, 4).
std::optional<Pose> pose_in_array(nb::handle given) {
  Py_buffer view;
  if (!PyObject_CheckBuffer(given.ptr())) return std::nullopt;
  if (PyObject_GetBuffer(given.ptr(), &view, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  const bool is_row = view.ndim == 1 && view.shape[0] == 7;
  const bool is_matrix = view.ndim == 2 && view.shape[0] == 4 && view.shape[1] == 4;
  std::optional<Pose> pose;
  if ((is_row || is_matrix) && std::string_view(view.format) == "d" &&
      PyBuffer_IsContiguous(&view, 'C')) {
    try {
      pose = decode<Pose>({static_cast<const std::byte*>(view.buf), std::size_t(view.len)});
    } catch (const InvalidInput&) {
      // The general way names the argument.
    }
  }
  PyBuffer_Release(&view);
  return pose;
}

std::optional<Pose> plain_pose(nb::handle given) {
  if (given.is_none()) return Pose{};
  if (given.type().is(known->array_class)) return pose_in_array(given);
  if (!given.type().is(known->pose_class)) return std::nullopt;
  return decode<Pose>(Rows(nb::getattr(given, known->data), "").row(0));
}

struct PlainCall {
  nb::handle a;
  nb::handle b;
  std::array<nb::handle, 2> poses = {Py_None, Py_None};
  double limit = 0;
};

/// Reads (a, b, pose_a, pose_b), or (a, b, limit, pose_a, pose_b). Only poses may be keywords.
std::optional<PlainCall> plain_call(bool has_limit, PyObject* const* arguments, Py_ssize_t count,
                                    PyObject* keywords) {
  const Py_ssize_t first_pose = has_limit ? 3 : 2;
  if (count < first_pose || count > first_pose + 2) return std::nullopt;
  PlainCall call = {arguments[0], arguments[1]};
  if (has_limit) {
    if (!PyFloat_CheckExact(arguments[2])) return std::nullopt;
    call.limit = PyFloat_AS_DOUBLE(arguments[2]);
    if (std::isnan(call.limit)) return std::nullopt;
  }
  std::copy(arguments + first_pose, arguments + count, call.poses.begin());
  for (Py_ssize_t i = 0; keywords != nullptr && i < PyTuple_GET_SIZE(keywords); ++i) {
    const nb::handle keyword = PyTuple_GET_ITEM(keywords, i);
    const int side = keyword.is(known->pose_a) ? 0 : keyword.is(known->pose_b) ? 1 : -1;
    if (side < count - first_pose) return std::nullopt;
    call.poses[side] = arguments[count + i];
  }
  return call;
}

template <class Thing>
const Thing* native_of(nb::handle given) {
  const nb::object native = nb::getattr(given, known->native, nb::none());
  return nb::isinstance<Thing>(native) ? nb::inst_ptr<Thing>(native) : nullptr;
}

/// Null unless the call has two of `Thing`, and plain poses.
template <class Thing, class Query>
nb::object answer_for(const PlainCall& call, const Query& query) {
  const auto* a = native_of<Thing>(call.a);
  const auto* b = a ? native_of<Thing>(call.b) : nullptr;
  if (b == nullptr) return {};
  const std::optional<Pose> pose_a = plain_pose(call.poses[0]);
  const std::optional<Pose> pose_b = plain_pose(call.poses[1]);
  return pose_a && pose_b ? query(*a, *pose_a, *b, *pose_b) : nb::object();
}

nb::object quick_proximity(const PlainCall& call) {
  return answer_for<Shape>(call, [](const auto&... pair) {
    auto* type = reinterpret_cast<PyTypeObject*>(known->proximity_class.ptr());
    nb::object answer = nb::steal(type->tp_alloc(type, 0));
    if (!answer.is_valid()) throw nb::python_error();
    nb::setattr(answer, known->data, bytes_of(proximity(pair...)));
    return answer;
  });
}

template <class Test>
nb::object quick_verdict(const PlainCall& call, const Test& test) {
  nb::object answer = answer_for<Shape>(
      call, [&](const auto&... pair) -> nb::object { return to_python(test(pair...)); });
  if (answer.is_valid()) return answer;
  return answer_for<Mesh>(call, [&](const auto&... pair) -> nb::object {
    return to_python(unlocked([&] { return test(pair...); }));
  });
}

nb::object quick_intersects(const PlainCall& call) {
  return quick_verdict(call, [](const auto&... pair) { return intersects(pair...); });
}

nb::object quick_closer_than(const PlainCall& call) {
  return quick_verdict(call, [&](const auto&... pair) { return closer_than(pair..., call.limit); });
}

struct Shortcut {
  const char* name;
  nb::object (*quick)(const PlainCall&);
  bool has_limit = false;
  PyObject* general = nullptr;
};

std::array<Shortcut, 4> shortcuts = {{{"proximity", quick_proximity},
                                      {"distance", quick_proximity},
                                      {"intersects", quick_intersects},
                                      {"closer_than", quick_closer_than, true}}};

template <std::size_t Index>
PyObject* call_shortcut(PyObject* /*self*/, PyObject* const* arguments, Py_ssize_t count,
                        PyObject* keywords) noexcept {
  const Shortcut& shortcut = shortcuts[Index];
  if (const auto call = plain_call(shortcut.has_limit, arguments, count, keywords)) {
    try {
      if (nb::object answer = shortcut.quick(*call); answer.is_valid())
        return answer.release().ptr();
    } catch (const std::exception&) {
      // The general way meets the same fault, and reports it.
    }
  }
  return PyObject_Vectorcall(shortcut.general, arguments, count, keywords);
}

/// Python keeps the pointers in a definition, so its texts must last as long as the interpreter.
const char* lasting(const std::string& text) { return (new std::string(text))->c_str(); }

nb::any make_shortcut(const std::string& name, const std::string& doc, nb::object general) {
  constexpr std::array calls = {call_shortcut<0>, call_shortcut<1>, call_shortcut<2>,
                                call_shortcut<3>};
  std::size_t index = 0;
  while (shortcuts.at(index).name != name) ++index;
  shortcuts[index].general = general.release().ptr();
  const auto call = reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(calls[index]));
  auto* definition =
      new PyMethodDef{lasting(name), call, METH_FASTCALL | METH_KEYWORDS, lasting(doc)};
  return nb::steal<nb::any>(PyCFunction_NewEx(definition, nullptr, nb::str("abut").ptr()));
}

/// A field that is one double. For a batch, `general` reads it.
struct RealField {
  Py_ssize_t offset;
  PyObject* general;
};

PyObject* read_real(PyObject* result, void* closure) noexcept {
  const auto& [offset, general] = *static_cast<const RealField*>(closure);
  const nb::object data = nb::steal(PyObject_GetAttr(result, known->data.ptr()));
  if (!data.is_valid()) return nullptr;
  double value = 0;
  if (!PyBytes_Check(data.ptr()) ||
      PyBytes_GET_SIZE(data.ptr()) < offset + Py_ssize_t{sizeof value}) {
    return PyObject_CallOneArg(general, result);
  }
  std::memcpy(&value, PyBytes_AS_STRING(data.ptr()) + offset, sizeof value);
  return PyFloat_FromDouble(value);
}

nb::any make_real_property(nb::handle owner, const std::string& name, const std::string& doc,
                           std::uint32_t offset, nb::object general) {
  auto* field = new RealField{offset, general.release().ptr()};
  auto* definition = new PyGetSetDef{lasting(name), read_real, nullptr, lasting(doc), field};
  return nb::steal<nb::any>(
      PyDescr_NewGetSet(reinterpret_cast<PyTypeObject*>(owner.ptr()), definition));
}

}  // namespace

void bind_shortcuts(nb::module_& module) {
  known = new Known;
  module.def("set_shortcut_classes", [](nb::object pose, nb::object array, nb::object proximity) {
    known->pose_class = pose.release();
    known->array_class = array.release();
    known->proximity_class = proximity.release();
  });
  module.def("make_shortcut", make_shortcut);
  module.def("make_real_property", make_real_property);
}

}  // namespace abut::python
