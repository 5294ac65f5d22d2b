// The job of a peer that reads a file into arrays of points and triangles.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "../work/contender.hpp"

namespace bench {

struct mesh_arrays {
  std::vector<float> coordinates;
  std::vector<std::uint32_t> indices;
};

/// `release` frees what else the peer holds, off the clock.
inline job read_arrays(const std::function<mesh_arrays()>& read,
                       const std::function<void()>& release) {
  const auto held = std::make_shared<mesh_arrays>();
  job work;
  work.run = [read, held] { *held = read(); };
  work.tidy = [release, held] {
    *held = {};
    release();
  };
  work.answers = [read, release] {
    const mesh_arrays mesh = read();
    release();
    std::vector<answer> coordinates;
    for (const std::size_t index : mesh.indices) {
      const float* p = &mesh.coordinates.at(3 * index);
      coordinates.insert(coordinates.end(), p, p + 3);
    }
    return coordinates;
  };
  return work;
}

}  // namespace bench
