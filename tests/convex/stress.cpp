// Seeded queries on all pairs of shapes, random and near contact, each checked by its witnesses.
//
// usage: convex_stress [QUERIES [SEED]]

#include <array>
#include <cmath>
#include <cstdio>
#include <exception>
#include <string>

#include "convex/witness_check.hpp"

namespace abut::test {
namespace {

constexpr int poses_per_pair = 8;
constexpr int most_reports = 10;

class Stress {
 public:
  explicit Stress(std::uint64_t seed) : random_(seed) {}

  void run(std::uint64_t queries) {
    constexpr std::array styles = {Style::generic, Style::generic, Style::aligned,
                                   Style::degenerate};
    while (relations_[0] + relations_[1] + relations_[2] < queries) {
      const Style style = styles[random_.integer(0, 3)];
      PosedPair pair = random_pair(random_, style);
      for (int i = 0; i < poses_per_pair; ++i) {
        scatter(random_, style, pair);
        const Proximity found = check(pair);
        slide(found, near_zero(), pair);
        check(pair);
      }
    }
  }

  [[nodiscard]] int report() const {
    std::printf("%llu separated, %llu touching, %llu overlapping; %d faults\n", relations_[0],
                relations_[1], relations_[2], faults_);
    return faults_ == 0 ? 0 : 1;
  }

 private:
  /// Of either sign, from 0.1 down to rounding, evenly in the exponent.
  double near_zero() {
    const int exponent = random_.integer(3, 46);
    return exponent == 46 ? 0 : std::ldexp(random_.uniform(-1, 1), -exponent);
  }

  Proximity check(const PosedPair& pair) {
    const Proximity found = pair.query();
    ++relations_[static_cast<std::size_t>(found.relation)];
    std::string_view fault = fault_in(found, pair, random_);
    if (intersects(pair.a, pair.pose_a, pair.b, pair.pose_b) ==
        (found.relation == Relation::separated)) {
      fault = "intersects disagrees";
    }
    if (!fault.empty() && ++faults_ <= most_reports) {
      std::printf("%s:\n%s\n", std::string(fault).c_str(), pair.json().c_str());
    }
    return found;
  }

  Random random_;
  std::array<unsigned long long, 3> relations_{};
  int faults_ = 0;
};

}  // namespace
}  // namespace abut::test

int main(int count, char** arguments) {
  try {
    abut::test::Stress stress(count > 2 ? std::stoull(arguments[2]) : 1);
    stress.run(count > 1 ? std::stoull(arguments[1]) : 10'000'000);
    return stress.report();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "convex_stress [QUERIES [SEED]]: %s\n", error.what());
    return 2;
  }
}
