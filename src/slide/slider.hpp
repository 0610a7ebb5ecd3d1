#pragma once

#include "abut/slide.hpp"
#include "runtime/parallel.hpp"
#include "slide/ground.hpp"

namespace abut::detail::sliding {

/// The slide, with its end as a place. Along an axis on which nothing deflected the shape, that is
/// exactly the move. Throws InvalidInput for an option that is out of range. Callers hold
/// StrictFloats.
Slide slide_over(Ground& ground, const Shape& shape, const Rotation& rotation, const Vec3& move,
                 const SlideOptions& options);

/// How many answers a batch has, given the lengths of its lists. Throws InvalidInput unless each
/// has one entry for all or one for each. The last, which is called `name`, may also be empty.
std::size_t count_moves(std::size_t poses, std::size_t moves, std::size_t others = 0,
                        const char* name = "");

template <class Value>
const Value& entry_for(std::span<const Value> list, std::size_t answer) {
  return list[list.size() == 1 ? 0 : answer];
}

/// Slides that a thread takes at a time.
inline constexpr std::size_t slide_grain = 8;

}  // namespace abut::detail::sliding
