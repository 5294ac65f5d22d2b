#include <collidra/digest/sha256.hpp>
#include <collidra/format/b3collider.hpp>
#include <collidra/format/read_model.hpp>

#include <algorithm>
#include <iterator>

#include "jobs.hpp"
#include "parts.hpp"

namespace bench::ours {

digest sha256(const void* data, std::size_t size) {
  const collidra::sha256_digest found = collidra::sha256(data, size);
  digest bytes{};
  std::copy(std::begin(found.bytes), std::end(found.bytes), bytes.begin());
  return bytes;
}

job validate_collider(const std::string& file) {
  const auto is_valid = [](const std::string& bytes) {
    return static_cast<bool>(collidra::validate_collider(bytes.data(), bytes.size()));
  };
  job work;
  work.run = [&file, is_valid] {
    bool valid = is_valid(file);
    benchmark::DoNotOptimize(valid);
  };
  work.answers = [&file, is_valid] {
    std::string with_bad_last_index = file;
    with_bad_last_index.back() = 1;
    return std::vector<answer>{answer(is_valid(file) && !is_valid(with_bad_last_index))};
  };
  return work;
}

job read_model(const std::string& file) {
  const auto read = [&file] {
    return value_of(collidra::read_model<point>(file.data(), file.size()));
  };
  const auto held = std::make_shared<std::optional<decltype(read())>>();
  job work;
  work.run = [read, held] { held->emplace(read()); };
  work.tidy = [held] { held->reset(); };
  work.answers = [read] {
    const auto model = read();
    const auto mesh = model.mesh();
    std::vector<answer> coordinates;
    for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
      for (const std::uint32_t corner : mesh.triangle(id)) {
        const point p = mesh.point(corner);
        coordinates.insert(coordinates.end(), {p.x, p.y, p.z});
      }
    }
    return coordinates;
  };
  return work;
}

}  // namespace bench::ours
