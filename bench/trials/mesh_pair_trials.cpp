// Trials on pairs of props.
#include "../work/props.hpp"
#include "trials.hpp"

namespace bench {
namespace {

void fit_in_unit_ball(scene& prop) {
  point lo = prop.points[0], hi = lo;
  for (const point& p : prop.points) {
    for (int axis = 0; axis < 3; ++axis) {
      lo[axis] = std::min(lo[axis], p[axis]);
      hi[axis] = std::max(hi[axis], p[axis]);
    }
  }
  const dvec3 center = (wide(lo) + wide(hi)) / 2;
  double radius = 0;
  for (const point& p : prop.points) radius = std::max(radius, length(wide(p) - center));
  for (point& p : prop.points) p = narrow((wide(p) - center) / radius);
}

}  // namespace

collidra::quat<float> any_prop_rotation(support::random& numbers) {
  for (;;) {
    const dvec3 v = numbers.in_cube(-1, 1);
    const double w = numbers.between(-1, 1), norm = std::sqrt(dot(v, v) + w * w);
    if (norm < 0.1 || norm > 1) continue;
    return collidra::quat<double>{v.x / norm, v.y / norm, v.z / norm, w / norm};
  }
}

std::shared_ptr<const prop_pairs> make_prop_pairs(std::uint64_t seed, std::size_t count) {
  const auto made = std::make_shared<prop_pairs>();
  for (const scene_source& source : find_props()) made->props.push_back(source.make());
  for (scene& prop : made->props) fit_in_unit_ball(prop);
  support::random numbers(seed);
  const auto any_prop_at = [&](const dvec3& center) {
    return posed_prop{numbers.below(made->props.size()),
                      {narrow(center), any_prop_rotation(numbers)}};
  };
  while (made->pairs.size() < count) {
    const dvec3 center = numbers.in_cube(-1, 1), toward = numbers.direction();
    made->pairs.push_back(
        {any_prop_at(center), any_prop_at(center + toward * numbers.between(0.8, 2.2))});
  }
  return made;
}

trial trials::mesh_pairs(sampling draw, pair_question question) {
  const auto input = make_prop_pairs(draw.seed, std::max<std::size_t>(draw.query_count / 100, 10));
  trial work;
  work.job_for = [input, question](const contender& who) {
    return who.mesh_pairs(*input, question);
  };
  work.divisor = static_cast<double>(input->pairs.size());
  if (question == pair_question::self_intersections) {
    work.divisor = 0;
    for (const scene& prop : input->props) {
      work.divisor += static_cast<double>(prop.triangles.size());
    }
  }
  // Our corners are rounded to float in the world and a peer's are not, so a graze can differ.
  work.allowed = {1e-5, question == pair_question::intersections ? 0.02 : 0.002};
  return work;
}

}  // namespace bench
