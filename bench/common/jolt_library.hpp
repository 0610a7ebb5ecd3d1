#pragma once

// Jolt's own header must come before its others.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

#include "abut/geometry.hpp"

namespace abut::bench {

inline float single(double x) { return static_cast<float>(x); }
inline JPH::Vec3 single(const Vec3& v) { return {single(v.x), single(v.y), single(v.z)}; }

/// A base for whatever holds Jolt's objects, which need its allocator and types first.
struct JoltLibrary {
  JoltLibrary() {
    static const bool is_registered = [] {
      JPH::RegisterDefaultAllocator();
      JPH::Factory::sInstance = new JPH::Factory;
      JPH::RegisterTypes();
      return true;
    }();
    static_cast<void>(is_registered);
  }
};

}  // namespace abut::bench
