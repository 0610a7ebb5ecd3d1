#pragma once

#include <cstdint>
#include <optional>

#include "abut/fixed_slide.hpp"
#include "abut/slide.hpp"

namespace abut::test {

enum class Numbers : std::uint8_t { doubles, q32 };

/// A shape at a pose in both kinds of number. Only the one that a course uses moves.
struct Mover {
  Mover(const Shape& given, const Pose& at);

  Shape shape;
  Pose pose;
  std::optional<fixed::Shape> fixed_shape;
  fixed::Pose fixed_pose;
};

/// Ground that is given and answers in doubles, and is held in either kind of number.
class Course {
 public:
  explicit Course(Numbers numbers) : numbers_(numbers) {}

  Course& add(const Body& body, const Pose& pose = {});

  /// Moves the mover.
  Slide slide(Mover& mover, const Vec3& move, const SlideOptions& options = {}) const;

  /// By the library's exact verdict, which shares no decision with the slide.
  [[nodiscard]] bool overlaps(const Mover& mover) const;

 private:
  Numbers numbers_;
  Scene scene_;
  fixed::Scene fixed_scene_;
};

}  // namespace abut::test
