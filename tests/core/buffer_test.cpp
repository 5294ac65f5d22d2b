#include <collidra/core/buffer.hpp>

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "../support/allocators.hpp"
#include "../support/catch.hpp"

namespace buffer_test {

using collidra::buffer;
using support::arena;
using support::arena_allocator;
using shared = std::shared_ptr<int>;

template <class T>
using arena_buffer = buffer<T, arena_allocator<>>;

template <class T, class Alloc>
std::vector<T> contents(const buffer<T, Alloc>& items) {
  return {items.begin(), items.end()};
}

TEST_CASE("a buffer keeps its elements through every change of size") {
  buffer<int> numbers;
  const int more[] = {2, 3, 4};
  REQUIRE(numbers.append(nullptr, 0));
  REQUIRE(numbers.push_back(1));
  REQUIRE(numbers.append(more, 3));
  REQUIRE(numbers.push_back(numbers[0]));
  REQUIRE(numbers.resize(9, numbers[1]));
  CHECK(contents(numbers) == std::vector<int>{1, 2, 3, 4, 1, 2, 2, 2, 2});

  numbers.truncate(4);
  numbers.pop_back();
  REQUIRE(numbers.shrink_to_fit());
  CHECK(numbers.capacity() == 3);
  CHECK(contents(numbers) == std::vector<int>{1, 2, 3});

  numbers.clear();
  REQUIRE(numbers.shrink_to_fit());
  CHECK(numbers.memory_bytes() == 0);
}

TEST_CASE("a buffer moves elements that point into themselves") {
  buffer<std::string> words;
  for (int i = 0; i < 40; ++i) REQUIRE(words.push_back(std::to_string(i)));
  for (std::size_t i = 0; i < 40; ++i) CHECK(words[i] == std::to_string(i));
}

TEST_CASE("a buffer destroys each element once") {
  const shared token = std::make_shared<int>();
  {
    buffer<shared> owners;
    REQUIRE(owners.resize(5, token));
    REQUIRE(owners.append(&token, 1));
    REQUIRE(owners.resize(100));
    CHECK(token.use_count() == 7);
    REQUIRE(owners.resize(2));
    CHECK(token.use_count() == 3);

    buffer<shared> one;
    REQUIRE(one.push_back(token));
    owners = std::move(one);
    CHECK(token.use_count() == 2);
  }
  CHECK(token.use_count() == 1);
}

TEST_CASE("a buffer aligns what a misaligned allocator gives, and grows by doubling") {
  struct alignas(128) wide {
    int value;
  };
  arena source;
  {
    arena_buffer<wide> items{arena_allocator<>(source)};
    for (int i = 0; i < 64; ++i) {
      REQUIRE(items.push_back({i}));
      REQUIRE(reinterpret_cast<std::uintptr_t>(items.data()) % 128 == 0);
    }
    CHECK(items[37].value == 37);
    CHECK(items.memory_bytes() == source.live_bytes);
    CHECK(source.allocations == 7);
  }
  CHECK(source.live_bytes == 0);
}

TEST_CASE("the default allocator serves blocks of any size") {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  for (const std::size_t size : {huge_page - 64, huge_page, 3 * huge_page + 1}) {
    collidra::buffer<char> block;
    REQUIRE(block.resize(size, 'x'));
    CHECK(block[0] == 'x');
    CHECK(block.back() == 'x');
  }
  CHECK(collidra::default_allocator<int>().allocate(PTRDIFF_MAX / 2) == nullptr);
}

TEST_CASE("a buffer that cannot allocate stays as it was") {
  arena source;
  arena_buffer<int> numbers{arena_allocator<>(source)};
  REQUIRE(numbers.resize(2, 7));
  const auto refuse_next = [&]() -> arena_buffer<int>& {
    source.fail_at = source.allocations;
    return numbers;
  };
  const int extra = 1;
  CHECK_FALSE(refuse_next().push_back(1));
  CHECK_FALSE(refuse_next().reserve(3));
  CHECK_FALSE(refuse_next().resize(3));
  CHECK_FALSE(refuse_next().resize(3, 1));
  CHECK_FALSE(refuse_next().append(&extra, 1));
  CHECK(contents(numbers) == std::vector<int>{7, 7});

  numbers.pop_back();
  CHECK_FALSE(refuse_next().shrink_to_fit());
  CHECK(contents(numbers) == std::vector<int>{7});
}

TEST_CASE("a buffer never asks for a size that overflows") {
  const std::size_t count = GENERATE(SIZE_MAX, SIZE_MAX / 4 + 2, SIZE_MAX / 8 + 1);
  arena source;
  arena_buffer<std::uint32_t> numbers{arena_allocator<>(source)};
  REQUIRE(numbers.push_back(1));
  const std::uint32_t unread = 0;
  CHECK_FALSE(numbers.reserve(count));
  CHECK_FALSE(numbers.resize(count));
  CHECK_FALSE(numbers.append(&unread, count));
  CHECK(source.allocations == 1);
}

TEST_CASE("a buffer takes its allocator along when it moves") {
  arena first;
  arena second;
  {
    arena_buffer<int> from{arena_allocator<>(first)};
    arena_buffer<int> to{arena_allocator<>(second)};
    REQUIRE(from.push_back(1));
    REQUIRE(to.push_back(2));
    to = std::move(from);
    CHECK(second.live_bytes == 0);
    CHECK(to.get_allocator().source == &first);
    CHECK(to[0] == 1);
  }
  CHECK(first.live_bytes == 0);
}

// Throws, as std::pmr does, where the arena would return null.
class throwing_resource : public std::pmr::memory_resource {
public:
  arena source;

private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = arena_allocator<>(source).allocate(bytes);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override {
    arena_allocator<>(source).deallocate(static_cast<char*>(memory), bytes);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

TEST_CASE("an allocator's exception passes through a buffer, and nothing leaks") {
  const shared token = std::make_shared<int>();
  throwing_resource memory;
  memory.source.fail_at = 1;
  {
    buffer<shared, std::pmr::polymorphic_allocator<std::byte>> owners(&memory);
    REQUIRE(owners.resize(2, token));
    CHECK_THROWS_AS(owners.push_back(token), std::bad_alloc);
    CHECK(contents(owners) == std::vector<shared>{token, token});
  }
  CHECK(token.use_count() == 1);
  CHECK(memory.source.live_bytes == 0);
}

// The fourth one alive cannot be made.
struct scarce {
  static inline int alive = 0;

  scarce() {
    if (alive == 3) throw std::bad_alloc();
    ++alive;
  }
  scarce(const scarce& /*other*/) : scarce() {}
  ~scarce() { --alive; }
};

TEST_CASE("an element's exception passes through a buffer, and nothing leaks") {
  CHECK_THROWS_AS(buffer<scarce>().resize(5), std::bad_alloc);
  CHECK(std::exchange(scarce::alive, 0) == 0);
  CHECK_THROWS_AS(buffer<scarce>().resize(5, scarce()), std::bad_alloc);
  CHECK(scarce::alive == 0);
}

// The third one made throws, and there is nothing to destroy.
struct third_throws {
  static inline int made = 0;

  third_throws() {
    if (++made == 3) throw std::bad_alloc();
  }
};

TEST_CASE("a buffer of plain elements keeps its size when making one throws") {
  buffer<third_throws> elements;
  REQUIRE(elements.resize(1));
  CHECK_THROWS_AS(elements.resize(5), std::bad_alloc);
  CHECK(elements.size() == 1);
}

}  // namespace buffer_test
