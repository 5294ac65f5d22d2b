// Trials on a level of 10,000 props, and on one placed prop.
#include <collidra/geometry/transform_algebra.hpp>

#include "trials.hpp"

namespace bench {
namespace {

constexpr dvec3 level_size{3000, 100, 3000};

point anywhere_in_level(support::random& numbers) {
  return narrow({numbers.between(0, level_size.x), numbers.between(0, level_size.y),
                 numbers.between(0, level_size.z)});
}

std::shared_ptr<level> make_level(support::random& numbers, level_question question) {
  auto made = std::make_shared<level>();
  made->props = make_prop_pairs(0, 0)->props;
  made->question = question;
  while (made->instances.size() < 10'000) {
    const auto radius = static_cast<float>(numbers.between(10, 20));
    made->instances.push_back({numbers.below(made->props.size()),
                               {anywhere_in_level(numbers), any_prop_rotation(numbers)},
                               {radius, radius, radius}});
  }
  return made;
}

/// On the sphere around an instance.
point beside_any(const std::vector<prop_instance>& instances, support::random& numbers) {
  const prop_instance& one = instances[numbers.below(instances.size())];
  return one.where.position + narrow(numbers.direction() * one.scale.x);
}

shape_query upright_sweep(const point& center, float radius, const dvec3& motion) {
  const point half_axis{0, 2 * radius, 0};
  return {capsule{center - half_axis, center + half_axis, radius}, narrow(motion)};
}

trial trial_on(const std::shared_ptr<const level>& input, std::size_t count, tolerance allowed) {
  trial work;
  work.job_for = [input](const contender& who) { return who.on_level(*input); };
  work.divisor = static_cast<double>(count);
  work.allowed = allowed;
  return work;
}

}  // namespace

level_motion::level_motion(const level& start) {
  for (const prop_instance& one : start.instances) {
    poses_.push_back(one.where);
    velocities_.push_back(narrow(numbers_.direction() * numbers_.between(0, 2)));
    spins_.push_back(narrow(numbers_.direction() * numbers_.between(0, 0.026)));
  }
}

std::vector<instance_move> level_motion::next(int frames) {
  std::vector<instance_move> moves;
  while (moves.size() < static_cast<std::size_t>(frames) * moves_in_frame()) {
    const std::uint32_t number = numbers_.below(poses_.size());
    auto& [position, rotation] = poses_[number];
    point& velocity = velocities_[number];
    for (int axis = 0; axis < 3; ++axis) {
      const double reached = position[axis] + velocity[axis];
      if (reached < 0 || reached > level_size[axis]) velocity[axis] = -velocity[axis];
    }
    position = position + velocity;
    const auto [x, y, z] = spins_[number];
    using pose = collidra::pose<point>;
    rotation = compose(pose{{}, {x, y, z, 1}}, pose{{}, rotation}).rotation;
    moves.push_back({number, poses_[number]});
  }
  return moves;
}

trial trials::level_queries(sampling draw, level_query kind, int age) {
  support::random numbers(draw.seed);
  const bool is_sweep = kind == level_query::sweep;
  const auto input = make_level(numbers, is_sweep ? level_question::sweeps : level_question::rays);
  input->age = age;
  std::vector<prop_instance> now = input->instances;
  for (const auto& [instance, where] : level_motion(*input).next(age)) now[instance].where = where;

  const std::size_t count = draw.query_count / (is_sweep ? 5 : 1);
  for (std::size_t i = 0; i < count; ++i) {
    const dvec3 way = numbers.direction();
    if (is_sweep) {
      input->sweeps.push_back(upright_sweep(beside_any(now, numbers), 1, way * 20));
    } else if (kind == level_query::far_ray) {
      input->rays.push_back({anywhere_in_level(numbers), narrow(way)});
    } else {
      input->rays.push_back({beside_any(now, numbers), narrow(way), 40});
    }
  }
  // Our corners are rounded to float in the world and a peer's are not, so a graze can differ.
  return trial_on(input, count, age != 0 ? tolerance{} : tolerance{is_sweep ? 1e-3 : 1e-2, 0.005});
}

trial trials::level_changes(sampling draw, level_question question) {
  support::random numbers(draw.seed);
  const auto input = make_level(numbers, question);
  const std::size_t in_frame = question == level_question::moves ? input->instances.size() / 10 : 1;
  return trial_on(input, level_motion::frames_in_round * in_frame, {});
}

trial trials::placed_prop(sampling draw, level_question question, const point& scale) {
  support::random numbers(draw.seed);
  const auto input = std::make_shared<level>();
  const std::vector<scene> props = make_prop_pairs(0, 0)->props;
  input->props = {*std::max_element(props.begin(), props.end(), [](const auto& a, const auto& b) {
    return a.triangles.size() < b.triangles.size();
  })};
  input->instances = {{0, {{1, 2, 3}, any_prop_rotation(numbers)}, scale}};
  input->question = question;
  const auto transform = to_affine(input->instances[0].where, scale);
  const std::vector<point>& points = input->props[0].points;
  const std::size_t count = draw.query_count / 5;
  for (std::size_t i = 0; i < count; ++i) {
    // From half a unit off, to as far beyond a spot that is near the surface.
    const dvec3 way = numbers.direction();
    const point from = transform_point(transform, points[numbers.below(points.size())]) +
                       narrow(numbers.direction() * 0.05 - way * 0.5);
    input->rays.push_back({from, narrow(way), 1});
    input->sweeps.push_back(upright_sweep(from, 0.02F, way));
  }
  return trial_on(input, count, {});
}

}  // namespace bench
