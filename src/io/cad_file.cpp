#include "io/cad_file.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <fstream>

#include "abut/version.hpp"
#include "io/covered_surfaces.hpp"
#include "io/ifc.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

namespace abut::detail {

namespace {

cad::Model read_with_open_cascade(const std::filesystem::path& path, cad::Format format) {
  // It stays loaded, since its parts outlive this call.
  const std::string name =
      fmt::format("libabut_cad.so.{}", version().substr(0, version().rfind('.')));
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) {
    throw Error(fmt::format(
        "STEP and IGES need Open CASCADE and the library abut::cad. On Debian or Ubuntu: "
        "apt-get install libocct-data-exchange-dev, and build abut again if you built it ({})",
        dlerror()));  // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread
  }
  cad::Model model;
  reinterpret_cast<decltype(&abut_cad_read)>(dlsym(library, "abut_cad_read"))(path, format, model);
  return model;
}

// Readers take what there is of a file that was cut short.
void require_ending(const std::filesystem::path& path, io::CadKind kind) {
  std::ifstream file(path, std::ios::binary);
  const std::uintmax_t size = std::filesystem::file_size(path);
  // A signature may follow the end.
  std::string tail(std::min<std::uintmax_t>(size, 1 << 16), '\0');
  file.seekg(static_cast<std::streamoff>(size - tail.size()));
  file.read(tail.data(), std::ssize(tail));
  const std::string_view text = io::without_padding(tail);
  const bool is_whole = kind == io::CadKind::iges ? text.size() > 8 && text[text.size() - 8] == 'T'
                                                  : io::contains(text, "END-ISO-10303-21");
  if (!is_whole) throw Error("it is cut short: its last line is missing");
}

}  // namespace

std::optional<CadFile> read_cad_file(const std::filesystem::path& path,
                                     const AssemblyOptions& options) {
  // To look into a pipe would empty it.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  io::Input input(path);
  const std::optional<io::CadKind> kind = io::detect_cad(input);
  if (!kind) return std::nullopt;
  try {
    require_ending(path, *kind);
    if (options.progress) options.progress("files", 0, 1);
    if (kind == io::CadKind::ifc) return CadFile{MeshFormat::ifc, read_ifc(path, options)};
    const bool is_step = kind == io::CadKind::step;
    cad::Model model =
        read_with_open_cascade(path, is_step ? cad::Format::step : cad::Format::iges);
    drop_covered_surfaces(model, options.threads);
    return CadFile{is_step ? MeshFormat::step : MeshFormat::iges, std::move(model)};
  } catch (const Error& error) {
    throw FileError(path, std::nullopt, error.what());
  }
}

}  // namespace abut::detail
