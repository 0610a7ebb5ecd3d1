#include "runtime/workspace.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace abut::detail {
namespace {

TEST(Workspace, MoreThanTheStaticOnesShareNoMemory) {
  const std::vector<Workspace> held(40);
  for (std::size_t i = 0; i < held.size(); ++i) {
    std::ranges::fill(held[i].memory(), static_cast<std::byte>(i));
  }
  for (std::size_t i = 0; i < held.size(); ++i) {
    EXPECT_EQ(std::ranges::count(held[i].memory(), static_cast<std::byte>(i)), Workspace::bytes);
  }
}

}  // namespace
}  // namespace abut::detail
