#include "c/call.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>
#include <string_view>

#include "abut/version.hpp"

namespace abut::detail::c {
namespace {

// Plain bytes, so that running out of memory can be reported, and a thread ends with nothing to do.
thread_local std::array<char, 2048> last_error{};

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// A message that is too long loses its middle, since the cause comes last.
abut_status record(abut_status status, std::string_view message) {
  constexpr std::string_view gap = "...";
  constexpr std::size_t half = (last_error.size() - gap.size() - 1) / 2;
  char* end = last_error.data();
  if (message.size() >= last_error.size()) {
    std::size_t head = half;
    std::size_t tail = message.size() - half;
    while (head > 0 && continues_character(message[head])) --head;
    while (tail < message.size() && continues_character(message[tail])) ++tail;
    end = std::copy(gap.begin(), gap.end(), std::copy_n(message.begin(), head, end));
    message.remove_prefix(tail);
  }
  *std::copy(message.begin(), message.end(), end) = '\0';
  return status;
}

}  // namespace

abut_status fail() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return record(failure.status, failure.what());
  } catch (const InvalidInput& error) {
    return record(ABUT_INVALID_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return record(ABUT_OUT_OF_MEMORY, "out of memory");
  } catch (const std::length_error&) {
    return record(ABUT_OUT_OF_MEMORY, "out of memory: a count is larger than any array can be");
  } catch (const std::exception& error) {
    return record(ABUT_INTERNAL_ERROR, error.what());
  } catch (...) {
    return record(ABUT_INTERNAL_ERROR, "an unknown exception");
  }
}

void refuse_null(const char* name) { throw InvalidInput(name, "must not be NULL"); }

void refuse_part(const std::string& name, const InvalidInput& error) {
  const std::string member = error.field() == "quaternion" ? "quat_wxyz" : error.field();
  throw InvalidInput(name + "." + member, error.cause());
}

}  // namespace abut::detail::c

const char* abut_last_error() { return abut::detail::c::last_error.data(); }

// It views a string literal, so a zero follows.
void abut_free(void* array) { ::operator delete(array); }

const char* abut_version() { return abut::version().data(); }
