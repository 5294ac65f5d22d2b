// Trials of one piece of work at two sizes: "collidra" does it once, and "collidra-tenth" does a
// tenth of it ten times.
#include <collidra/format/nnl.hpp>
#include <collidra/format/obj_writer.hpp>
#include <collidra/format/read_model.hpp>
#include <collidra/format/stl_writer.hpp>
#include <collidra/generate/simplify.hpp>
#include <collidra/geometry/clean.hpp>
#include <collidra/solid/build_hull.hpp>
#include <collidra/solid/mass_of_solid.hpp>
#include <collidra/spatial/bvh.hpp>

#include <cmath>

#include "../../tests/support/meshes.hpp"
#include "../ours/jobs.hpp"
#include "../work/fields.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

/// `prepare(tenths)` gives the work to time at that size, which returns whether it came out right.
template <class Prepare>
trial growth(double triangles, Prepare prepare) {
  trial work;
  work.divisor = triangles;
  work.job_for = [prepare](const contender& who) {
    const std::uint32_t repeats = who.name == "collidra" ? 1 : 10;
    const auto once = prepare(10 / repeats);
    job timed;
    timed.run = [once, repeats] {
      for (std::uint32_t i = 0; i < repeats; ++i) benchmark::DoNotOptimize(once());
    };
    timed.answers = [once] { return std::vector<answer>{answer(once())}; };
    return timed;
  };
  work.reference = [](std::size_t /*number*/) { return answer(1); };
  work.reference_budget = 1;
  return work;
}

/// On a field. `prepare(mesh)` gives the work to time, which returns how many triangles came out.
template <class Prepare>
trial growth(sampling draw, std::uint32_t columns, std::uint32_t tenth_of_rows, Prepare prepare) {
  return growth(2.0 * columns * tenth_of_rows * 10, [=](std::uint32_t tenths) {
    const auto mesh =
        std::make_shared<scene>(rough_field(columns, tenths * tenth_of_rows, draw.seed));
    return [once = prepare(mesh), mesh] { return once() == mesh->triangles.size(); };
  });
}

using shared_scene = std::shared_ptr<const scene>;

auto view_of(const shared_scene& mesh) {
  return collidra::view_mesh(mesh->points, mesh->triangles);
}

std::string file_of(const shared_scene& mesh, const std::string& format) {
  if (format == "ase") return as_ase(*mesh);
  const auto bytes = value_of(format == "obj" ? collidra::encode_obj(view_of(mesh))
                                              : collidra::encode_stl(view_of(mesh)));
  return {bytes.begin(), bytes.end()};
}

/// The work of closing `open`, which answers `count` if the result is closed.
auto closing_of(const shared_scene& open, std::size_t count) {
  const auto close = [open] {
    collidra::clean_options options;
    options.close_holes = true;
    return value_of(collidra::clean_mesh(view_of(open), options));
  };
  const auto closed = close();
  const auto solid = collidra::mass_of_solid(closed.mesh(), 0);
  const bool is_open = !solid && (solid.error().code == collidra::errc::open_mesh ||
                                  solid.error().code == collidra::errc::inconsistent_winding);
  return [close, size = closed.triangles.size(), right = is_open ? 0 : count] {
    return close().triangles.size() == size ? right : 0;
  };
}

using solids = support::test_mesh<float>;

void append(solids& to, const solids& piece) {
  const auto first = static_cast<std::uint32_t>(to.points.size());
  to.points.insert(to.points.end(), piece.points.begin(), piece.points.end());
  for (const auto& [a, b, c] : piece.triangles)
    to.triangles.push_back({first + a, first + b, first + c});
}

/// Two cans of radius 1 and `1 - wall`, turned off the axes.
solids two_cans(std::uint32_t sides, double wall) {
  solids both = support::can(sides, 1, 0, 3);
  append(both, support::can(sides, 1 - wall, wall, 3 - wall));
  for (point& p : both.points)
    p = point{dot(p, {2, 3, 6}), dot(p, {3, -6, 2}), dot(p, {6, 2, -3})} / 7;
  return both;
}

solids tetrahedron(double size, const dvec3& corner) {
  const solids unit{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                    {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  return support::moved<float>(unit, size, corner);
}

/// The work of fixing shells that all face outward, where exactly `flips` triangles must turn.
auto winding_of(solids given, std::size_t flips) {
  return [mesh = std::make_shared<solids>(std::move(given)), flips] {
    collidra::clean_options options;
    options.fix_winding = true;
    const auto report = value_of(collidra::clean_mesh(mesh->view(), options)).report;
    return report.flipped_triangles == flips && report.open_shells == 0;
  };
}

}  // namespace

trial growth_of_build(sampling draw) {
  return growth(draw, 400, 125, [](const shared_scene& mesh) {
    return [mesh] { return value_of(collidra::build_bvh(view_of(mesh))).mesh().triangle_count(); };
  });
}

trial growth_of_import(sampling draw, const std::string& format) {
  return growth(draw, 400, 50, [format](const shared_scene& mesh) {
    return [file = file_of(mesh, format)] {
      const auto model = value_of(collidra::read_model<point>(file.data(), file.size()));
      return model.mesh().triangle_count();
    };
  });
}

/// A strip whose rim has 100,000 edges, with a hole in every seventh cell.
trial growth_of_closing(sampling draw) {
  return growth(draw, 4, 5000, [](const shared_scene& mesh) {
    auto open = std::make_shared<scene>(*mesh);
    open->triangles.clear();
    for (std::size_t id = 0; id < mesh->triangles.size(); ++id) {
      if (id % 14 != 0) open->triangles.push_back(mesh->triangles[id]);
    }
    return closing_of(open, mesh->triangles.size());
  });
}

/// The same strip without holes, and its back a hairline below it.
trial growth_of_stitching(sampling draw) {
  return growth(draw, 4, 5000, [](const shared_scene& mesh) {
    auto open = std::make_shared<scene>(*mesh);
    const auto first = static_cast<std::uint32_t>(mesh->points.size());
    for (const point& p : mesh->points) open->points.push_back({p.x, p.y, p.z - 0.001F});
    for (const auto& [a, b, c] : mesh->triangles) {
      open->triangles.push_back({first + a, first + c, first + b});
    }
    return closing_of(open, mesh->triangles.size());
  });
}

trial growth_of_hollow_can(sampling /*draw*/) {
  return growth(240000, [](std::uint32_t tenths) {
    return winding_of(two_cans(3000 * tenths, 0.1), std::size_t{12000} * tenths);
  });
}

trial growth_of_doubled_can(sampling /*draw*/) {
  return growth(240000,
                [](std::uint32_t tenths) { return winding_of(two_cans(3000 * tenths, 0), 0); });
}

/// 5,000 tetrahedra in one place.
trial growth_of_copies(sampling /*draw*/) {
  return growth(20000, [](std::uint32_t tenths) {
    solids pile;
    for (std::uint32_t i = 0; i < 500 * tenths; ++i) append(pile, tetrahedron(1, {0, 0, 0}));
    return winding_of(std::move(pile), 0);
  });
}

/// 100,000 tetrahedra inside one.
trial growth_of_cavities(sampling /*draw*/) {
  return growth(400004, [](std::uint32_t tenths) {
    solids foam = tetrahedron(400, {-1, -1, -1});
    for (std::uint32_t i = 0; i < 10000 * tenths; ++i) {
      const std::uint32_t x = i % 50, y = i / 50 % 50, z = i / 2500;
      append(foam, tetrahedron(1, {2.0 * x, 2.0 * y, 2.0 * z}));
    }
    return winding_of(std::move(foam), std::size_t{40000} * tenths);
  });
}

/// 100,000 points on a sphere. Rounding to `float` hides only the odd one.
trial growth_of_hull(sampling draw) {
  return growth(200000, [draw](std::uint32_t tenths) {
    support::random numbers(draw.seed);
    const auto points = std::make_shared<std::vector<point>>(10000 * tenths);
    for (point& p : *points) p = narrow(numbers.direction());
    return [points] {
      return value_of(collidra::build_hull(*points)).points().size() + 10 > points->size();
    };
  });
}

/// 100,000 triangles around one point, which is `height` above their rim.
trial growth_of_simplified_fan(float height) {
  return growth(100000, [height](std::uint32_t tenths) {
    const std::uint32_t spokes = 10000 * tenths;
    const auto fan = std::make_shared<solids>();
    for (std::uint32_t i = 0; i < spokes; ++i) {
      const double angle = 2 * collidra::detail::pi * i / spokes;
      fan->add_point({std::cos(angle), std::sin(angle), 0});
      fan->triangles.push_back({spokes, i, (i + 1) % spokes});
    }
    fan->points.push_back({0, 0, height});
    // A polygon of 23 sides sags by under 0.01.
    return [fan] {
      return value_of(collidra::simplify(fan->view(), {0.01})).triangles.size() <= 2 * 23;
    };
  });
}

trial growth_of_nnl(sampling draw) {
  return growth(draw, 100, 10, [](const shared_scene& mesh) {
    return [mesh] {
      const auto level = value_of(collidra::build_nnl(view_of(mesh)));
      value_of(collidra::encode_nnl(level));
      return level.triangles.size();
    };
  });
}

}  // namespace bench::trials
