// Two peers run the same game from the same inputs, and compare only a hash after each tick.
// One of them rounds its floats upward, as another machine or a careless plug-in might.
#include <abut/abut.hpp>
#include <cfenv>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace {

namespace fixed = abut::fixed;
using abut::Fixed64;

Fixed64 number(const char* text) { return Fixed64::from_text(text); }

class Peer {
 public:
  explicit Peer(int rounding_mode) : rounding_mode_(rounding_mode) {}

  /// The player walks ahead at this heading, and is pushed out of whatever is in the way.
  void tick(Fixed64 heading) {
    std::fesetround(rounding_mode_);
    pose_.rotation = fixed::Rotation::from_yaw(heading);
    pose_.position = pose_.position + pose_.rotation.rotate({.x = number("0.05")});
    for (const Obstacle& obstacle : obstacles_) {
      const fixed::Contact hit = fixed::contact(player_, pose_, obstacle.shape, obstacle.pose);
      if (!hit.in_contact()) continue;
      pose_.position = pose_.position + hit.depth * hit.normal;
      ++contacts_;
    }
    for (const Fixed64 part : {pose_.position.x, pose_.position.y, pose_.position.z}) {
      hash_ = (hash_ ^ static_cast<std::uint64_t>(part.raw)) * 0x100000001b3;
    }
    std::fesetround(FE_TONEAREST);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] int contacts() const { return contacts_; }

 private:
  struct Obstacle {
    fixed::Shape shape;
    fixed::Pose pose;
  };

  int rounding_mode_;
  fixed::Shape player_ = fixed::Cylinder{.radius = number("0.4"), .height = number("1.8")};
  fixed::Pose pose_;
  std::vector<Obstacle> obstacles_ = {
      {fixed::Box{{number("0.5"), number("2"), number("3")}},
       {{.x = number("2")}, fixed::Rotation::from_yaw(number("0.3"))}},
      {fixed::Cone{number("1.5"), number("3"), {number("0.2"), number("1"), {}}},
       {{.x = number("-0.5"), .z = number("4.5")}}}};
  std::uint64_t hash_ = 0xcbf29ce484222325;
  int contacts_ = 0;
};

}  // namespace

int main() {
  Peer here(FE_TONEAREST);
  Peer there(FE_UPWARD);
  constexpr int ticks = 300;
  for (int tick = 0; tick < ticks; ++tick) {
    const Fixed64 heading = Fixed64::from_integer(tick) * number("0.015");
    here.tick(heading);
    there.tick(heading);
    if (here.hash() != there.hash()) {
      std::printf("out of step at tick %d\n", tick);
      return 1;
    }
  }
  std::printf("in step for %d ticks and %d contacts: %016" PRIx64 "\n", ticks, here.contacts(),
              here.hash());
}
