#include <collidra/format/ply_writer.hpp>
#include <collidra/format/read_model.hpp>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "../support/catch.hpp"
#include "../support/failing_allocations.hpp"
#include "sample_text.hpp"

namespace ply_test {

using namespace collidra;
using namespace sample_text;
using triangles = std::vector<triangle_indices>;

constexpr const char* encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};

/// Writes a file in any encoding, without the library's help.
struct ply_file {
  std::string encoding, bytes;

  ply_file(const std::string& name, const std::string& declarations)
      : encoding(name), bytes("ply\nformat " + name + " 1.0\n" + declarations + "end_header\n") {}

  template <class T>
  ply_file& add(std::initializer_list<T> values) {
    for (const T value : values) {
      if (encoding == "ascii") {
        bytes += std::to_string(value) + '\n';
        continue;
      }
      std::uint64_t bits = 0;
      if constexpr (std::is_integral_v<T>) {
        bits = static_cast<std::make_unsigned_t<T>>(value);
      } else {
        std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> same = 0;
        std::memcpy(&same, &value, sizeof same);
        bits = same;
      }
      for (std::size_t i = 0; i < sizeof(T); ++i) {
        bytes += static_cast<char>(bits >> 8 * (encoding == encodings[1] ? i : sizeof(T) - 1 - i));
      }
    }
    return *this;
  }
};

std::string points(int count) {
  return "element vertex " + std::to_string(count) +
         "\nproperty float x\nproperty float y\nproperty float z\n";
}

std::string one_face() { return "element face 1\nproperty list uchar int vertex_indices\n"; }

ply_file triangle_file(const char* encoding, int last_index = 2, float last_z = 0) {
  ply_file file(encoding, points(3) + one_face());
  file.add<float>({0, 0, 0, 1, 0, 0, 0, 1, last_z}).add<std::uint8_t>({3});
  return file.add<std::int32_t>({0, 1, last_index});
}

template <class Model>
triangles triangles_of(const Model& file) {
  triangles all;
  for (std::size_t id = 0; id < file.mesh().triangle_count(); ++id) {
    all.push_back(file.mesh().triangle(id));
  }
  return all;
}

vec3<float> first_point_of(const std::string& bytes) {
  const auto file = read_valid(bytes);
  REQUIRE(file.mesh().point_count() != 0);
  return file.mesh().point(0);
}

TEST_CASE("PLY coordinates are found by name, and may be of any type") {
  for (const char* encoding : encodings) {
    ply_file narrow(encoding,
                    "element vertex 1\nproperty char z\nproperty uint8 x\nproperty short y\n");
    narrow.add<std::int8_t>({-3}).add<std::uint8_t>({200}).add<std::int16_t>({-300});
    CHECK(first_point_of(narrow.bytes) == vec3<float>{200, -300, -3});

    ply_file broad(encoding,
                   "element vertex 1\nproperty ushort y\nproperty\tint32  z\nproperty uint x\n");
    broad.add<std::uint16_t>({60000}).add<std::int32_t>({-70000}).add<std::uint32_t>({4000000000});
    CHECK(first_point_of(broad.bytes) == vec3<float>{4e9F, 60000, -70000});

    ply_file survey(encoding, replaced(points(1), "float", "float64"));
    survey.add<double>({5000000.125, -0.5, 1});
    const auto file = read_model<vec3<double>>(survey.bytes.data(), survey.bytes.size());
    REQUIRE(file.has_value());
    CHECK(file->format() == model_format::ply);
    CHECK(file->mesh().point(0) == vec3<double>{5000000.125, -0.5, 1});
  }
}

/// A concave quad before its points, with something to skip at every place.
std::string crowded_file(const char* encoding) {
  ply_file file(encoding,
                "comment\nobj_info \xFF end_header\nCreated by Blender\n"
                "element nothing 999999999999999999999\n"
                "element face 1\nproperty list uchar float texcoord\n"
                "property list ushort uchar vertex_index\nproperty uchar red\n"
                "element edge 2\nproperty list int short x\n" +
                    points(4) + "property float nx\nelement camera 1\nproperty double x\n");
  const float nan = std::numeric_limits<float>::quiet_NaN();
  file.add<std::uint8_t>({2}).add<float>({nan, 1}).add<std::uint16_t>({4});
  file.add<std::uint8_t>({0, 1, 2, 3, 255}).add<std::int32_t>({0, 1}).add<std::int16_t>({9});
  file.add<float>({0, 0, 0, nan, 2, 1, 0, 0, 4, 0, 0, 0, 2, 4, 0, 0});
  return file.add<double>({7}).bytes;
}

TEST_CASE("PLY steps over what it does not need, and triangulates concave faces") {
  for (const char* encoding : encodings) {
    const auto file = read_valid(crowded_file(encoding));
    REQUIRE(file.parts().size() == 1);
    CHECK(file.parts()[0].point_count == 4);
    REQUIRE(file.parts()[0].triangle_count == 2);
    for (std::size_t id = 0; id < 2; ++id) {
      const auto [a, b, c] = detail::corners_of(file.mesh(), id);
      CHECK(cross(b - a, c - a).z == 6);  // A fan would give -4 and 16.
    }
  }
}

TEST_CASE("a PLY face may have over 255 corners") {
  for (const char* encoding : encodings) {
    ply_file file(encoding, points(300) + replaced(one_face(), "uchar", "uint"));
    for (int i = 0; i < 300; ++i)
      file.add<float>({static_cast<float>(i), static_cast<float>(i * i), 0});
    file.add<std::uint32_t>({300});
    for (int i = 0; i < 300; ++i) file.add<std::int32_t>({i});
    CHECK(triangles_of(read_valid(file.bytes)).size() == 298);
  }
}

TEST_CASE("PLY strips alternate, and start again after -1") {
  for (const char* encoding : encodings) {
    ply_file file(encoding,
                  points(5) + "element tristrips 1\nproperty list int int vertex_indices\n");
    for (int i = 0; i < 5; ++i) file.add<float>({0, 0, 0});
    file.add<std::int32_t>({13, 0, 1, 2, 3, 4, -1, 1, -1, -1, 4, 3, 2});
    CHECK(triangles_of(read_valid(ply_file(file).add<std::int32_t>({2}).bytes)) ==
          triangles{{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 2}, {2, 3, 2}});
    CHECK(refusal_of(file.add<std::int32_t>({-2}).bytes).code == errc::bad_index);
  }
}

TEST_CASE("a binary PLY body starts after exactly one line end") {
  const std::string header = ply_file(encodings[1], replaced(points(1), "float", "uchar")).bytes;
  for (const std::string& start :
       {header, replaced(header, "\n", "\r"), replaced(header, "\n", "\r\n"),
        replaced(header, "ply\n", "ply\r\n"), replaced(header, "header\n", "header\r\n")}) {
    CHECK(first_point_of(start + "\n\r ") == vec3<float>{10, 13, 32});
    CHECK(first_point_of(start + std::string("\x1A\x1A\0", 3)) == vec3<float>{26, 26, 0});
  }
}

TEST_CASE("text PLY is a stream of words, in any text encoding") {
  const std::string text = triangle_file("ascii").bytes;
  for (const std::string& variant :
       {replaced(text, "\n", "\r"), replaced(text, "\n", " \r\n\n"), replaced(text, "0\n0", "0\t0"),
        text.substr(0, text.size() - 1), "\xEF\xBB\xBF" + text + "\x1A",
        utf16(widened(text), byte_order::little)}) {
    CHECK(triangles_of(read_valid(variant)) == triangles{{0, 1, 2}});
  }
}

TEST_CASE("points without faces are a point cloud") {
  const auto cloud =
      read_valid(ply_file("ascii", points(3) + "element face 0\n").bytes + "0 0 0 1 0 0 0 1 0");
  CHECK(cloud.mesh().point_count() == 3);
  CHECK(cloud.mesh().triangle_count() == 0);
  const auto empty = read_valid(ply_file(encodings[1], "").bytes);
  CHECK(empty.mesh().point_count() == 0);

  const std::string obj = "o scan\nv 0 0 0\nv 1 2 3\n";
  CHECK(refusal_of(obj).code == errc::no_triangles);
  read_options options;
  options.allow_obj_without_faces = true;
  const auto asked = read_model(obj.data(), obj.size(), options);
  REQUIRE(asked.has_value());
  REQUIRE(asked->parts().size() == 1);
  CHECK(asked->parts()[0].name == "scan");
  CHECK(asked->parts()[0].point_count == 2);
  CHECK(asked->mesh().point(1) == vec3<float>{1, 2, 3});
  const std::string no_points = "mtllib a.mtl\n";
  CHECK_FALSE(read_model(no_points.data(), no_points.size(), options).has_value());
}

TEST_CASE("a damaged text PLY is refused with its line and cause") {
  const std::string text =
      ply_file("ascii", points(3) + one_face()).bytes + "0 0 0\n1 0 0\n0 1 7\n3 0 1 2\n";
  struct damage {
    const char *from, *to;
    errc code;
    unsigned line;
    const char* says;
  };
  const damage all[] = {
      {"format ascii 1.0", "", errc::malformed, 9, "no 'format'"},
      {"ascii", "binary", errc::unsupported_format, 2, "'binary'"},
      {"1.0", "2.0", errc::unsupported_format, 2, "2.0"},
      {"element vertex 3", "", errc::malformed, 4, "before any element"},
      {"vertex 3", "vertex -3", errc::malformed, 3, "'-3'"},
      {"vertex 3", "vertex 3.5", errc::malformed, 3, "'3.5'"},
      {"vertex 3", "vertex 4000000000", errc::truncated, 13, "4000000000 rows"},
      {"face 1", "face 4000000000", errc::truncated, 13, "4000000000 rows"},
      {"float y", "half y", errc::malformed, 5, "'half'"},
      {"float y", "float w", errc::malformed, 3, "x, y and z"},
      {"float y", "float x", errc::malformed, 5, "already has 'x'"},
      {"float y", "list int int y", errc::malformed, 5, "list"},
      {"float x", "uint packed_position", errc::unsupported_format, 4, "splats"},
      {"face 1", "range_grid 1", errc::unsupported_format, 7, "range_grid"},
      {"face 1", "vertex 1", errc::malformed, 7, "twice"},
      {"vertex_indices", "corners", errc::malformed, 7, "vertex_indices"},
      {"uchar int", "float int", errc::malformed, 8, "integer"},
      {"uchar int", "uchar float", errc::malformed, 8, "integers"},
      {"end_header", "comment end_header", errc::truncated, 13, "end_header"},
      {"1 7", "1 seven", errc::malformed, 12, "'seven'"},
      {"1 7", "1 nan", errc::non_finite, 12, "point 2"},
      {"1 7", "1 1e39", errc::non_finite, 12, "point 2"},
      {"3 0 1 2", "2 0 1", errc::malformed, 13, "not 2"},
      {"3 0 1 2", "-3 0 1 2", errc::malformed, 13, "-3"},
      {"3 0 1 2", "3.0 0 1 2", errc::malformed, 13, "'3.0'"},
      {"3 0 1 2", "999999999999 0 1 2", errc::truncated, 13, "999999999999"},
      {"3 0 1 2", "3 0 1.5 2", errc::malformed, 13, "'1.5'"},
      {"3 0 1 2", "3 0 1 3", errc::bad_index, 13, "point 3"},
      {"3 0 1 2", "3 0 1 -1", errc::bad_index, 13, "point -1"},
      {"3 0 1 2", "3 0 1 4294967298", errc::bad_index, 13, "4294967298"},
      {"3 0 1 2", "3 0 1 2\n3 0 1 2", errc::trailing_data, 14, "too low"},
  };
  for (const damage& each : all) {
    const error cause = refusal_of(replaced(text, each.from, each.to));
    INFO(each.to << " gave " << cause.message());
    CHECK(cause.code == each.code);
    CHECK(cause.where.unit == position_unit::line);
    CHECK(cause.where.index == each.line);
    CHECK(std::string(cause.message()).find(each.says) != std::string::npos);
  }
  CHECK(refusal_of(replaced(crowded_file("ascii"), "255", "red")).code == errc::malformed);
}

TEST_CASE("a damaged binary PLY is refused with its byte and cause") {
  for (const char* encoding : {encodings[1], encodings[2]}) {
    const std::string whole = triangle_file(encoding).bytes;
    const auto refuses = [](const std::string& bytes, errc code, std::size_t byte) {
      const error cause = refusal_of(bytes);
      CHECK(cause.code == code);
      CHECK(cause.where.unit == position_unit::byte);
      CHECK(cause.where.index == byte);
    };
    refuses(triangle_file(encoding, 3).bytes, errc::bad_index, whole.size() - 4);
    refuses(triangle_file(encoding, -1).bytes, errc::bad_index, whole.size() - 4);
    refuses(triangle_file(encoding, 2, std::numeric_limits<float>::infinity()).bytes,
            errc::non_finite, whole.size() - 17);
    refuses(whole + '\0', errc::trailing_data, whole.size());
    CHECK(try_read(whole + "\r\n").has_value());
    ply_file huge(encoding, replaced(points(1), "float", "double"));
    huge.add<double>({0, 0, 1e39});
    refuses(huge.bytes, errc::non_finite, huge.bytes.size() - 8);
  }
}

TEST_CASE("a PLY that is cut anywhere is refused") {
  for (const char* encoding : encodings) {
    const std::string whole = crowded_file(encoding);
    // A cut within the last number of a text file cannot be seen.
    const std::size_t end = encoding == encodings[0] ? whole.rfind('7') : whole.size();
    for (std::size_t size = 4; size < end; ++size) {
      INFO(encoding << " cut to " << size);
      CHECK(refusal_of(whole.substr(0, size)).code == errc::truncated);
    }
  }
}

TEST_CASE("encode_ply writes the bytes that the format asks for") {
  const auto file = read_valid(triangle_file("ascii").bytes);
  const auto bytes = encode_ply(file);
  REQUIRE(bytes.has_value());
  CHECK(std::string(bytes->begin(), bytes->end()) ==
        replaced(triangle_file(encodings[1]).bytes, "uchar int", "uchar uint"));

  const std::vector<vec3<double>> cloud = {{0.1, 1e300, -5e-324}};
  triangles faces;
  const auto wide = encode_ply(view_mesh(cloud, faces));
  REQUIRE(wide.has_value());
  const auto back = read_model<vec3<double>>(wide->data(), wide->size());
  REQUIRE(back.has_value());
  CHECK(back->mesh().point(0) == cloud[0]);
  faces.push_back({0, 0, 1});
  CHECK(encode_ply(view_mesh(cloud, faces)).error().code == errc::bad_index);
}

TEST_CASE("PLY uses the host's vector and allocator") {
  const std::string bytes = crowded_file(encodings[2]);
  support::fail_each_allocation([&](const auto& allocator) {
    return read_model<double[3]>(bytes.data(), bytes.size(), allocator);
  });
  const auto file = read_valid(bytes);
  support::fail_each_allocation([&](const auto& allocator) { return encode_ply(file, allocator); });
}

}  // namespace ply_test
