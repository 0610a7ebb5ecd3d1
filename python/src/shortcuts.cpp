// A query on two simple shapes takes less time than one call of a Python function. So the commonest
// queries are built-in functions, which answer a plain call at once: two things, one pose each. Any
// other call, and any fault, goes on to the Python function that the built-in one stands for.

#include <nanobind/stl/string.h>
#include <structmember.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>

#include "abut/mesh_distance.hpp"
#include "abut/proximity.hpp"
#include "bindings.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

/// An entry of a class's `__slots__`, reached without looking up its name.
class Slot {
 public:
  Slot(nb::handle owner, const char* name)
      : owner_(reinterpret_cast<PyTypeObject*>(owner.inc_ref().ptr())) {
    const nb::object descriptor = owner.attr(name);
    if (!Py_IS_TYPE(descriptor.ptr(), &PyMemberDescr_Type)) throw nb::type_error("not a slot");
    offset_ = reinterpret_cast<PyMemberDescrObject*>(descriptor.ptr())->d_member->offset;
  }

  [[nodiscard]] PyTypeObject* owner() const { return owner_; }

  /// For an instance of the class that declares the slot. It is null while the slot is empty.
  [[nodiscard]] PyObject*& in(nb::handle instance) const {
    return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(instance.ptr()) + offset_);
  }

  /// Null unless `given` is an instance of the owner, and the slot holds exactly this type.
  [[nodiscard]] PyObject* find(nb::handle given, nb::handle type) const {
    PyObject* value = PyObject_TypeCheck(given.ptr(), owner_) ? in(given) : nullptr;
    return value != nullptr && nb::handle(value).type().is(type) ? value : nullptr;
  }

 private:
  PyTypeObject* owner_;
  Py_ssize_t offset_;
};

/// What the shortcuts refer to. It is set while the package is imported, and never released.
struct Known {
  Slot shape_native;
  Slot mesh_native;
  Slot pose_data;
  /// The bytes of the C++ Pose, with its matrix, kept from the pose's first use.
  Slot pose_prepared;
  Slot answer_data;
  nb::handle array_class;
  nb::handle bytes_class = reinterpret_cast<PyObject*>(&PyBytes_Type);
  nb::handle native_shape_class = nb::type<Shape>();
  nb::handle native_mesh_class = nb::type<Mesh>();
  nb::handle pose_a = PyUnicode_InternFromString("pose_a");
  nb::handle pose_b = PyUnicode_InternFromString("pose_b");
};

const Known* known = nullptr;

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
  PyObject* prepared = known->pose_prepared.find(given, known->bytes_class);
  if (prepared != nullptr && PyBytes_GET_SIZE(prepared) == sizeof(Pose)) {
    return std::bit_cast<Pose>(
        *reinterpret_cast<const std::array<char, sizeof(Pose)>*>(PyBytes_AS_STRING(prepared)));
  }
  PyObject* data = known->pose_data.find(given, known->bytes_class);
  if (data == nullptr) return std::nullopt;
  const Pose pose = decode<Pose>(Rows(data, "").row(0));
  Py_XSETREF(known->pose_prepared.in(given), bytes_of(pose).release().ptr());
  return pose;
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
  PyObject* native = std::is_same_v<Thing, Shape>
                         ? known->shape_native.find(given, known->native_shape_class)
                         : known->mesh_native.find(given, known->native_mesh_class);
  return native != nullptr ? nb::inst_ptr<Thing>(native) : nullptr;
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
    PyTypeObject* type = known->answer_data.owner();
    nb::object answer = nb::steal(type->tp_alloc(type, 0));
    if (!answer.is_valid()) throw nb::python_error();
    known->answer_data.in(answer) = bytes_of(proximity(pair...)).release().ptr();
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
                        PyObject* keywords) {
  const Shortcut& shortcut = shortcuts[Index];
  if (const auto call = plain_call(shortcut.has_limit, arguments, count, keywords)) {
    try {
      if (nb::object answer = shortcut.quick(*call); answer.is_valid())
        return answer.release().ptr();
    } catch (nb::python_error& raised) {
      raised.restore();
      return nullptr;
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

PyObject* read_real(PyObject* result, void* closure) {
  const auto& [offset, general] = *static_cast<const RealField*>(closure);
  PyObject* data = known->answer_data.in(result);
  double value = 0;
  if (data == nullptr || !PyBytes_Check(data) ||
      PyBytes_GET_SIZE(data) < offset + Py_ssize_t{sizeof value}) {
    return PyObject_CallOneArg(general, result);
  }
  std::memcpy(&value, PyBytes_AS_STRING(data) + offset, sizeof value);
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
  module.def("set_shortcut_classes", [](nb::handle shape, nb::handle mesh, nb::handle pose,
                                        nb::handle proximity, nb::handle array) {
    known = new Known{{shape, "_native"},  {mesh, "_native"},    {pose, "_data"},
                      {pose, "_prepared"}, {proximity, "_data"}, array.inc_ref()};
  });
  module.def("make_shortcut", make_shortcut);
  module.def("make_real_property", make_real_property);
}

}  // namespace abut::python
