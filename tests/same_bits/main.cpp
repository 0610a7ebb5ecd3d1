// Checks that this build gives the recorded bits: on each instruction set that the processor has,
// on one thread and on all, and from several callers at once. tests/same_bits/check runs it in each
// configuration. With --threads it leaves out the instruction sets.

// clang-format off
#include "tree/vector_targets.hpp"
#include <hwy/targets.h>
// clang-format on

#include <array>
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <string_view>
#include <thread>

#include "same_bits/workloads.hpp"
#include "support/small_stack.hpp"

namespace abut::test {
namespace {

struct Record {
  const char* name;
  Workload (*prepare)(Threads);
  std::uint64_t hash;
  bool has_vector_code = true;
};

// A change of method may move a hash, and must then move it in every configuration alike. Q32.32 is
// correctly rounded, so only a change of its tie rules or a corrected fault moves that one.
constexpr std::array records = {
    Record{"mesh queries", mesh_queries, 0xb4ba8feee6125dee},
    Record{"convex queries", convex_queries, 0x81f1e75b1dc922a7, false},
    Record{"Q32.32 contacts", fixed_contacts, 0x95e13e700f05b5c5, false},
    Record{"Q32.32 upright", fixed_upright, 0xf3128af49786439f, false},
    Record{"Q32.32 worlds", fixed_worlds, 0xac7937756be9a9cf},
    Record{"overlaps", overlaps, 0xeec288d64df95dfe},
    Record{"fields", fields, 0xb3ca2773a54c6ced},
    Record{"sweeps", sweeps, 0x1f4ead42c147f633},
    Record{"plane, periods", plane_and_periods, 0x8170b42d46832f91},
    Record{"deformations", deformations, 0x9c1483f5b5386418},
    Record{"robots", robots, 0x631445bb85d0bccc, false},
    Record{"slides", slides, 0x8bdc2a56b22b7f2a},
    Record{"simulations", simulations, 0xcb8d5ca5e77292bd, false},
};

bool gives_the_record(const Record& record, const Workload& work, const char* setting) {
  Digest digest;
  for (const auto& query : work) query(digest);
  const bool same = digest.value() == record.hash;
  std::printf("%-16s %-12s 0x%016" PRIx64 " %s\n", record.name, setting, digest.value(),
              same ? "ok" : "DIFFERS FROM THE RECORD");
  return same;
}

bool holds_on_each_instruction_set(const Record& record) {
  bool holds = true;
  std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  for (; targets != 0; targets = record.has_vector_code ? targets & (targets - 1) : 0) {
    hwy::SetSupportedTargetsForTest(targets);
    holds &= gives_the_record(record, record.prepare({1}), hwy::TargetName(targets & -targets));
  }
  hwy::SetSupportedTargetsForTest(0);
  return holds;
}

bool holds_for_two_callers_on_all_threads(const Record& record) {
  const Workload shared = record.prepare({});
  const auto call = [&] { return gives_the_record(record, shared, "all threads"); };
  bool other_holds = false;
  std::thread other([&] { on_small_stack([&] { other_holds = call(); }); });
  const bool holds = call();
  other.join();
  return other_holds && holds;
}

bool flushes_to_zero() {
  const volatile double least_normal = 0x1p-1022;
  const volatile double half = least_normal / 2;
  return std::bit_cast<std::uint64_t>(double{half}) == 0;
}

}  // namespace
}  // namespace abut::test

int main(int count, char** words) {
  using namespace abut::test;
  const bool threads_only = count > 1 && std::string_view(words[1]) == "--threads";
  bool holds = true;
  for (const Record& record : records) {
    if (!threads_only) holds &= holds_on_each_instruction_set(record);
    holds &= holds_for_two_callers_on_all_threads(record);
  }
#ifdef __FAST_MATH__
  constexpr bool should_flush = true;
#else
  constexpr bool should_flush = false;
#endif
  if (flushes_to_zero() != should_flush) {
    std::puts("flush-to-zero is not as this host was built to have it");
    return 1;
  }
  return holds ? 0 : 1;
}
