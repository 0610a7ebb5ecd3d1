#include "values.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <string>

#include "abut/error.hpp"

namespace abut::cli {

namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view option, std::string_view wanted) {
  throw InvalidInput(std::string(option), fmt::format("'{}' is not {}", text, wanted));
}

std::vector<std::string_view> separated(std::string_view text, char separator) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

double parse_number(std::string_view text, std::string_view option) {
  std::string_view digits = text;
  while (digits.starts_with(' ')) digits.remove_prefix(1);
  while (digits.ends_with(' ')) digits.remove_suffix(1);
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = fast_float::from_chars(digits.data(), end, value);
  if (parsed.ec != std::errc()) refuse(text, option, "a number");
  if (parsed.ptr != end) refuse(text, option, "a number: write it like 0.5 or 1e-3, with no unit");
  if (!std::isfinite(value)) refuse(text, option, "a finite number");
  return value;
}

std::vector<double> parse_factors(std::string_view text, std::string_view option,
                                  std::size_t axes) {
  std::vector<double> n = parse_numbers(text, option);
  if (n.size() == 1) n.resize(axes, n[0]);
  if (n.size() != axes || std::count(n.begin(), n.end(), 0.0) > 0) {
    refuse(text, option, fmt::format("a scale: write one factor or {}, none of them zero", axes));
  }
  return n;
}

// Puts the option's name before the field that the library refuses.
template <class Make>
auto made_for(std::string_view option, const Make& make) {
  try {
    return make();
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string(option), error.what());
  }
}

}  // namespace

std::vector<std::string_view> comma_separated(std::string_view text) {
  return separated(text, ',');
}

std::string input_path(const std::string& text) {
  std::error_code unknown;
  return text == "-" && !std::filesystem::exists(text, unknown) ? "/dev/stdin" : text;
}

void require_other_file(std::string_view option, const std::string& output,
                        std::span<const std::string> files) {
  std::error_code error;
  const auto whole = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  };
  for (const std::string& file : files) {
    // Another output may not exist yet.
    if (std::filesystem::equivalent(output, input_path(file), error) ||
        (whole(output) == whole(input_path(file)) && !error)) {
      throw InvalidInput(std::string(option),
                         "would write over " + file + ", which is an input or another output");
    }
  }
}

std::string lower_case_extension(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

std::size_t parse_choice(std::string_view text, std::string_view option,
                         std::span<const std::string_view> choices) {
  std::string listed;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (text == choices[i]) return i;
    listed.append(i == 0 ? "one of " : ", ").append(choices[i]);
  }
  refuse(text, option, listed);
}

std::uint64_t parse_count(std::string_view text, std::string_view option, std::uint64_t most) {
  std::uint64_t count = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, count);
  if (parsed.ec != std::errc() || parsed.ptr != end || count > most) {
    refuse(text, option, fmt::format("a whole number from 0 to {}", most));
  }
  return count;
}

double parse_length(std::string_view text, std::string_view option) {
  const double length = parse_number(text, option);
  if (length < 0) refuse(text, option, "a length, since it is negative");
  return length;
}

std::vector<double> parse_numbers(std::string_view text, std::string_view option) {
  if ((text.starts_with('(') && text.ends_with(')')) ||
      (text.starts_with('[') && text.ends_with(']'))) {
    text = text.substr(1, text.size() - 2);
  }
  const bool has_commas = text.find(',') != std::string_view::npos;
  std::vector<double> numbers;
  for (const std::string_view word : separated(text, has_commas ? ',' : ' ')) {
    if (has_commas || !word.empty()) numbers.push_back(parse_number(word, option));
  }
  return numbers;
}

Vec3 parse_scale(std::string_view text, std::string_view option) {
  const std::vector<double> n = parse_factors(text, option, 3);
  return {n[0], n[1], n[2]};
}

Vec2 parse_scale2(std::string_view text, std::string_view option) {
  const std::vector<double> n = parse_factors(text, option, 2);
  return {n[0], n[1]};
}

Pose parse_pose(std::string_view text, std::string_view option) {
  const std::vector<double> n = parse_numbers(text, option);
  if (n.size() != 3 && n.size() != 7) {
    refuse(text, option, "a pose: write x,y,z or x,y,z,qw,qx,qy,qz");
  }
  return made_for(option, [&] {
    return Pose{{n[0], n[1], n[2]}, n.size() == 7 ? Rotation(n[3], n[4], n[5], n[6]) : Rotation()};
  });
}

Pose2 parse_pose2(std::string_view text, std::string_view option) {
  const std::vector<double> n = parse_numbers(text, option);
  if (n.size() != 2 && n.size() != 3) {
    refuse(text, option, "a curve's pose: write u,v or u,v,radians");
  }
  return made_for(option, [&] { return Pose2({n[0], n[1]}, n.size() == 3 ? n[2] : 0); });
}

}  // namespace abut::cli
