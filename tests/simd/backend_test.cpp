#include <collidra/simd/detail/lanes.hpp>

#include <algorithm>
#include <cmath>
#include <string>

#include "../support/catch.hpp"

namespace backend_test {

using namespace collidra;

TEST_CASE("The fastest back end is chosen, and another can be forced") {
#if COLLIDRA_HAS_AVX2 && COLLIDRA_GNU
  const backend best = __builtin_cpu_supports("avx2") ? backend::avx2 : backend::sse2;
#elif COLLIDRA_ARM64
  const backend best = backend::neon;
#elif COLLIDRA_SIMD128
  const backend best = backend::simd128;
#else
  const backend best = active_backend();
#endif
  CHECK(active_backend() == best);

  CHECK_FALSE(use_backend(COLLIDRA_X86 ? backend::neon : backend::sse2));
  CHECK(active_backend() == best);

  REQUIRE(use_backend(backend::portable));
  CHECK(std::string(backend_name(active_backend())) == "portable");
  CHECK(detail::on_active_backend(
      [](auto tag) { return std::is_same_v<decltype(tag), detail::portable::tag>; }));
  REQUIRE(use_backend(best));
}

template <class Pack, class T>
void check_extremes() {
  constexpr T values[] = {-1, -T(0), 0, 2, detail::infinity<T>, detail::not_a_number<T>};
  const auto bits_of = [](T value) { return detail::bit_cast<detail::bits_t<T>>(value); };
  for (const T a : values) {
    for (const T b : values) {
      CAPTURE(a, b);
      T low[8], high[8];
      minimum(Pack::all(a), Pack::all(b)).store(low);
      maximum(Pack::all(a), Pack::all(b)).store(high);
      CHECK(bits_of(low[7]) == bits_of(std::min(a, b)));
      CHECK(bits_of(high[7]) == bits_of(std::max(a, b)));
      CHECK(bits_of(detail::minimum(a, b)) == bits_of(std::min(a, b)));
      CHECK(bits_of(detail::maximum(a, b)) == bits_of(std::max(a, b)));
    }
  }
}

TEST_CASE("Minimum and maximum treat NaN and zeros as the standard library does, at any width") {
  check_extremes<detail::baseline::lanes<float>, float>();
  check_extremes<detail::baseline::lanes<double>, double>();
  check_extremes<detail::portable::lanes<float>, float>();
}

template <class Pack>
void check_transpose() {
  Pack rows[] = {Pack::of(0, 1, 2, 3), Pack::of(10, 11, 12, 13), Pack::of(20, 21, 22, 23),
                 Pack::of(30, 31, 32, 33)};
  transpose(rows[0], rows[1], rows[2], rows[3]);
  for (int row = 0; row < 4; ++row) {
    float values[4];
    rows[row].store(values);
    for (int column = 0; column < 4; ++column) CHECK(values[column] == float(10 * column + row));
  }
}

TEST_CASE("A transpose turns rows into columns") {
  check_transpose<detail::float4>();
  check_transpose<detail::portable::pack<float, 4>>();
}

TEST_CASE("Our own cosine agrees with the C library's") {
  for (int degrees = 0; degrees <= 90; ++degrees) {
    CHECK(std::fabs(detail::cosine_of_degrees(degrees) - std::cos(degrees * detail::pi / 180)) <
          0x1p-50);
  }
}

}  // namespace backend_test
