#include "runtime/workspace.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace abut::detail {
namespace {

TEST(Workspace, MoreThanAreKeptShareNoMemory) {
  const std::vector<Workspace> held(260);
  for (std::size_t i = 0; i < held.size(); ++i) {
    held[i].memory().front() = static_cast<std::byte>(i % 256);
    held[i].memory().back() = static_cast<std::byte>(i / 256);
  }
  for (std::size_t i = 0; i < held.size(); ++i) {
    EXPECT_EQ(held[i].memory().front(), static_cast<std::byte>(i % 256));
    EXPECT_EQ(held[i].memory().back(), static_cast<std::byte>(i / 256));
  }
}

}  // namespace
}  // namespace abut::detail
