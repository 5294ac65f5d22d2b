// A digest of answers that depends on their bits, but not on padding, byte order or word size.
#pragma once

#include <collidra/collidra.hpp>

#include <cstdint>
#include <optional>
#include <type_traits>

namespace platforms {

class transcript {
public:
  template <class... Values>
  void add(const Values&... values) {
    (write(values), ...);
  }

  void add_bytes(const collidra::buffer<std::uint8_t>& bytes) {
    hasher_.update(bytes.data(), bytes.size());
  }

  collidra::sha256_digest digest() const { return hasher_.finish(); }

  /// The first 64 bits of the digest.
  std::uint64_t summary() const {
    return collidra::detail::load_little_endian<std::uint64_t>(digest().bytes.data());
  }

  /// How many optional answers were there.
  unsigned found() const { return found_; }

private:
  void write_word(std::uint64_t word) {
    std::uint8_t bytes[8];
    for (int i = 0; i < 8; ++i) bytes[i] = static_cast<std::uint8_t>(word >> 8 * i);
    hasher_.update(bytes, sizeof bytes);
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  void write(T number) {
    if constexpr (std::is_floating_point_v<T>) {
      write_word(collidra::detail::bit_cast<collidra::detail::bits_t<T>>(number));
    } else {
      write_word(static_cast<std::uint64_t>(number));
    }
  }

  template <class T>
  void write(const std::optional<T>& answer) {
    add(answer.has_value());
    if (!answer) return;
    add(*answer);
    ++found_;
  }

  template <class T>
  void write(const collidra::vec3<T>& v) {
    add(v.x, v.y, v.z);
  }

  template <class Vec>
  void write(const collidra::ray_hit<Vec>& hit) {
    add(hit.t, hit.triangle, hit.u, hit.v, hit.point, hit.normal, hit.front_face);
  }

  template <class Vec>
  void write(const collidra::closest_hit<Vec>& hit) {
    add(hit.point, hit.distance, hit.triangle);
  }

  template <class Vec>
  void write(const collidra::contact<Vec>& touch) {
    add(touch.point, touch.normal, touch.depth, touch.triangle);
  }

  template <class Vec>
  void write(const collidra::sweep_hit<Vec>& hit) {
    add(hit.t, hit.point, hit.normal, hit.triangle, hit.started_inside, hit.depth);
  }

  template <class Vec>
  void write(const collidra::manifold<Vec>& patch) {
    add(patch.normal, patch.count);
    for (const auto& one : patch.points) add(one.point, one.depth, one.id, one.triangle);
  }

  template <class Vec>
  void write(const collidra::separation_hit<Vec>& hit) {
    add(hit.distance, hit.point_a, hit.point_b, hit.normal, hit.triangle_a, hit.triangle_b);
  }

  template <class Hit>
  void write(const collidra::scene_hit<Hit>& hit) {
    add(static_cast<const Hit&>(hit), hit.instance, hit.piece);
  }

  void write(const collidra::scene_candidate& id) { add(id.instance, id.triangle, id.piece); }

  template <class Vec>
  void write(const collidra::ground_hit<Vec>& ground) {
    add(ground.triangle, ground.point, ground.normal);
  }

  template <class Vec>
  void write(const collidra::mass_properties<Vec>& body) {
    const auto& inertia = body.inertia;
    add(body.mass, body.center, body.volume);
    add(inertia.xx, inertia.yy, inertia.zz, inertia.xy, inertia.xz, inertia.yz);
  }

  collidra::sha256_hasher hasher_;
  unsigned found_ = 0;
};

/// A visitor whose sum does not depend on the order of visits.
struct visits {
  std::uint64_t sum = 0;

  template <class Found>
  COLLIDRA_NOINLINE void operator()(const Found& found) {
    transcript one;
    one.add(found);
    sum += one.summary();
  }

  /// Nothing if there was no visit.
  std::optional<std::uint64_t> all() const { return sum == 0 ? std::nullopt : std::optional(sum); }
};

}  // namespace platforms
