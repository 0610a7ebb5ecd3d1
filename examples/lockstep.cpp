// Two peers walk and shoot on one level, and send each other only their inputs, which come late.
// Each guesses what it has not heard, and rolls back when it guessed wrong. One of them rounds its
// floats upward, as another machine or a careless plug-in might.
#include <abut/abut.hpp>
#include <algorithm>
#include <array>
#include <cfenv>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace {

namespace fixed = abut::fixed;
using abut::Fixed64;

Fixed64 number(const char* text) { return Fixed64::from_text(text); }
Fixed64 tenths(int count) { return Fixed64::from_integer(count) / Fixed64::from_integer(10); }
fixed::Vec3 tenths(int x, int y, int z) { return {tenths(x), tenths(y), tenths(z)}; }

/// A bumpy bowl. A game would read its own: `fixed::Mesh(abut::read_mesh(path))`.
fixed::Mesh make_terrain() {
  constexpr int side = 25;
  std::vector<fixed::Vec3> vertices;
  std::vector<abut::Facet> facets;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const int x = static_cast<int>(i % side) - side / 2;
    const int z = static_cast<int>(i / side) - side / 2;
    const int rim = std::max(x * x + z * z - 70, 0);
    vertices.push_back(tenths(10 * x, rim + static_cast<int>(i * i % 7 % 3), 10 * z));
    if (x == side / 2 || z == side / 2) continue;
    facets.push_back({i, i + side, i + side + 1});
    facets.push_back({i, i + side + 1, i + 1});
  }
  return {vertices, facets};
}

struct Input {
  /// In radians.
  Fixed64 heading;
  bool fires = false;

  friend bool operator==(const Input&, const Input&) = default;
};

/// All that the peers must agree on. A copy is a saved game, and shares the level.
class Game {
 public:
  Game() {
    scene_.add(make_terrain());
    scene_.add(fixed::Box{tenths(20, 2, 20)}, {tenths(0, 2, 0)});
    scene_.add(fixed::Cylinder{tenths(6), tenths(40)}, {tenths(0, 20, 0)});
    players_ = {Player{scene_.add(body_, {tenths(-40, 15, 10)})},
                Player{scene_.add(body_, {tenths(40, 15, -10)})}};
  }

  void tick(const std::array<Input, 2>& inputs) {
    for (std::size_t i = 0; i < 2; ++i) walk(players_[i], inputs[i].heading);
    for (std::size_t i = 0; i < 2; ++i) {
      if (inputs[i].fires) shoot(players_[i], players_[1 - i]);
    }
  }

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t hash = scene_.hash();
    for (const Player& player : players_) {
      for (const std::int64_t part : {player.fall.raw, std::int64_t{player.score}})
        hash = (hash ^ static_cast<std::uint64_t>(part)) * 0x100000001b3;
    }
    return hash;
  }

  [[nodiscard]] int score(std::size_t player) const { return players_[player].score; }

 private:
  struct Player {
    fixed::BodyId id = 0;
    /// In a tick.
    Fixed64 fall;
    int score = 0;
  };

  void walk(Player& player, Fixed64 heading) {
    fixed::Pose pose = {scene_.at(player.id).pose.position, fixed::Rotation::from_yaw(heading)};
    player.fall += number("0.003");
    const fixed::Vec3 move = pose.rotation.rotate({number("0.07"), -player.fall, {}});
    const fixed::Slide end = fixed::slide(body_, pose, move, scene_, {.skip = player.id},
                                          {.max_slope = number("0.8"), .step_height = tenths(4)});
    if (end.on_ground) player.fall = {};
    pose.position = end.position;
    scene_.move(player.id, pose);
  }

  void shoot(Player& shooter, const Player& target) {
    const fixed::Vec3 eye = scene_.at(shooter.id).pose.position + tenths(0, 6, 0);
    const fixed::Ray shot = {eye, scene_.at(target.id).pose.position - eye};
    const auto hit = fixed::cast_ray(scene_, shot, {}, {.skip = shooter.id});
    if (hit && hit->body == target.id) ++shooter.score;
  }

  fixed::Shape body_ = fixed::Capsule{.radius = tenths(3), .length = tenths(12)};
  fixed::Scene scene_;
  std::array<Player, 2> players_;
};

class Peer {
 public:
  Peer(std::size_t player, int rounding_mode) : player_(player), rounding_mode_(rounding_mode) {}

  /// The next tick. The other player is guessed to keep the last heading that was heard of.
  void play(const Input& own) {
    inputs_.emplace_back()[player_] = own;
    run_from(inputs_.size() - 1);
  }

  /// The other player's input for the first tick that lacks it.
  void hear(const Input& other) {
    const std::size_t tick = heard_++;
    guess_ = {other.heading};
    if (inputs_[tick][1 - player_] == other) return;
    inputs_[tick][1 - player_] = other;
    run_from(tick);
    ++rollbacks_;
  }

  /// After the last tick for which both inputs are known.
  [[nodiscard]] const Game& confirmed() const { return saved_[heard_]; }
  [[nodiscard]] int rollbacks() const { return rollbacks_; }

 private:
  void run_from(std::size_t tick) {
    std::fesetround(rounding_mode_);
    for (saved_.resize(tick + 1, saved_[0]); tick < inputs_.size(); ++tick) {
      if (tick >= heard_) inputs_[tick][1 - player_] = guess_;
      saved_.push_back(saved_.back());
      saved_.back().tick(inputs_[tick]);
    }
    std::fesetround(FE_TONEAREST);
  }

  std::size_t player_;
  int rounding_mode_;
  std::vector<std::array<Input, 2>> inputs_;
  /// The game before each tick.
  std::vector<Game> saved_ = {Game()};
  std::size_t heard_ = 0;
  Input guess_;
  int rollbacks_ = 0;
};

Input keys_of(int player, int tick) {
  return {tenths(31 * player + (tick / 25) * (7 + 4 * player)), tick % (23 + 6 * player) == 0};
}

}  // namespace

int main() {
  constexpr int ticks = 600;
  constexpr int delay = 5;
  Peer here(0, FE_TONEAREST);
  Peer there(1, FE_UPWARD);
  for (int tick = 0; tick < ticks + delay; ++tick) {
    here.play(keys_of(0, tick));
    there.play(keys_of(1, tick));
    if (tick < delay) continue;
    here.hear(keys_of(1, tick - delay));
    there.hear(keys_of(0, tick - delay));
    if (here.confirmed().hash() != there.confirmed().hash()) {
      std::printf("out of step at tick %d\n", tick - delay);
      return 1;
    }
  }
  const Game& game = here.confirmed();
  std::printf("in step for %d ticks and %d rollbacks, at %d hits to %d: %016" PRIx64 "\n", ticks,
              here.rollbacks() + there.rollbacks(), game.score(0), game.score(1), game.hash());
}
