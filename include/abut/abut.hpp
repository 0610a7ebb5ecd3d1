#pragma once

// All of abut::abut. The file readers of abut::io are in abut/io.hpp.

#include "abut/bodies.hpp"
#include "abut/bounding.hpp"
#include "abut/closest_points.hpp"
#include "abut/curve.hpp"
#include "abut/error.hpp"
#include "abut/fixed_manifold.hpp"
#include "abut/flat_patch.hpp"
#include "abut/geometry.hpp"
#include "abut/gjk.hpp"
#include "abut/gradient.hpp"
#include "abut/lines.hpp"
#include "abut/manifold.hpp"
#include "abut/mesh.hpp"
#include "abut/mesh_distance.hpp"
#include "abut/pose.hpp"
#include "abut/predicates.hpp"
#include "abut/proximity.hpp"
#include "abut/shape.hpp"
#include "abut/threads.hpp"
#include "abut/version.hpp"
