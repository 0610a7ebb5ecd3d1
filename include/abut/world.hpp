#pragma once

// The simulator, in the library abut::sim. docs/simulator.md is its manual.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/geometry.hpp"
#include "abut/pose.hpp"
#include "abut/scene.hpp"
#include "abut/threads.hpp"

namespace abut::detail {
struct WorldData;
}

namespace abut::sim {

/// The largest magnitude of any number in a world, and the reciprocal of the least mass, time step
/// and contact distance. A body that travels this far stops.
inline constexpr double max_magnitude = 1e30;

/// The defaults are in metres and seconds.
struct Settings {
  Vec3 gravity = {0, -9.81, 0};
  double time_step = 1.0 / 60;
  /// Bodies come to rest half this far apart, and a contact ends beyond it. For a small body it is
  /// cut to a twentieth of that body's radius.
  double contact_distance = 0.005;
  /// Whether an island that has been still for half a second stops being simulated.
  bool sleeping = true;

  friend bool operator==(const Settings&, const Settings&) = default;
};

/// A pair has the larger of its two restitutions, and the geometric mean of its two frictions.
struct Material {
  /// From 0 to 1: the share of an impact's speed that comes back.
  double restitution = 0;
  /// Coulomb's coefficient, for sticking and sliding alike.
  double friction = 0.5;

  friend bool operator==(const Material&, const Material&) = default;
};

enum class Motion : std::uint8_t {
  /// Static: only `World::move` moves it. Meshes and half-spaces must be.
  fixed,
  dynamic,
  /// Moved by gravity, impulses and distance constraints. It passes through everything.
  collision_free,
};

/// All that a body has besides its shape and pose.
struct Properties {
  Motion motion = Motion::dynamic;
  /// Above zero. That of a fixed body is not used.
  double mass = 1;
  /// Zero for a fixed body.
  Vec3 velocity;
  /// Per second: each step divides the velocity by 1 + drag * time_step.
  double drag = 0;
  Material material;
  /// It stops nothing, and reports the bodies that meet it, other than fixed ones and sensors.
  bool sensor = false;
  /// Any label, for messages and output.
  std::string name;
  /// A label for `World::exclude_groups`, or empty for none.
  std::string group;

  friend bool operator==(const Properties&, const Properties&) = default;
};

/// Keeps a point of `a` and a point of `b` between two distances: a rod if they are equal, and a
/// rope if the least is zero. The two bodies still collide.
struct Distance {
  BodyId a = 0;
  BodyId b = 0;
  double min_length = 0;
  double max_length = 0;
  /// Each in its body's own frame.
  Vec3 anchor_a;
  Vec3 anchor_b;

  friend bool operator==(const Distance&, const Distance&) = default;
};

/// 0, 1, 2 as constraints are added. A removed one's is never used again.
using ConstraintId = std::size_t;

/// Two bodies within the contact distance.
struct Contact {
  /// `a` < `b`.
  BodyId a = 0;
  BodyId b = 0;
  /// Unit, from `b` toward `a`.
  Vec3 normal;
  double distance = 0;
  /// Midway between the bodies.
  Vec3 point;
  /// What the contact bore along its normal in the last step: the force times the time step.
  double impulse = 0;

  friend bool operator==(const Contact&, const Contact&) = default;
};

enum class EventKind : std::uint8_t {
  impact,
  contact_begun,
  contact_ended,
  sensor_entered,
  sensor_left,
};

struct Event {
  EventKind kind = EventKind::impact;
  /// `a` < `b`, except that in a sensor's event `a` is the sensor.
  BodyId a = 0;
  BodyId b = 0;
  /// On the world's clock. An impact has its own moment; the others have the step's end.
  double time = 0;
  /// Of an impact: the normal from `b` toward `a`, and the closing speed and impulse along it.
  Vec3 normal;
  double speed = 0;
  double impulse = 0;

  friend bool operator==(const Event&, const Event&) = default;
};

/// Bodies that translate and keep their orientation. Two that collide, and do not overlap before a
/// step, do not overlap after it by the exact test of `proximity`, nor pass through each other.
/// Bodies that are placed overlapping are moved apart, and gain no speed.
///
/// The same calls give the same bits on every platform and any number of threads. A function that
/// refuses its arguments, or the number of a body or constraint that is not in the world, throws
/// InvalidInput and changes nothing. Any number of threads may read a world that none is changing.
class ABUT_API World {
 public:
  World();
  explicit World(const Settings& settings);
  World(const World& other);
  World& operator=(const World& other);
  ~World();

  [[nodiscard]] Settings settings() const;
  /// Wakes every body.
  void set_settings(const Settings& settings);

  /// Bodies are numbered 0, 1, 2 as they are added. A removed body's number is never used again.
  BodyId add(const Body& body, const Pose& pose = {}, const Properties& properties = {});

  // Each of these wakes the bodies that it concerns.

  /// Removes its distance constraints too.
  void remove(BodyId id);
  /// Puts the body there at once, and keeps its velocity.
  void move(BodyId id, const Pose& pose);
  void set_properties(BodyId id, const Properties& properties);
  /// These two refuse a fixed body.
  void set_velocity(BodyId id, const Vec3& velocity);
  void apply_impulse(BodyId id, const Vec3& impulse);
  void wake(BodyId id);

  ConstraintId add_constraint(const Distance& distance);
  void remove_constraint(ConstraintId id);

  /// These two bodies pass through each other.
  void exclude(BodyId a, BodyId b);
  /// The same for each pair with one body in each group, now or later.
  void exclude_groups(std::string_view group_a, std::string_view group_b);

  /// Advances by one time step.
  void step(Threads threads = {});

  /// What happened in the last step, in order of time.
  [[nodiscard]] std::vector<Event> events() const;
  [[nodiscard]] std::uint64_t step_count() const;
  [[nodiscard]] double time() const;

  /// Ascending.
  [[nodiscard]] std::vector<BodyId> ids() const;
  [[nodiscard]] Body body(BodyId id) const;
  [[nodiscard]] Pose pose(BodyId id) const;
  [[nodiscard]] Vec3 velocity(BodyId id) const;
  /// With the present velocity.
  [[nodiscard]] Properties properties(BodyId id) const;
  /// False for a fixed body.
  [[nodiscard]] bool is_asleep(BodyId id) const;

  /// Ascending.
  [[nodiscard]] std::vector<ConstraintId> constraint_ids() const;
  [[nodiscard]] Distance constraint(ConstraintId id) const;

  /// As the last step left them, ordered by (a, b). A mesh has one for each facet that is touched.
  [[nodiscard]] std::vector<Contact> contacts() const;
  /// The bodies that are not fixed, in the sets that contacts and distance constraints join. Each
  /// is ascending, and they are ordered by their first bodies.
  [[nodiscard]] std::vector<std::vector<BodyId>> islands() const;

  /// Kinetic, plus potential with its zero at the origin.
  [[nodiscard]] double energy() const;
  /// Of the step count and every body's number, pose and velocity.
  [[nodiscard]] std::uint64_t hash() const;

  /// The whole state but the last step's events, in a versioned format that every later release
  /// reads. abut/world_file.hpp puts it in a file.
  [[nodiscard]] std::vector<std::byte> save() const;
  /// A world that goes on exactly as the saved one would. Throws InvalidInput if the bytes are
  /// damaged, or of a newer version.
  [[nodiscard]] static World load(std::span<const std::byte> bytes);

 private:
  std::unique_ptr<detail::WorldData> data_;
};

}  // namespace abut::sim
