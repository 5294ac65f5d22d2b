#include <algorithm>
#include <cmath>

#include "score.hpp"
#include "surface.hpp"

namespace bench::score {

of_fit measure_fit(const scene& source, const shape& result) {
  std::function<double(const dvec3&)> distance_outside;
  double volume = 0;
  if (const auto* box = std::get_if<oriented_box>(&result)) {
    const dvec3 half = wide(box->half_extents);
    volume = 8 * half.x * half.y * half.z;
    distance_outside = [box, half](const dvec3& p) {
      // The inverse rotation, by a quaternion of any length.
      const dvec3 axis{box->rotation.x, box->rotation.y, box->rotation.z};
      const dvec3 offset = p - wide(box->center), turned = cross(offset, axis);
      const double w = box->rotation.w;
      const dvec3 local =
          offset + (turned * w + cross(turned, axis)) * (2 / (dot(axis, axis) + w * w));
      return std::sqrt(bounds{-half, half}.squared_distance(local));
    };
  } else {
    const auto* ball = std::get_if<sphere>(&result);
    const capsule round = ball != nullptr ? capsule{ball->center, ball->center, ball->radius}
                                          : std::get<capsule>(result);
    const dvec3 a = wide(round.a), b = wide(round.b);
    const double radius = round.radius;
    volume = std::acos(-1.0) * radius * radius * (length(b - a) + radius * 4 / 3);
    distance_outside = [=](const dvec3& p) {
      return std::sqrt(squared_distance_to_segment(p, a, b)) - radius;
    };
  }

  bounds around;
  double farthest = 0;
  for (const auto& corners : source.triangles) {
    for (const std::uint32_t corner : corners) {
      around.add(wide(source.points[corner]));
      farthest = std::max(farthest, distance_outside(wide(source.points[corner])));
    }
  }
  const dvec3 size = around.hi - around.lo;
  return {volume / (size.x * size.y * size.z), farthest / length(size)};
}

}  // namespace bench::score
