#include "abut/fixed64.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <string>

#include "fixed/exact_fixed.hpp"
#include "support/checks.hpp"

namespace abut {
namespace {

using test::any_raw;
using test::exact;
using test::nearest;

TEST(Fixed64, ArithmeticIsTheExactResultRoundedOnce) {
  test::Random random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const Fixed64 a = any_raw(random);
    const Fixed64 b = any_raw(random);
    ASSERT_EQ(a + b, nearest(exact(a) + exact(b)));
    ASSERT_EQ(a - b, nearest(exact(a) - exact(b)));
    ASSERT_EQ(a * b, nearest(exact(a) * exact(b)));
    ASSERT_EQ(abs(a), nearest(abs(exact(a))));
    ASSERT_TRUE(b.raw == 0 || a / b == nearest(exact(a) / exact(b)));
    ASSERT_EQ(sqrt(abs(a)), nearest(test::root(exact(abs(a)))));
  }
}

TEST(Fixed64, TiesGoToEvenAndExtremesSaturate) {
  const Fixed64 two = Fixed64::from_integer(2);
  EXPECT_EQ((Fixed64{1} / two).raw, 0);
  EXPECT_EQ((Fixed64{-3} / two).raw, -2);
  EXPECT_EQ((Fixed64{5} * Fixed64::from_double(0.5)).raw, 2);
  EXPECT_EQ(-Fixed64::min(), Fixed64::max());
  EXPECT_EQ(Fixed64::from_integer(1LL << 31), Fixed64::max());
  EXPECT_EQ(-two / Fixed64{}, Fixed64::min());
  EXPECT_EQ(Fixed64{} / Fixed64{}, Fixed64{});
  EXPECT_EQ(sqrt(-two), Fixed64{});
}

TEST(Fixed64, ConvertsDoublesInAnyRoundingMode) {
  test::Random random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const double value =
        std::ldexp(random.integer(-99, 99) + random.integer(0, 1) * random.uniform(0, 1),
                   random.integer(-45, 30));
    const Fixed64 a = any_raw(random);
    const double expected = static_cast<double>(a.raw) * 0x1p-32;
    std::fesetround(trial % 2 == 0 ? FE_DOWNWARD : FE_UPWARD);
    const Fixed64 from = Fixed64::from_double(value);
    const double to = a.to_double();
    std::fesetround(FE_TONEAREST);
    ASSERT_EQ(from, nearest(value));
    ASSERT_EQ(to, expected);
  }
  EXPECT_EQ(Fixed64::from_double(-HUGE_VAL), Fixed64::min());
  EXPECT_EQ(Fixed64::from_double(5e-324), Fixed64{});
  EXPECT_EQ(test::refused_field([] { return Fixed64::from_double(std::nan("")); }), "value");
}

TEST(Fixed64, TextIsExactBothWays) {
  EXPECT_EQ(Fixed64{1}.to_text(), "0.00000000023283064365386962890625");
  EXPECT_EQ(Fixed64::min().to_text(), "-2147483648");
  EXPECT_EQ(Fixed64::from_text("-.125e2").to_text(), "-12.5");
  const std::string half_raw = "0.000000000116415321826934814453125";
  EXPECT_EQ(Fixed64::from_text(half_raw).raw, 0);
  EXPECT_EQ(Fixed64::from_text(half_raw + std::string(1000, '0') + "1").raw, 1);
  EXPECT_EQ(Fixed64::from_text("1e99999999999999999999"), Fixed64::max());
  EXPECT_EQ(Fixed64::from_text("0e99").raw, 0);
  for (const char* text : {"", ".", "1,5", "1e", "+-1", " 1", "nan", "0x10"}) {
    EXPECT_EQ(test::refused_field([&] { return Fixed64::from_text(text); }), "text") << text;
  }
  test::Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const Fixed64 a = any_raw(random);
    ASSERT_EQ(Fixed64::from_text(a.to_text()), a);
    const int places = random.integer(0, 30);
    const std::string digits = std::to_string(a.raw);
    ASSERT_EQ(Fixed64::from_text(digits + "e-" + std::to_string(places)),
              nearest(mpq_class(digits) / mpq_class("1" + std::string(places, '0'))));
  }
}

}  // namespace
}  // namespace abut
