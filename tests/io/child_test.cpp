#include <dlfcn.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "io/child_process.hpp"
#include "io/files.hpp"

namespace abut::test {
namespace {

using detail::io::ChildProcess;
using detail::io::ParentLink;

// One triangle in the node "top", which holds `inside` too.
std::string collada(const std::string& inside) {
  return R"(<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="f" count="9">0 0 0 1 0 0 0 2 3</float_array><technique_common>
<accessor source="#f" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/>
</vertices><triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p>
</triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
<node id="top" name="top"><instance_geometry url="#g"/>)" +
         inside + R"(</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

void expect_both_outcomes() {
  const MeshFile file = read_with(read_mesh_file, collada(""));
  EXPECT_EQ(file.vertices, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 2, 3}}));
  EXPECT_EQ(file.parts, (std::vector<MeshPart>{{"top", 0, 1}}));
  expect_refusals(read_mesh_file,
                  {{collada(R"(<instance_node url="#top"/>)"), "it cannot be read as COLLADA"}});
}

TEST(Assimp, AFileThatCrashesItIsRefusedAndNoChildIsLeft) {
  expect_both_outcomes();
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Assimp, WorksForAHostThatIgnoresItsChildren) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  expect_both_outcomes();
  std::signal(SIGCHLD, before);
}

TEST(Assimp, WorksFromSeveralThreadsAtOnce) {
  if (dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr) {
    GTEST_SKIP() << "a sanitizer's allocator may be locked at the fork";
  }
  const TemporaryFile file(collada(""));
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 5; ++i) EXPECT_EQ(read_mesh_file(file.path()).facets.size(), 1U);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(ChildProcess, TellsACrashFromLackOfTime) {
  for (const int signal : {SIGSEGV, SIGXCPU, SIGALRM}) {
    ChildProcess child([&](ParentLink& /*parent*/) { std::raise(signal); });
    std::array<std::byte, 1> byte{};
    EXPECT_FALSE(child.receive(byte));
    EXPECT_EQ(child.ran_out_of_time(), signal != SIGSEGV);
  }
}

TEST(ChildProcess, EndsWithItsParent) {
  std::array<int, 2> inherited{};
  ASSERT_EQ(pipe(inherited.data()), 0);
  std::array<std::byte, 1> byte{};
  ChildProcess host([&](ParentLink& /*test*/) {
    ChildProcess orphan([&](ParentLink& parent) {
      parent.send(byte);
      sleep(60);
    });
    if (orphan.receive(byte)) std::raise(SIGKILL);
  });
  close(inherited[1]);
  pollfd closing = {.fd = inherited[0], .events = POLLIN};
  EXPECT_EQ(poll(&closing, 1, 30'000), 1);
  close(inherited[0]);
}

TEST(ChildProcess, HasAnAllowanceThatGrowsWithItsInput) {
  using Allowance = std::array<rlim_t, 4>;
  ChildProcess child([](ParentLink& parent) {
    Allowance found{};
    for (const std::size_t i : {0, 2}) {
      rlimit time{};
      getrlimit(RLIMIT_CPU, &time);
      found[i] = time.rlim_cur;
      found[i + 1] = mmap(nullptr, std::size_t{2} << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                          0) != MAP_FAILED
                         ? 2
                         : 0;
      parent.allow_for(20 << 20);
    }
    parent.send(std::as_bytes(std::span(found)));
  });
  Allowance found{};
  ASSERT_TRUE(child.receive(std::as_writable_bytes(std::span(found))));
  EXPECT_EQ(found, (Allowance{10, 0, 50, 2})) << "seconds and GiB, before and after";
}

}  // namespace
}  // namespace abut::test
