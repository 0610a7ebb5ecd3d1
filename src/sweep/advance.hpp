#pragma once

#include <optional>

#include "sweep/body_part.hpp"
#include "sweep/path.hpp"

// How long a direction keeps two pieces apart. docs/sweep-method.md has the derivation.
namespace abut::detail::sweep {

/// One body's motion, as the bounds read it.
struct Kinematics {
  explicit Kinematics(const Motion& motion) : path(motion), spin(path.spin()) {}

  Path path;
  /// Zero for a round shape that spins about its own axis, to within `drift`.
  Vec3 spin;
  /// The most that the surface moves, in unit time, beyond what `spin` accounts for.
  double drift = 0;
};

/// What is constant in a sweep.
struct Course {
  Course(const Body& body_a, const Motion& motion_a, const Body& body_b, const Motion& motion_b,
         std::optional<double> asked_tolerance);

  Kinematics a;
  Kinematics b;
  /// Of A's origin, less that of B's.
  Vec3 velocity;
  /// The greatest distance between the origins.
  double span;
  /// More than rounding can add to a computed gap.
  double noise;
  double tolerance;
  /// A power of two that takes the sweep's lengths to about 1.
  double scale;
};

/// Both bodies' poses at one time.
struct Instant {
  Instant(const Course& course, double at)
      : time(at),
        a(course.a.path.at(at)),
        b(course.b.path.at(at)),
        offset(a.position.vec() - b.position.vec()) {}

  double time;
  Pose a;
  Pose b;
  Vec3 offset;
};

/// Two pieces at an instant, and the longest that any direction tried so far keeps them apart.
/// It refers to its arguments. Directions are in the world frame, from `b` toward `a`.
class Advance {
 public:
  Advance(const Course& course, const Instant& now, const BodyPart& a, const BodyPart& b);

  /// Any direction is safe to try, even zero. With a half-space, only `try_normals` may be called.
  void try_direction(const Vec3& direction);
  /// Tries each piece's own normal, or only that of a half-space.
  void try_normals();
  /// Tries a direction near that of the shortest distance, which a few support points give.
  void try_rough_direction();

  /// The pieces are apart from now up to and at this time. It is now if nothing is known.
  [[nodiscard]] double until() const { return until_; }
  /// They are apart to the end.
  [[nodiscard]] bool is_clear() const { return is_clear_; }
  /// The widest gap that a direction has shown now, or zero.
  [[nodiscard]] double gap() const { return gap_; }

 private:
  struct Side {
    Side(const Kinematics& body, const Pose& pose, const BodyPart& part);

    /// From the body's origin, along the world's axes.
    [[nodiscard]] Vec3 support(const Vec3& direction) const {
      return rotation * piece.support(transposed_times(rotation, direction));
    }

    const BodyPart& piece;
    const Matrix3& rotation;
    const Vec3& spin;
    /// The piece's reach from the axis of the spin.
    double swing;
  };

  /// A unit direction, the pieces' nearest points along it, and the gap less the noise.
  struct Facing {
    Vec3 normal;
    Vec3 on_a;
    Vec3 on_b;
    double room;
  };

  [[nodiscard]] double room_between(const Vec3& normal, const Vec3& on_a, const Vec3& on_b) const;
  [[nodiscard]] double bend(const Vec3& normal, const Vec3& carrier) const;
  void follow(const Facing& facing, const Vec3& carrier);

  const Course& course_;
  const Instant& now_;
  Side a_;
  Side b_;
  double until_;
  double gap_ = 0;
  bool is_clear_ = false;
};

}  // namespace abut::detail::sweep
