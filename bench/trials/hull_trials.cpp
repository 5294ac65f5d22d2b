// Trials on clouds of points.
#include "../../tests/support/random.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

template <class Draw>
trial hull_of(std::size_t count, std::uint64_t seed, Draw draw) {
  support::random numbers(seed);
  const auto points = std::make_shared<std::vector<point>>(count);
  for (point& p : *points) p = narrow(draw(numbers));
  trial work;
  work.divisor = static_cast<double>(count);
  work.job_for = [points](const contender& who) { return who.convex_hull(*points); };
  work.allowed.difference = 1e-10;  // A corner that was missed would cost about 1e-8.
  return work;
}

}  // namespace

trial hull_of_ball(sampling draw) {
  return hull_of(100000, draw.seed, [](support::random& numbers) {
    dvec3 p = numbers.in_cube(-1, 1);
    while (length(p) > 1) p = numbers.in_cube(-1, 1);
    return p;
  });
}

trial hull_of_sphere(sampling draw) {
  return hull_of(20000, draw.seed, [](support::random& numbers) { return numbers.direction(); });
}

}  // namespace bench::trials
