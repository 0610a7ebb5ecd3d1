// The entry points of libFuzzer, which leaves `--reader=NAME` to us. Run it with `./dev fuzz`.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>

#include "targets.hpp"

namespace {

abut::test::Feed feed = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): set by libFuzzer
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  constexpr std::string_view flag = "--reader=";
  for (const std::string_view word : std::span(*words, *count)) {
    if (word.starts_with(flag)) feed = abut::test::find_reader(word.substr(flag.size()));
  }
  if (feed != nullptr) return 0;
  std::fputs("--reader=NAME must name a reader\n", stderr);
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  feed({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
