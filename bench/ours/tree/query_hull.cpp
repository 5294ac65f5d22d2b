#include <collidra/solid/build_hull.hpp>

#include <map>

#include "../jobs.hpp"

namespace bench {

template <class Vec>
const collidra::convex_hull<Vec>& hull_of_size(float size) {
  static std::map<float, collidra::convex_hull<Vec>> by_size;
  if (by_size.count(size) == 0) {
    const auto points = converted(hull_points(size), in_precision<collidra::scalar_t<Vec>>{});
    by_size.emplace(size, value_of(collidra::build_hull(points)));
  }
  return by_size.at(size);
}

template const collidra::convex_hull<point>& hull_of_size(float);
#ifdef COLLIDRA_BENCH_DOUBLE
template const collidra::convex_hull<dvec3>& hull_of_size(float);
#endif

}  // namespace bench
