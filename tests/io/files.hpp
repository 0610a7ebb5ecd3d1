#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>

#include "abut/io.hpp"

namespace abut::test {

/// A file without an extension, which lasts as long as this does.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& content) {
    std::ofstream(path_, std::ios::binary) << content;
  }
  ~TemporaryFile() { std::remove(path_.c_str()); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_ = testing::TempDir() + "abut-io-" + std::to_string(getpid());
};

template <class Reader>
auto read_with(Reader reader, const std::string& content) {
  return reader(TemporaryFile(content).path());
}

/// "line N: cause", "cause", or "accepted".
template <class Reader>
std::string refusal(Reader reader, const std::string& content) {
  try {
    static_cast<void>(read_with(reader, content));
  } catch (const FileError& error) {
    const auto line = error.line();
    return (line ? "line " + std::to_string(*line) + ": " : "") + error.cause();
  }
  return "accepted";
}

struct Refused {
  std::string content;
  /// How the refusal starts.
  std::string message;
};

template <class Reader>
void expect_refusals(Reader reader, std::initializer_list<Refused> cases) {
  for (const auto& [content, message] : cases) {
    EXPECT_EQ(refusal(reader, content).substr(0, message.size()), message)
        << content.substr(0, 300);
  }
}

}  // namespace abut::test
