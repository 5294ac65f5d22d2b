// Trials of one piece of work at two sizes: "collidra" does it once, and "collidra-tenth" does a
// tenth of it ten times.
#include <collidra/format/nnl.hpp>
#include <collidra/format/obj_writer.hpp>
#include <collidra/format/read_model.hpp>
#include <collidra/format/stl_writer.hpp>
#include <collidra/geometry/clean.hpp>
#include <collidra/solid/mass_of_solid.hpp>
#include <collidra/spatial/bvh.hpp>

#include "../ours/jobs.hpp"
#include "../work/fields.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

/// `prepare(mesh)` gives the work to time, which returns how many triangles came out of it.
template <class Prepare>
trial growth(sampling draw, std::uint32_t columns, std::uint32_t tenth_of_rows, Prepare prepare) {
  trial work;
  work.divisor = 2.0 * columns * tenth_of_rows * 10;
  work.job_for = [=](const contender& who) {
    const std::uint32_t repeats = who.name == "collidra" ? 1 : 10,
                        rows = tenth_of_rows * 10 / repeats;
    const auto mesh = std::make_shared<scene>(rough_field(columns, rows, draw.seed));
    const auto once = prepare(mesh);
    job timed;
    timed.run = [once, repeats] {
      for (std::uint32_t i = 0; i < repeats; ++i) benchmark::DoNotOptimize(once());
    };
    timed.answers = [once, mesh] {
      return std::vector<answer>{answer(once() == mesh->triangles.size())};
    };
    return timed;
  };
  work.reference = [](std::size_t /*number*/) { return answer(1); };
  work.reference_budget = 1;
  return work;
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
