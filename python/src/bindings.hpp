#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <string_view>

#include "body_casters.hpp"

namespace abut::python {

// The parts of the module abut._core. Each may use the classes of those above it.
void bind_geometry(nanobind::module_& module);
void bind_queries(nanobind::module_& module);
void bind_deforming(nanobind::module_& module);
void bind_shortcuts(nanobind::module_& module);
void bind_fixed(nanobind::module_& module);
void bind_fixed_worlds(nanobind::module_& module);
void bind_scenes(nanobind::module_& module);
void bind_plane(nanobind::module_& module);
void bind_slides(nanobind::module_& module);
void bind_fields(nanobind::module_& module);
void bind_files(nanobind::module_& module);
void bind_assemblies(nanobind::module_& module);
void bind_simulator(nanobind::module_& module);
void bind_robots(nanobind::module_& module);

using Tuple = nanobind::typed<nanobind::tuple, nanobind::any, nanobind::ellipsis>;

/// Text that may come from a file. What is not UTF-8 is replaced.
nanobind::str text_of(std::string_view text);

// Paths travel as the bytes of os.fsencode.
std::filesystem::path path_of(const nanobind::bytes& path);
nanobind::bytes bytes_of_path(const std::filesystem::path& path);

}  // namespace abut::python
