#include <collidra/digest/sha256.hpp>
#include <collidra/spatial/bvh_file.hpp>

#include <cstring>
#include <string>
#include <utility>

#include "../query/answers.hpp"
#include "../support/failing_allocations.hpp"
#include "../support/reference_data.hpp"
#include "forged_tree.hpp"
#include "stored_mesh.hpp"

namespace bvh_file_test {

using namespace answers;
using namespace collidra;
using bytes = buffer<std::uint8_t>;

const sha256_digest digest = sha256("abc", 3);

bytes copy_of(const void* data, std::size_t size) {
  bytes copy;
  REQUIRE(copy.append(static_cast<const std::uint8_t*>(data), size));
  return copy;
}

template <class T>
void expect_same_answers(const bytes& file, const test_mesh<T>& mesh) {
  const auto opened = view_bvh(file.data(), file.size(), mesh.view(), digest);
  const auto built = build_bvh(mesh.view());
  REQUIRE(opened.has_value());
  support::random numbers(1);
  for (int i = 0; i < 200; ++i) {
    const ray<vec3<T>> probe{as<T>(numbers.in_cube(0, 7)), as<T>(numbers.direction())};
    REQUIRE(is_same_answer(raycast(*opened, probe, test_options{}),
                           raycast(*built, probe, test_options{})));
  }
  CHECK(candidates(*opened, {{-99, -99, -99}, {99, 99, 99}}).size() == mesh.triangles.size());
}

TEMPLATE_TEST_CASE("A saved tree answers in place as a built one does", "", float, double) {
  for (const auto& mesh : {support::moved<TestType>(support::stored_mesh(), 1),
                           support::quad<TestType>(), test_mesh<TestType>{}}) {
    for (const bvh_layout layout : {bvh_layout::full, bvh_layout::compact}) {
      expect_same_answers(*encode_bvh(*build_bvh(mesh.view(), {layout}), digest), mesh);
    }
  }
}

TEST_CASE("Trees that were saved in each version still open") {
  const std::pair<const char*, test_mesh<>> trees[] = {
      {"full_v1.bin", support::stored_mesh()},
      {"compact_v1.bin", support::stored_mesh()},
      {"slabs_v2.bin", support::moved<float>(support::turned_pipes(3), 1)}};
  for (const auto& [name, mesh] : trees) {
    const std::string stored = support::read_whole_file(std::string(COLLIDRA_STORED_TREES) + name);
    const bytes file = copy_of(stored.data(), stored.size());
    if (detail::is_little_endian) {
      expect_same_answers(file, mesh);
    } else {
      CHECK(view_bvh(file.data(), file.size(), mesh.view(), digest).error().code ==
            errc::unsupported_format);
    }
  }
}

TEST_CASE("The checksum is XXH64") {
  unsigned char counting[256];
  for (unsigned i = 0; i < 256; ++i) counting[i] = static_cast<unsigned char>(i);
  // From the reference implementation's xxhsum.
  CHECK(detail::xxh64(counting, 32) == 0xCBF59C5116FF32B4);
  CHECK(detail::xxh64(counting, 256) == 0x1FACBE8406CD904B);
}

TEST_CASE("A stale, foreign or damaged tree is refused") {
  auto mesh = support::stored_mesh();
  bytes file = *encode_bvh(*build_bvh(mesh.view(), {bvh_layout::compact}), digest);
  const auto cause = [&](std::size_t size, const auto& over, const sha256_digest& named = digest) {
    const auto opened = view_bvh(file.data(), size, over.view(), named);
    return opened ? errc{} : opened.error().code;
  };
  CHECK(cause(file.size(), mesh) == errc{});
  CHECK(cause(file.size(), mesh, sha256("abd", 3)) == errc::digest_mismatch);
  CHECK(cause(file.size(), support::quad()) == errc::count_mismatch);
  CHECK(cause(file.size(), support::moved<double>(mesh, 1)) == errc::unsupported_format);
  for (std::size_t size = 0; size < file.size(); ++size) {
    REQUIRE(cause(size, mesh) == (size < 8 ? errc::unknown_format : errc::truncated));
  }
  std::size_t accepted = 0;
  for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
    const auto flip = static_cast<std::uint8_t>(1U << bit % 8);
    file[bit / 8] ^= flip;
    accepted += cause(file.size(), mesh) == errc{};
    file[bit / 8] ^= flip;
  }
  CHECK(accepted == 0);

  bytes shifted = copy_of("x", 1);
  REQUIRE(shifted.append(file.data(), file.size()));
  CHECK(view_bvh(shifted.data() + 1, file.size(), mesh.view(), digest).error().code ==
        errc::invalid_argument);
  mesh.triangles[3][0] = 999;
  CHECK(cause(file.size(), mesh) == errc::bad_index);
}

/// A file with a right checksum, whose nodes each hold the next, down to one leaf.
struct forged_chain {
  static constexpr std::size_t header = 128, node = 224;
  test_mesh<> mesh = support::lone_triangle();
  bytes file = *encode_bvh(*build_bvh(mesh.view(), {bvh_layout::compact}), digest);

  explicit forged_chain(std::size_t depth) {
    file.truncate(header);
    REQUIRE(file.resize((header + depth * node + 32 + 63) / 64 * 64, 0));
    for (std::size_t i = 1; i <= depth; ++i)
      set((i - 1) * node, detail::make_link(i * node, i < depth ? 15 : 1));
  }

  void set(std::size_t offset, std::uint32_t word) {
    std::memcpy(&file[header + offset], &word, 4);
  }

  std::string try_opening() {
    support::update_tree_header(file);
    const auto opened = view_bvh(file.data(), file.size(), mesh.view(), digest);
    return opened ? "opens" : opened.error().message();
  }
};

TEST_CASE("Opening checks every link, every id and the depth") {
  CHECK(forged_chain(64).try_opening() == "opens");
  CHECK(forged_chain(65).try_opening() == "byte 14464: the tree is too deep");

  const auto with = [](std::size_t offset, std::uint32_t word) {
    forged_chain chain(2);
    chain.set(offset, word);
    return chain.try_opening();
  };
  CHECK(with(224, detail::root_link) == "byte 576: a link skips the block that starts here");
  CHECK(with(228, detail::make_link(448, 1)) ==
        "byte 608: a link skips the block that starts here");
  CHECK(with(224, detail::make_link(448, 15)) == "byte 576: a block runs past the end");
  CHECK(with(224, detail::make_link(4800, 1)) == "byte 640: a block runs past the end");
  CHECK(with(224, detail::make_link(480, 1)) ==
        "byte 576: the leaves do not start where the nodes end");
  CHECK(with(224, detail::make_link(448, 9)) ==
        "byte 576: a leaf has no triangles, or more than eight");
  CHECK(with(448 + 28, 1) == "byte 576: a leaf names a triangle that the mesh does not have");
  CHECK(with(224, detail::make_link(448, 2)) ==
        "byte 128: the tree's leaves hold 2 triangles, not 1");
}

TEMPLATE_TEST_CASE("Only a tree with slabs is saved as version 2, whose table is checked", "",
                   float, double) {
  const auto word_at = [](const bytes& file, std::size_t at) {
    std::uint32_t word;
    std::memcpy(&word, &file[at], 4);
    return word;
  };
  const test_mesh<double> aligned = support::pipes(3);
  CHECK(word_at(*encode_bvh(*build_bvh(aligned.view()), digest), 12) == 1);
  const auto mesh = support::moved<TestType>(support::turned_pipes(3), 1);
  for (const bvh_layout layout : {bvh_layout::full, bvh_layout::compact}) {
    const bytes file = *encode_bvh(*build_bvh(mesh.view(), {layout}), digest);
    REQUIRE(word_at(file, 12) == 2);
    expect_same_answers(file, mesh);

    const auto with = [&](std::size_t at, std::uint32_t word) {
      bytes forged = copy_of(file.data(), file.size());
      std::memcpy(&forged[at], &word, 4);
      support::update_tree_header(forged);
      auto opened = view_bvh(forged.data(), forged.size(), mesh.view(), digest);
      return opened ? errc{} : opened.error().code;
    };
    const std::uint32_t table = word_at(file, 80);
    const std::size_t root_entry = 128 + 64 * std::size_t{table};
    const auto last_line = static_cast<std::uint32_t>(file.size() / 64 - 3);
    CHECK(with(root_entry, word_at(file, root_entry)) == errc{});
    for (const std::uint32_t line : {table, last_line, UINT32_MAX})
      CHECK(with(root_entry, line) == errc::malformed);
    for (const std::uint32_t line : {0U, table - 1, table + 1, UINT32_MAX})
      CHECK(with(80, line) == errc::malformed);
    CHECK(with(root_entry, 0) == errc::trailing_data);
    CHECK(with(12, 1) == errc::malformed);
    CHECK(with(12, 3) == errc::unsupported_version);
  }
}

TEST_CASE("Encoding a tree survives a failed allocation") {
  const auto mesh = support::stored_mesh();
  const auto tree = build_bvh(mesh.view());
  support::fail_each_allocation(
      [&](const auto& allocator) { return encode_bvh(*tree, digest, allocator); });
}

}  // namespace bvh_file_test
