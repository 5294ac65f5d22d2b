#include "simplify.hpp"

#include <collidra/format/replace_mesh.hpp>
#include <collidra/generate/simplify.hpp>

#include <utility>

#include "progress.hpp"
#include "text.hpp"
#include "values.hpp"

namespace tool {

std::string take_simplifying(const arguments& given, std::optional<double>& distance) {
  if (!given.has("--simplify")) return {};
  distance = parse_number(given.value("--simplify"));
  return distance.value_or(0) > 0 ? "" : "--simplify needs a distance above zero";
}

collidra::result<void> simplify_model(double distance, model& subject, notes& report) {
  const auto groups = collidra::group_triangles(subject);
  if (!groups) return groups.error();
  const progress_meter show{"simplifying"};
  collidra::simplify_options options;
  options.max_distance = distance;
  options.triangle_groups = *groups;
  options.progress = show;
  const auto fewer = collidra::simplify(subject.mesh(), options);
  if (!fewer) return fewer.error();
  auto rebuilt = collidra::replace_mesh(subject, fewer->mesh(), fewer->source_triangles);
  if (!rebuilt) return rebuilt.error();
  report.push_back("simplified " + counted(subject.mesh().triangle_count(), "triangle") + " to " +
                   std::to_string(fewer->triangles.size()) + ", within " +
                   rounded_text(fewer->distance) + " of the source");
  if (!subject.texture_points().empty()) report.emplace_back("dropped the texture coordinates");
  subject = std::move(*rebuilt);
  return {};
}

}  // namespace tool
