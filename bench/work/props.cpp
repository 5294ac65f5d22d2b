#include "props.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "../../tests/support/meshes.hpp"

namespace bench {
namespace {

scene flattened_rough_ball(int levels) {
  const auto ball = support::rough_ball(levels, 1.0 / (1 << levels), 1);
  scene prop;
  for (const point& p : ball.points) prop.points.push_back({p.x, p.y * 0.7F, p.z * 0.4F});
  prop.triangles = ball.triangles;
  return prop;
}

}  // namespace

std::vector<scene_source> find_props() {
  std::vector<scene_source> props;
  const char* data = std::getenv("COLLIDRA_TEST_DATA");
  if (data != nullptr && std::filesystem::is_directory(std::string(data) + "/props")) {
    for (const auto& file : std::filesystem::directory_iterator(std::string(data) + "/props")) {
      if (file.path().extension() != ".b3collider") continue;
      props.push_back({file.path().stem().string(),
                       [path = file.path().string()] { return read_scene(path); }});
    }
    std::sort(props.begin(), props.end(),
              [](const scene_source& a, const scene_source& b) { return a.name < b.name; });
  }
  if (!props.empty()) return props;

  for (int levels = 3; levels <= 5; ++levels) {
    props.push_back({"ball-" + std::to_string(8 << (2 * levels)),
                     [levels] { return flattened_rough_ball(levels); }});
  }
  return props;
}

scene rippled_ring(std::uint32_t around, std::uint32_t across) {
  const double turn = 2 * std::acos(-1.0);
  const auto number = [=](std::uint32_t i, std::uint32_t k) {
    return i % around * across + k % across;
  };
  scene ring;
  for (std::uint32_t i = 0; i < around; ++i) {
    for (std::uint32_t k = 0; k < across; ++k) {
      const double u = turn * i / around, v = turn * k / across;
      const double tube = 0.3 + 0.05 * std::sin(5 * u + 2 * v), reach = 1 + tube * std::cos(v);
      ring.points.push_back(narrow({reach * std::cos(u), reach * std::sin(u), tube * std::sin(v)}));
      ring.triangles.push_back({number(i, k), number(i + 1, k), number(i + 1, k + 1)});
      ring.triangles.push_back({number(i, k), number(i + 1, k + 1), number(i, k + 1)});
    }
  }
  return ring;
}

}  // namespace bench
