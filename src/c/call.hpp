#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "abut/abut.h"
#include "abut/error.hpp"

// What every function of the C interface does at the border.
namespace abut::detail::c {

/// A failure that already knows its status.
struct Failure : Error {
  Failure(abut_status code, const char* message) : Error(message), status(code) {}
  abut_status status;
};

/// Records the exception that is being handled as the thread's last error, without allocating.
abut_status fail() noexcept;

[[noreturn]] void refuse_null(const char* name);

/// Throws `error` again, as the fault of a part of the argument `name`.
[[noreturn]] void refuse_part(const std::string& name, const InvalidInput& error);

template <class Work>
abut_status call(const Work& work) noexcept {
  try {
    work();
    return ABUT_OK;
  } catch (...) {
    return fail();
  }
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return pointer;
}

/// An empty array may be null.
template <class T>
T* required(T* array, std::size_t count, const char* name) {
  return count == 0 ? array : required(array, name);
}

/// The object behind a handle.
template <class Handle>
auto& held(Handle* handle, const char* name) {
  return required(handle, name)->value;
}

/// Stores what `query` returns.
template <class Result, class Query>
abut_status answer(Result* result, const char* name, const Query& query) noexcept {
  return call([&] {
    required(result, name);
    *result = query();
  });
}

/// Stores a new handle to what `make` returns.
template <class Handle, class Make>
abut_status create(Handle** handle, const char* name, const Make& make) {
  if (handle != nullptr) *handle = nullptr;
  return answer(handle, name, [&] { return new Handle{make()}; });
}

/// Says whether there is a value, and if so has `write` store it.
template <class Value, class Write>
void store_if_present(const std::optional<Value>& value, abut_bool* present, const char* name,
                      const Write& write) {
  *required(present, name) = value.has_value();
  if (value) write(*value);
}

}  // namespace abut::detail::c
