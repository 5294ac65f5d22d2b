// Times a few queries under Node, for bench/wasm/run. A line holds a row's name, the least
// nanoseconds that one operation took in any round, and a sum of the answers.
#include <emscripten.h>
#include <collidra/query/candidates.hpp>
#include <collidra/query/closest_point.hpp>
#include <collidra/query/contacts.hpp>
#include <collidra/query/raycast.hpp>
#include <collidra/query/sweep.hpp>
#include <collidra/spatial/bvh.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "../../tests/support/meshes.hpp"

namespace {

using namespace collidra;
using vec = vec3<float>;

constexpr int rounds = 15;

int cpu_microseconds() {
  return emscripten_run_script_int("(time => time.user + time.system)(process.cpuUsage())");
}

/// `work()` does `count` operations.
template <class Work>
void time_row(const char* name, std::size_t count, Work work) {
  int least = INT32_MAX;
  unsigned sum = 0;
  for (int round = 0; round < rounds; ++round) {
    const int start = cpu_microseconds();
    sum += work();
    least = std::min(least, cpu_microseconds() - start);
  }
  std::printf("%s %.1f %u\n", name, 1000.0 * least / static_cast<double>(count), sum);
}

template <class Hit>
std::uint32_t triangle_of(const Hit& hit) {
  return hit ? hit->triangle : 0;
}

}  // namespace

int main() {
  const auto rock = support::rough_ball(6, 0.02, 1);
  const auto tree = build_bvh(rock.view());
  if (!tree) return 1;

  // Each starts a little above the surface, and ends inside it.
  support::random numbers(2);
  std::vector<ray<vec>> paths(10'000);
  for (ray<vec>& path : paths) {
    const support::dvec3 outward = numbers.direction();
    path = {detail::convert<float>(outward * 1.04),
            detail::convert<float>(numbers.in_cube(-0.05, 0.05) - outward * 0.1)};
  }
  const auto time_query = [&](const char* name, auto ask) {
    time_row(name, paths.size(), [&] {
      std::uint32_t sum = 0;
      for (const ray<vec>& path : paths) sum += ask(path.origin, path.direction);
      return sum;
    });
  };

  time_query("ray", [&](vec from, vec by) { return triangle_of(raycast(*tree, {from, by})); });
  time_query("closest-point",
             [&](vec from, vec) { return triangle_of(closest_point(*tree, from)); });
  time_query("candidates", [&](vec from, vec) {
    const vec half{0.04F, 0.04F, 0.04F};
    std::uint32_t sum = 0;
    for_each_candidate(*tree, aabb<vec>{from - half, from + half},
                       [&](std::uint32_t id) { sum += id; });
    return sum;
  });
  time_query("sphere-contacts", [&](vec from, vec) {
    std::uint32_t sum = 0;
    for_each_contact(*tree, sphere<vec>{from, 0.04F},
                     [&](const contact<vec>& touch) { sum += touch.triangle; });
    return sum;
  });
  time_query("sphere-sweep", [&](vec from, vec by) {
    return triangle_of(sweep(*tree, sphere<vec>{from, 0.01F}, by));
  });
  time_row("build", rock.triangles.size(),
           [&] { return static_cast<std::uint32_t>(build_bvh(rock.view())->memory_bytes()); });
}
