#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abut/geometry.hpp"
#include "abut/pose.hpp"

// The values of arguments. Each parser throws InvalidInput with `option` as the field.
namespace abut::cli {

std::vector<std::string_view> comma_separated(std::string_view text);

/// The path to read for a file that the user names: "-" is standard input.
std::string input_path(const std::string& text);

/// Throws InvalidInput if the `output` that `option` names is one of the files, under any name.
void require_other_file(std::string_view option, const std::string& output,
                        std::span<const std::string> files);

/// With its dot.
std::string lower_case_extension(const std::string& path);

/// The place of `text` among the choices.
std::size_t parse_choice(std::string_view text, std::string_view option,
                         std::span<const std::string_view> choices);

/// A whole number from 0 to `most`.
std::uint64_t parse_count(std::string_view text, std::string_view option, std::uint64_t most);

/// A finite number that is not negative.
double parse_length(std::string_view text, std::string_view option);

/// Finite numbers between commas. Also as points are printed, "(1, 2, 3)" or "[1, 2, 3]", and with
/// spaces in place of all commas.
std::vector<double> parse_numbers(std::string_view text, std::string_view option);

/// One factor for every axis, or x,y,z. None is zero.
Vec3 parse_scale(std::string_view text, std::string_view option);

/// The same for a curve: one factor, or u,v.
Vec2 parse_scale2(std::string_view text, std::string_view option);

/// x,y,z or x,y,z,qw,qx,qy,qz.
Pose parse_pose(std::string_view text, std::string_view option);

/// u,v or u,v,radians.
Pose2 parse_pose2(std::string_view text, std::string_view option);

}  // namespace abut::cli
