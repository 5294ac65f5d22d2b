// Trials on bytes in memory.
#include <collidra/format/b3collider.hpp>
#include <collidra/format/glb_writer.hpp>
#include <collidra/format/ply_writer.hpp>

#include <stdexcept>

#include "../../tests/format/sample_gltf.hpp"
#include "../../tests/support/random.hpp"
#include "../work/fields.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

std::string encoded_file(const collidra::result<collidra::buffer<std::uint8_t>>& file) {
  if (!file) throw std::runtime_error(file.error().message());
  return {file->begin(), file->end()};
}

std::string largest_collider(std::uint64_t seed) {
  support::random numbers(seed);
  std::vector<point> points(collidra::max_collider_points);
  std::vector<std::uint32_t> indices(3 * collidra::max_collider_triangles);
  for (point& p : points) p = narrow(numbers.in_cube(-100, 100));
  // A triangle may not name a point twice, so each corner draws from its own third of them.
  for (std::uint32_t i = 0; i < indices.size(); ++i) {
    indices[i] = 3 * numbers.below(points.size() / 3) + i % 3;
  }
  return encoded_file(collidra::encode_collider(collidra::view_mesh(points, indices)));
}

std::string as_glb(const scene& mesh) {
  return encoded_file(collidra::encode_glb(collidra::view_mesh(mesh.points, mesh.triangles)));
}

std::string as_ply(const scene& mesh) {
  return encoded_file(collidra::encode_ply(collidra::view_mesh(mesh.points, mesh.triangles)));
}

/// The GLB's JSON, with its binary chunk as a data URI.
std::string as_text_gltf(const scene& mesh) {
  const std::string glb = as_glb(mesh);
  const std::size_t length = collidra::detail::load_little_endian<std::uint32_t>(&glb[12]);
  std::string text = glb.substr(20, length);
  return text.insert(text.find('{', text.find("\"buffers\"")) + 1,
                     "\"uri\":\"data:application/octet-stream;base64," +
                         sample_gltf::base64(glb.substr(28 + length)) + "\",");
}

/// A trial, still without its jobs, whose answers are the coordinates of every corner.
trial reading_of(const std::shared_ptr<scene>& mesh) {
  trial work;
  work.divisor = static_cast<double>(mesh->triangles.size());
  work.reference = [mesh](std::size_t number) {
    return answer(mesh->corners(number / 9)[number / 3 % 3][static_cast<int>(number % 3)]);
  };
  work.reference_budget = 9 * mesh->triangles.size();
  return work;
}

trial read_million(sampling draw, const char* extension, std::string (*encode)(const scene&)) {
  const auto mesh = std::make_shared<scene>(rough_field(1000, 500, draw.seed));
  trial work = reading_of(mesh);
  work.job_for = [file = std::make_shared<std::string>(encode(*mesh)),
                  extension](const contender& who) { return who.read_file(*file, extension); };
  return work;
}

}  // namespace

/// Hashes 24 MiB in all, as one message of `mebibytes` over and over.
trial sha256(std::size_t mebibytes, std::uint64_t seed) {
  constexpr std::size_t total_mebibytes = 24;
  const auto words = std::make_shared<std::vector<std::uint64_t>>(mebibytes << 17);
  support::random numbers(seed);
  for (std::uint64_t& word : *words) word = numbers.bits();

  trial work;
  work.divisor = total_mebibytes << 10;
  work.job_for = [words, mebibytes](const contender& who) {
    const auto hash = [words, mebibytes, of = who.sha256] {
      return of(words->data(), mebibytes << 20);
    };
    job hashing;
    hashing.run = [hash, mebibytes] {
      for (std::size_t done = 0; done < total_mebibytes; done += mebibytes) {
        digest bytes = hash();
        benchmark::DoNotOptimize(bytes);
      }
    };
    hashing.answers = [hash] {
      const digest bytes = hash();
      return std::vector<answer>(bytes.begin(), bytes.end());
    };
    return hashing;
  };
  return work;
}

trial validate_collider(sampling draw) {
  const auto file = std::make_shared<std::string>(largest_collider(draw.seed));
  trial work;
  work.divisor = static_cast<double>(file->size()) / 1024;
  work.job_for = [file](const contender& who) { return who.scan_collider(*file); };
  work.reference = [](std::size_t /*number*/) { return answer(1); };
  work.reference_budget = 1;
  return work;
}

trial read_ase(sampling draw) {
  const auto mesh = std::make_shared<scene>(rough_field(400, 250, draw.seed));
  trial work = reading_of(mesh);
  work.job_for = [text = std::make_shared<std::string>(as_ase(*mesh))](const contender& who) {
    return who.read_ase(*text);
  };
  return work;
}

trial read_glb(sampling draw) { return read_million(draw, "glb", as_glb); }
trial read_gltf(sampling draw) { return read_million(draw, "gltf", as_text_gltf); }
trial read_ply(sampling draw) { return read_million(draw, "ply", as_ply); }

}  // namespace bench::trials
