// Feeds each reader the files in FOLDER/NAME, whole and cut short. It needs no fuzzing build.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "fuzz/targets.hpp"

namespace {

// Seeds that are all refused would leave the fuzzer outside the reader.
bool accepts_some(abut::test::Feed feed, const std::filesystem::path& folder) {
  int accepted = 0;
  for (const auto& seed : std::filesystem::directory_iterator(folder)) {
    std::ifstream file(seed.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    std::cout << seed.path() << std::endl;
    accepted += feed(bytes) ? 1 : 0;
    for (std::size_t eighths = 1; eighths < 8; ++eighths) {
      feed(bytes.substr(0, bytes.size() * eighths / 8));
    }
  }
  std::cout << folder << ": " << accepted << " accepted\n";
  return accepted > 0;
}

}  // namespace

int main(int count, char** words) try {
  if (count != 2) return 2;
  int readers = 0;
  for (const auto& folder : std::filesystem::directory_iterator(words[1])) {
    const abut::test::Feed feed = abut::test::find_reader(folder.path().filename().string());
    if (feed == nullptr) continue;
    if (!accepts_some(feed, folder)) return 1;
    ++readers;
  }
  return readers > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << "broken promise: " << error.what() << '\n';
  return 1;
}
