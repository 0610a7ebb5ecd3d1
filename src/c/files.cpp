// The readers. A build without abut::io keeps their symbols, so that every program links to it.

#include "c/values.hpp"

#ifdef ABUT_WITH_IO
#include "abut/io.hpp"
#endif

using namespace abut;
using namespace abut::detail::c;

#ifdef ABUT_WITH_IO

namespace {

template <class Handle, class Read>
abut_status create_from_file(Handle** handle, const char* name, const char* path,
                             const Read& read) {
  return create(handle, name, [&] {
    try {
      return read(required(path, "path"));
    } catch (const FileError& error) {
      throw Failure(ABUT_FILE_ERROR, error.what());
    }
  });
}

}  // namespace

extern "C" {

abut_status abut_mesh_read(const char* path, const double scale[3], uint32_t threads,
                           abut_mesh** mesh) {
  MeshOptions options{.threads = {threads}};
  if (scale != nullptr) options.scale = vec3(scale);
  return create_from_file(mesh, "mesh", path,
                          [&](const char* file) { return read_mesh(file, options); });
}

abut_status abut_curve_read(const char* path, abut_curve** curve) {
  return create_from_file(curve, "curve", path, [](const char* file) { return read_curve(file); });
}

abut_status abut_scene_read(const char* path, uint32_t threads, abut_scene** scene) {
  return create_from_file(scene, "scene", path,
                          [&](const char* file) { return read_scene(file, {threads}).scene; });
}

}  // extern "C"

#else

namespace {

template <class Handle>
abut_status refuse_to_read(Handle** handle) {
  if (handle != nullptr) *handle = nullptr;
  return call([] { throw Failure(ABUT_UNSUPPORTED, "abut was built without ABUT_BUILD_IO"); });
}

}  // namespace

extern "C" {

abut_status abut_mesh_read(const char*, const double[3], uint32_t, abut_mesh** mesh) {
  return refuse_to_read(mesh);
}

abut_status abut_curve_read(const char*, abut_curve** curve) { return refuse_to_read(curve); }

abut_status abut_scene_read(const char*, uint32_t, abut_scene** scene) {
  return refuse_to_read(scene);
}

}  // extern "C"

#endif
