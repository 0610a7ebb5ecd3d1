#include <nanobind/stl/optional.h>

#include <exception>
#include <string>

#include "abut/io.hpp"
#include "abut/shape.hpp"
#include "abut/version.hpp"
#include "bindings.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

template <class... Argument>
void raise_error(const char* maker, const Argument&... arguments) {
  const nb::object make = nb::module_::import_("abut._errors").attr(maker);
  const nb::tuple packed = nb::make_tuple(arguments...);
  const nb::object error =
      nb::steal(parking_at_exit([&] { return PyObject_CallObject(make.ptr(), packed.ptr()); }));
  if (error.is_valid()) PyErr_SetObject(error.type().ptr(), error.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InvalidInput& error) {
    raise_error("InvalidInput", text_of(error.field()), text_of(error.cause()));
  } catch (const FileError& error) {
    raise_error("file_error", bytes_of_path(error.path()), error.line(), text_of(error.cause()));
  } catch (const Error& error) {
    raise_error("Error", text_of(error.what()));
  }
}

}  // namespace

nb::str text_of(std::string_view text) {
  PyObject* decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

std::filesystem::path path_of(const nb::bytes& path) {
  return std::string(path.c_str(), path.size());
}

nb::bytes bytes_of_path(const std::filesystem::path& path) {
  return nb::bytes(path.c_str(), path.native().size());
}

}  // namespace abut::python

NB_MODULE(_core, module) {
  using namespace abut::python;
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  module.def("version", [] { return text_of(abut::version()); });
  nb::module_::import_("os").attr("register_at_fork")(nb::arg("before") =
                                                          nb::cpp_function(abut::release_threads));
  module.attr("max_coordinate") = abut::max_coordinate;
  module.attr("max_facets") = abut::max_facets;
  module.attr("max_hull_points") = abut::max_hull_points;
  bind_geometry(module);
  bind_queries(module);
  bind_deforming(module);
  bind_shortcuts(module);
  bind_fixed(module);
  bind_fixed_worlds(module);
  bind_scenes(module);
  bind_plane(module);
  bind_slides(module);
  bind_fields(module);
  bind_files(module);
  bind_assemblies(module);
  bind_simulator(module);
  bind_robots(module);
}
