// The seeded inputs of the answers, and the report of their digests.
// Inputs use no libm function, and draw numbers only where the order of evaluation is fixed.
#pragma once

#include <collidra/collidra.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "../support/meshes.hpp"
#include "../support/random.hpp"
#include "transcript.hpp"

namespace platforms {

using namespace collidra;
using vec = vec3<float>;

inline constexpr int rounds = 300;
inline constexpr std::uint32_t side = 16;

inline void expect(bool holds, const char* topic, const char* complaint) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", topic, complaint);
  std::exit(EXIT_FAILURE);
}

template <class T>
T take(result<T> outcome) {
  if (!outcome) expect(false, "refused", outcome.error().message());
  return *std::move(outcome);
}

/// Every fourth position lies on the level's grid, where triangles tie and exact arithmetic
/// decides.
template <class T>
class inputs {
public:
  using vector = vec3<T>;

  // At -O2, GCC 12 can drop a narrowing that is followed by a widening, and so change the inputs.
  T size() { return detail::fp_barrier(static_cast<T>(numbers_.between(0.125, 1))); }
  vector offset(double reach) { return detail::convert<T>(numbers_.in_cube(-reach, reach)); }
  vector position() {
    if (numbers_.below(4) == 0) return {whole(side), whole(3), whole(side)};
    return detail::convert<T>(support::dvec3{numbers_.between(0, side), numbers_.between(-1, 3),
                                             numbers_.between(0, side)});
  }
  quat<T> rotation() { return {size(), -size(), size(), size()}; }

  ray<vector> next_ray() { return {position(), numbers_.below(4) == 0 ? down : offset(1)}; }
  sphere<vector> next_sphere() { return {position(), size()}; }
  box<vector> next_box() { return {position(), {size(), size(), size()}, rotation()}; }
  capsule<vector> next_capsule() {
    const vector foot = position();
    return {foot, foot + offset(1), size()};
  }

private:
  static constexpr vector down = {0, -1, 0};

  T whole(std::uint32_t limit) { return static_cast<T>(numbers_.below(limit)); }

  support::random numbers_{7};
};

/// Ground that is half flat and half rough, under loose triangles of very uneven size.
template <class T>
support::test_mesh<T> make_level() {
  support::random numbers(1);
  auto level = support::height_field<T>(
      side, [&](double x, double /*z*/) { return 2 * x < side ? 0 : numbers.between(0, 1); });
  const auto litter = support::moved<T>(support::triangle_soup<T>(200, 2), 4, {8, 4, 8});
  for (std::size_t id = 0; id < litter.triangles.size(); ++id) {
    level.add(litter.corner(id, 0), litter.corner(id, 1), litter.corner(id, 2));
  }
  return level;
}

/// Collects what `ask(in, out)` answers over all rounds.
template <class T = float, class Ask>
transcript repeat(Ask ask) {
  inputs<T> in;
  transcript out;
  for (int round = 0; round < rounds; ++round) ask(in, out);
  return out;
}

class report {
public:
  void print(const char* topic, const transcript& answers) {
    std::printf("%-18s %.16s\n", topic, to_hex(answers.digest()).c_str());
    all_.add(answers.summary());
  }

  template <class T = float, class Index, class Ask>
  transcript query(const char* topic, const Index& index, Ask ask) {
    const transcript answers =
        repeat<T>([&](inputs<T>& in, transcript& out) { ask(index, in, out); });
    expect(answers.found() > rounds / 4, topic, "too few queries found anything");
    print(topic, answers);
    return answers;
  }

  template <class Ask>
  void query_both(const char* topic, const bvh<vec>& tree, const spatial_hash<vec>& hash, Ask ask) {
    const transcript on_hash = repeat([&](auto& in, transcript& out) { ask(hash, in, out); });
    expect(query(topic, tree, ask).digest() == on_hash.digest(), topic, "tree and hash disagree");
  }

  void finish() const { std::printf("digest             %s\n", to_hex(all_.digest()).c_str()); }

private:
  transcript all_;
};

}  // namespace platforms
