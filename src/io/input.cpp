#include "io/input.hpp"

#include <unicode/ucnv.h>
#include <utf8.h>

#include <cerrno>
#include <iterator>
#include <system_error>
#include <utility>

#include "abut/io.hpp"
#include "io/text.hpp"
#include "runtime/cancel.hpp"

namespace abut {

FileError::FileError(std::filesystem::path path, std::optional<std::size_t> line, std::string cause)
    : Error(path.string() + (line ? fmt::format(": line {}: ", *line) : ": ") + cause),
      path_(std::move(path)),
      line_(line),
      cause_(std::move(cause)) {}

}  // namespace abut

namespace abut::detail::io {

namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 16;

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

Input::Input(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb")) {
  if (!file_) fail("cannot open it: {}", last_system_error());
  std::error_code has_no_size;
  const std::uint64_t bytes = std::filesystem::file_size(path_, has_no_size);
  if (!has_no_size) size_ = bytes;
  if (peek(1).empty()) fail("the file is empty");
}

std::string Input::extension() const { return lower_case(path_.extension().string()); }

void Input::Close::operator()(UConverter* converter) const { ucnv_close(converter); }

void Input::decode_text() {
  const std::string_view start = peek(4).substr(0, 4);
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(
      start.data(), static_cast<std::int32_t>(start.size()), &mark, &status);
  skip(static_cast<std::size_t>(mark));
  if (encoding == nullptr || std::string_view(encoding) == "UTF-8") return;
  converter_.reset(ucnv_open(encoding, &status));
  if (!converter_) fail("it is text in {}: save it as UTF-8", encoding);
  decode_from(position_);
}

std::string Input::take_rest(std::uint64_t limit) {
  if (size_.value_or(0) <= limit) window_.reserve(size_.value_or(0) + block_bytes);
  if (size_.value_or(0) > limit || peek(limit + 1).size() > limit) {
    fail("it is larger than the limit of {} MiB for its format", limit >> 20);
  }
  window_.erase(0, std::exchange(position_, 0));
  return std::exchange(window_, {});
}

void Input::fail_at(std::optional<std::size_t> line, std::string cause) const {
  throw FileError(path_, line, std::move(cause));
}

void Input::fill(std::size_t count) {
  if (at_end_) return;
  window_.erase(0, std::exchange(position_, 0));
  while (window_.size() < count && !at_end_) {
    cancellation_point();
    const std::size_t held = window_.size();
    window_.resize(held + block_bytes);
    const std::size_t got = std::fread(window_.data() + held, 1, block_bytes, file_.get());
    if (std::ferror(file_.get()) != 0) fail("cannot read it: {}", last_system_error());
    window_.resize(held + got);
    at_end_ = got < block_bytes;
    if (converter_) decode_from(held);
  }
}

// The converter keeps a character that the end of a block has cut.
void Input::decode_from(std::size_t start) {
  const char* source = window_.data() + start;
  std::u16string units(2 * (window_.size() - start) + 4, u'\0');
  char16_t* end = units.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &end, end + units.size(), &source,
                 window_.data() + window_.size(), nullptr, static_cast<UBool>(at_end_), &status);
  window_.resize(start);
  utf8::unchecked::utf16to8(units.data(), end, std::back_inserter(window_));
}

}  // namespace abut::detail::io
