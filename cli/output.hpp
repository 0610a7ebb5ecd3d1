#pragma once

#include <span>
#include <string>
#include <string_view>

#include "abut/geometry.hpp"

namespace abut::cli {

/// Writes to standard output, buffered. Throws abut::Error if the pipe is closed or the disk full.
void print(std::string_view text);

/// Throws as `print` does.
void flush_output();

/// Writes "abut: message" and a line end to standard error.
void report(std::string_view message);

/// Text from a file or an argument, made safe for a terminal: valid UTF-8, no control characters.
std::string printable(std::string_view text);

/// Prints a label and a value, so that the values of several such lines stand in a column.
void print_field(std::string_view label, std::string_view value);

/// "1 facet", "2 facets".
std::string counted(std::size_t count, std::string_view noun);

/// "3, 5, 8", or the first ten "and 4 more".
std::string first_few(std::span<const std::size_t> numbers);

// Numbers for a person, to nine digits. JSON and CSV keep every digit.
std::string rounded(double value);
std::string rounded(const Vec2& point);
std::string rounded(const Vec3& point);

}  // namespace abut::cli
