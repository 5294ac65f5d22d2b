#include <algorithm>
#include <vector>

#include "cleaning.hpp"

namespace clean_test {

TEST_CASE("clean: welding agrees with brute force in integers, at any scale") {
  support::random numbers(1);
  for (const double distance : {0, 1, 3, 5, 7, 100}) {
    mesh given;
    std::vector<dvec3> kept, targets;
    for (std::uint32_t i = 0; i < 400; ++i) {
      const auto pick = [&] { return numbers.below(17) - 8.0; };
      const dvec3 p{pick(), pick(), pick()};
      const auto twin = std::find(given.points.begin(), given.points.end(), p);
      const dvec3* best = nullptr;
      for (const dvec3& q : kept) {
        if (best == nullptr || dot(p - q, p - q) < dot(p - *best, p - *best)) best = &q;
      }
      if (twin != given.points.end()) {
        targets.push_back(targets[static_cast<std::size_t>(twin - given.points.begin())]);
      } else if (best != nullptr && dot(p - *best, p - *best) <= distance * distance) {
        targets.push_back(*best);
      } else {
        targets.push_back(kept.emplace_back(p));
      }
      given.points.push_back(p);
      given.triangles.push_back({i, i, i});
    }
    for (const double scale : {1.0, 0x1p-1074, 0x1p1017}) {
      CAPTURE(distance, scale);
      const outcome out = cleaned(support::moved<double>(given, scale), {distance * scale});
      REQUIRE(out.points.size() == kept.size());
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        if (out.corner(i, 0) != targets[i] * scale) ++wrong;
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("clean: the weld distance is exact and may be extreme") {
  const auto welds = [](const dvec3& a, const dvec3& b, double distance) {
    return cleaned({{a, b}, {}}, {distance}).report.welded_points == 1;
  };
  CHECK(welds({0, 0, 0}, {3, 4, 0}, 5));
  CHECK_FALSE(welds({0, 0, 0}, {3, 4, 1e-20}, 5));
  CHECK_FALSE(welds({-1e-30, 0, 0}, {1, 0, 0}, 1));
  CHECK(welds({1e300, 0, 0}, {1e300, -1e-301, 0}, 1e-300));
  CHECK(welds({8e307, 0, 0}, {-8e307, 0, 0}, 1.7e308));
  CHECK_FALSE(welds({1e308, 0, 0}, {-1e308, 0, 0}, 1.7e308));
}

}  // namespace clean_test
