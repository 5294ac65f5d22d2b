// Writes the GLBs for the validator into the current folder.
#include <collidra/format/glb_writer.hpp>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "../format/made_model.hpp"

namespace {

template <class Source>
void save(const char* path, const Source& source) {
  const auto bytes = collidra::encode_glb(source);
  std::ofstream file(path, std::ios::binary);
  if (bytes && file << std::string(bytes->begin(), bytes->end()) << std::flush) return;
  std::fprintf(stderr, "%s: %s\n", path, bytes ? "cannot be saved" : bytes.error().message());
  std::exit(1);
}

}  // namespace

int main() {
  using made_model::of;
  using made_model::part;
  using made_model::triangle;
  using made_model::with_points;
  using limits = std::numeric_limits<float>;

  std::vector<part> named;
  for (const auto& name : made_model::awkward_names()) named.push_back(triangle(name.first));
  for (int byte = 0; byte < 256; ++byte) named.push_back(triangle({static_cast<char>(byte)}));
  save("names.glb", of(named));

  const part empty{"empty", {}, {}}, cloud{"cloud", {{1, 2, 3}, {-1, 0, 5}}, {}};
  const part degenerate{
      "flat", {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 0, 0}, {0, 1, 1}, {0, 1, 2}}};
  save("no_parts.glb", of({}));
  save("empty_part.glb", of({empty}));
  save("cloud.glb", of({cloud}));
  save("degenerate.glb", of({degenerate}));
  save("mixed.glb", of({empty, triangle("a"), cloud, empty, degenerate, triangle("a"), empty}));
  save("index_widths.glb", of({with_points(65534), with_points(65535), with_points(65536),
                               with_points(65537), triangle("after")}));

  // The shortest decimal of the last float gives its neighbour if it is first read as a double.
  const part extreme{
      "",
      {{limits::max(), limits::denorm_min(), 7.038531e-26F}, {limits::lowest(), -0.0F, 0}},
      {{0, 1, 1}}};
  save("extremes.glb", of({extreme}));
  const std::vector<collidra::vec3<double>> points = {
      {0.1, 1e-300, 0}, {1e7 + 0.3, 0, 0}, {0, 1, 1}};
  const std::vector<collidra::triangle_indices> triangles = {{0, 1, 2}};
  save("doubles.glb", collidra::view_mesh(points, triangles));
}
