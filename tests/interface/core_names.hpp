// Errors, containers, vectors, meshes and digests.
#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "pins.hpp"

namespace public_names {

static_assert(count_from(1, {errc::out_of_memory,       errc::invalid_argument,
                             errc::limit_exceeded,      errc::not_representable,
                             errc::non_finite,          errc::bad_index,
                             errc::repeated_index,      errc::incomplete_triangle,
                             errc::too_few_points,      errc::no_triangles,
                             errc::unknown_format,      errc::unsupported_format,
                             errc::unsupported_version, errc::truncated,
                             errc::trailing_data,       errc::malformed,
                             errc::count_mismatch,      errc::not_found,
                             errc::already_exists,      errc::digest_mismatch,
                             errc::not_regular_file,    errc::io_failure,
                             errc::read_back_mismatch,  errc::directory_not_synced,
                             errc::open_mesh,           errc::inconsistent_winding,
                             errc::inside_out,          errc::no_volume,
                             errc::singular_transform,  errc::asymmetric_inertia,
                             errc::indefinite_inertia,  errc::singular_inertia,
                             errc::impossible_inertia,  errc::inertia_not_invertible,
                             errc::stale_handle,        errc::not_dynamic,
                             errc::cancelled,           errc::not_convex}));
static_assert(count_from(0, {position_unit::none, position_unit::line, position_unit::byte,
                             position_unit::point, position_unit::triangle}));
static_assert(has_members<position_unit, uint64_t>(&position::unit, &position::index));

inline void errors() {
  const collidra::error cause(errc::malformed, position{}, "piece ", 1);
  are<errc>(cause.code);
  are<position>(cause.where);
  are<int>(cause.system_code);
  are<const char*>(cause.message());

  result<int> number = 1;
  const result<int> failed = cause;
  number = failed;
  const result<void> done, refused = cause;
  are<bool>(number.has_value(), static_cast<bool>(number), done.has_value(),
            static_cast<bool>(done));
  are<int>(*number, *failed, *result<int>(1), number.value(), failed.value(),
           result<int>(1).value());
  are<float>(result<vec>(vec{})->x);
  are<collidra::error>(failed.error(), refused.error());
  static_assert(all_are<int, result<int>::value_type> && all_are<void, result<void>::value_type>);
}

inline void containers(const std::vector<int>& range) {
  default_allocator<int> allocator = heap();
  allocator.deallocate(allocator.allocate(1), 1);
  are<bool>(allocator == default_allocator<int>(), allocator != default_allocator<int>());
  static_assert(is_allocator_v<heap> && !is_allocator_v<int>);

  buffer<int> numbers;
  numbers = buffer<int, heap>(heap());
  const buffer<int>& held = numbers;
  are<bool>(numbers.reserve(9), numbers.resize(1), numbers.resize(2, 0), numbers.push_back(1),
            numbers.append(range.data(), 1), numbers.shrink_to_fit(), held.empty());
  are<size_t>(held.size(), held.capacity(), held.memory_bytes());
  are<int*>(numbers.data(), numbers.begin(), numbers.end(), &numbers.back(), &numbers[0]);
  are<const int*>(held.data(), held.begin(), held.end(), &held.back(), &held[0]);
  are<heap>(held.get_allocator());
  numbers.push_reserved(1);
  numbers.pop_back();
  numbers.truncate(1);
  numbers.clear();

  const span<const int> none, counted(range.data(), 1), whole = range;
  are<const int*>(whole.data(), whole.begin(), whole.end(), &whole[0]);
  are<size_t>(counted.size());
  are<bool>(none.empty());
  static_assert(all_are<int, buffer<int>::value_type, span<int>::element_type,
                        default_allocator<int>::value_type>);
}

using a_vec3 = vec3<float>;
static_assert(has_members<float, float, float>(&a_vec3::x, &a_vec3::y, &a_vec3::z));

inline void vectors(vec3<double> a, const vec3<double>& b) {
  are<vec3<double>>(a + b, a - b, -a, a * 2, 2 * a, a / 2, cross(a, b));
  are<double>(a[0] = 1, b[0], dot(a, b), length(a));
  are<bool>(a == b, a != b);
  are<vec>(vector_traits<vec>::make(1, 2, 3));
  are<vec3<float>>(vector_traits<vec>::read(vec{}));
  static_assert(is_vector_v<vec> && !is_vector_v<int>);
  static_assert(all_are<float, scalar_t<vec>, vector_traits<vec>::scalar>);
  static_assert(all_are<std::array<float, 3>, vector_t<float[3]>>);
}

inline void meshes(const std::vector<vec>& points, const std::vector<uint16_t>& flat,
                   const std::vector<std::array<uint32_t, 3>>& triples) {
  const view mesh;
  are<view>(view_mesh(points, flat), view_mesh(points, triples),
            view_mesh(points.data(), 3, sizeof(vec), flat),
            view_mesh(points.data(), 3, sizeof(vec), flat.data(), 3));
  are<size_t>(mesh.point_count(), mesh.triangle_count(), mesh.index_count());
  are<vec>(mesh.point(0), view::vector_type{});
  are<std::array<uint32_t, 3>>(mesh.triangle(0), triangle_indices{});
  are<result<void>>(validate_mesh(mesh));

  const owned_mesh<vec> owned;
  are<owned_mesh<vec>>(owned_mesh<vec, heap>(heap()), *copy_mesh(mesh), *copy_mesh(mesh, heap()));
  are<buffer<vec>>(owned.points);
  are<buffer<triangle_indices>>(owned.triangles);
  are<view>(owned.mesh());
  static_assert(all_are<float, view::scalar_type, owned_mesh<vec>::scalar_type>);
}

inline void digests(sha256_hasher hasher) {
  const sha256_digest digest = sha256("", 0);
  hasher.update("", 0);
  are<bool>(hasher.finish() == digest, hasher.finish() != digest);
  are<std::array<uint8_t, 32>>(digest.bytes);
  const sha256_hex hex = to_hex(digest);
  are<const char*>(hex.c_str(), +hex.digits, sha256_backend_name());
  are<result<sha256_digest>>(parse_sha256(hex), parse_sha256(std::string_view()));
}

}  // namespace public_names
