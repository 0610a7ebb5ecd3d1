#include "io/input.hpp"

#include <utf8.h>

#include <cerrno>
#include <iterator>
#include <system_error>
#include <utility>

#include "abut/io.hpp"
#include "io/text.hpp"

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

void Input::decode_text() {
  const std::string_view start = peek(4);
  if (start.starts_with("\xef\xbb\xbf")) return skip(3);
  if (start.starts_with(std::string_view("\xff\xfe\0\0", 4)) ||
      start.starts_with(std::string_view("\0\0\xfe\xff", 4))) {
    fail("it is text in UTF-32: save it as UTF-8");
  }
  if (!start.starts_with("\xff\xfe") && !start.starts_with("\xfe\xff")) return;
  encoding_ = start.front() == '\xff' ? Encoding::utf16_little : Encoding::utf16_big;
  undecoded_ = start.substr(2);
  window_.resize(position_);
  decode_utf16();
}

void Input::fail_at(std::optional<std::size_t> line, std::string cause) const {
  throw FileError(path_, line, std::move(cause));
}

void Input::fill(std::size_t count) {
  if (at_end_) return;
  window_.erase(0, std::exchange(position_, 0));
  while (window_.size() < count && !at_end_) {
    read_block(encoding_ == Encoding::bytes ? window_ : undecoded_);
    if (encoding_ != Encoding::bytes) decode_utf16();
  }
}

void Input::read_block(std::string& bytes) {
  const std::size_t held = bytes.size();
  bytes.resize(held + block_bytes);
  const std::size_t got = std::fread(bytes.data() + held, 1, block_bytes, file_.get());
  if (std::ferror(file_.get()) != 0) fail("cannot read it: {}", last_system_error());
  bytes.resize(held + got);
  at_end_ = got < block_bytes;
}

void Input::decode_utf16() {
  const std::size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  std::u16string units(undecoded_.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(static_cast<unsigned char>(undecoded_[2 * i + high]) << 8 |
                                     static_cast<unsigned char>(undecoded_[2 * i + 1 - high]));
  }
  // The first half of a surrogate pair waits for the next block.
  if (!at_end_ && !units.empty() && (units.back() & 0xfc00) == 0xd800) units.pop_back();
  undecoded_.erase(0, 2 * units.size());
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(window_));
  } catch (const utf8::exception&) {
    fail("it begins as text in UTF-16, and then is not");
  }
}

}  // namespace abut::detail::io
