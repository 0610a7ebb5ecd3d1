#include "io/sources.hpp"

#include <zip.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "abut/io.hpp"
#include "io/text.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail::io {

namespace {

constexpr std::uint64_t max_source_bytes = std::uint64_t{2} << 30;
constexpr std::uint64_t allowance_per_byte = 256;
constexpr std::size_t max_uri_bytes = 4096;

// "c:" is a drive, not a scheme.
bool has_scheme(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/");
  return end != std::string_view::npos && end > 1 && uri[end] == ':';
}

}  // namespace

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view digits = text[i] == '%' ? text.substr(i + 1, 2) : "";
    const char* end = digits.data() + digits.size();
    unsigned char byte = 0;
    const bool is_escape =
        digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end && byte != 0;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

void Sources::Close::operator()(zip* archive) const { zip_discard(archive); }

void Sources::open_archive(std::string bytes) {
  packed_ = std::move(bytes);
  zip_source_t* source = zip_source_buffer_create(packed_.data(), packed_.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);
    input_.fail("it is a truncated or damaged ZIP archive");
  }
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* written = zip_get_name(archive_.get(), i, 0);
    std::string name = lower_case(percent_decoded(written != nullptr ? written : ""));
    std::ranges::replace(name, '\\', '/');
    members_.emplace(name.erase(0, name.find_first_not_of('/')), i);
  }
}

std::string Sources::resolve(std::string_view uri, const std::filesystem::path& from) const {
  std::string text = percent_decoded(uri.substr(0, max_uri_bytes));
  std::ranges::replace(text, '\\', '/');
  if (text.starts_with("file:")) text.erase(0, text.starts_with("file:///") ? 7 : 5);
  if (has_scheme(text) || text.starts_with("//")) {
    input_.fail("it refers to {}, and nothing is fetched from a network: use a local copy",
                shown(uri));
  }
  const std::filesystem::path path = from.parent_path() / text;
  if (archive_) {
    std::string name = lower_case(path.lexically_normal().relative_path().string());
    if (members_.contains(name)) return name;
  } else if (std::error_code error;
             reach_.opens_other_files && std::filesystem::is_regular_file(path, error)) {
    return std::filesystem::canonical(path, error);
  }
  input_.fail("it refers to {}, and there is no such file{}", shown(text),
              archive_ ? " in the archive" : "");
}

std::string Sources::read(const std::string& name) {
  if (archive_) return unpack(name);
  try {
    Input file(name);
    return take(file);
  } catch (const FileError& error) {
    input_.fail("{}", error.what());
  }
}

void Sources::spend(std::uint64_t count, std::uint64_t size) {
  if (size > 0 && count > (reach_.allowance - spent_) / size) {
    input_.fail("it unfolds to more than {} MiB, the limit for a file of its size",
                reach_.allowance >> 20);
  }
  // Long work spends often, or much.
  constexpr int mebibytes = 20;
  if ((spent_ + count * size) >> mebibytes != spent_ >> mebibytes) cancellation_point();
  spent_ += count * size;
}

std::string Sources::take(Input& file) {
  std::string bytes = file.take_rest(max_source_bytes);
  reach_.allowance += allowance_per_byte * bytes.size();
  return bytes;
}

std::string Sources::unpack(const std::string& name) {
  const std::uint64_t index = members_.at(name);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  zip_stat_t status{};
  if (!file || zip_stat_index(archive_.get(), index, 0, &status) != 0) {
    input_.fail("{} cannot be unpacked: {}", shown(name), zip_strerror(archive_.get()));
  }
  if (status.size > max_source_bytes) {
    input_.fail("{} unpacks to more than the limit of {} GiB", shown(name), max_source_bytes >> 30);
  }
  spend(status.size, 1);
  std::string bytes(status.size, '\0');
  // The checksum is compared by the read that finds the end.
  char beyond = 0;
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    input_.fail("{} is damaged in the archive", shown(name));
  }
  return bytes;
}

}  // namespace abut::detail::io
