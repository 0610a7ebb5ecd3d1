#include <cstdio>
#include <exception>
#include <string>

#include "convex/reports.hpp"

namespace {

constexpr const char* usage =
    "usage: ./dev bench convex [distance [PAIR] | intersects [PAIR] | exact | large | cases "
    "[FILE]]\n"
    "PAIR is part of a pair's name, and FILE holds reference cases. With no arguments, all run.\n";

int run(const std::string& part, const std::string& argument) {
  using namespace abut::bench;
  const auto wanted = [&](const char* name) { return part.empty() || part == name; };
  if (!wanted("distance") && !wanted("intersects") && !wanted("exact") && !wanted("large") &&
      !wanted("cases")) {
    std::fputs(usage, stderr);
    return 2;
  }
  bool right = true;
  if (wanted("distance")) right &= report_distances(argument);
  if (wanted("intersects")) right &= report_intersections(argument);
  if (wanted("exact")) right &= report_exact_stage();
  if (wanted("large")) right &= report_large_hulls(argument);
  if (wanted("cases"))
    right &= report_reference_cases(argument.empty() ? ABUT_CASES "convex.jsonl" : argument);
  if (!right) std::fputs("bench: some of abut's answers are wrong or disputed\n", stderr);
  return right ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run(count > 1 ? arguments[1] : "", count > 2 ? arguments[2] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 2;
  }
}
