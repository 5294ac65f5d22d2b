// The facets and edges of a hull that could give a shorter way out than the best so far.
//
// If any point of the other hull lies deeper than that under a facet, the facet is closed. If one
// point does so under both facets at an edge, so is every axis between their normals. Two points
// that lie well apart leave only a few of each open.

/// Some of a hull's facets or edges.
class feature_list {
public:
  /// Bit `i` stands for number `first + i`.
  COLLIDRA_INLINE void add(std::uint64_t set, unsigned first) {
    // Four at a time, so that the end of the loop is seldom mispredicted.
    do {
      add_lowest(set, first);
      add_lowest(set, first);
      add_lowest(set, first);
      add_lowest(set, first);
    } while (set != 0);
  }

  COLLIDRA_INLINE unsigned size() const { return count_; }

  /// Past the end it gives the first, to fill a group of four.
  COLLIDRA_INLINE unsigned operator[](unsigned place) const {
    return numbers_[place & (0 - unsigned{place < count_})];
  }

private:
  /// From an empty set it writes a number that does not count.
  COLLIDRA_INLINE void add_lowest(std::uint64_t& set, unsigned first) {
    std::uint64_t padded = set | std::uint64_t{1} << 63;
    numbers_[count_] = static_cast<std::uint16_t>(first + take_lowest_bit(padded));
    count_ += unsigned{set != 0};
    set &= set - 1;
  }

  std::uint16_t numbers_[3 * most_scanned_points];
  unsigned count_ = 0;
};

class open_features {
public:
  COLLIDRA_INLINE explicit open_features(const hull_view& hull) : hull_(hull) {}

  feature_list facets, edges;

  /// Returns the facet that the point is highest over.
  COLLIDRA_INLINE std::uint32_t set_first_point(const dvec3& point) {
    const quad_vec at = four(point);
    quad top = four(-infinity<double>);
    double* heights = heights_[0];
    const double* number = scanned_numbers.of;
    for (const plane_block& block : hull_.planes) {
      const quad height = plane_heights(block, at);
      height.store(heights);
      top = maximum(top, with_last_bits(height, four(*number++)));
      heights += 4;
    }
    const quad all = greatest(top);
    const auto block = static_cast<std::uint32_t>(bit_cast<std::uint64_t>(slot_of(all, 0)) & 63);
    const std::uint32_t facet = 4 * block + lowest_bit(bits(all <= top) | 8);
    return facet < hull_.facet_count ? facet : 0;  // Spare lanes repeat the first.
  }

  /// Takes the second point. `gap` is minus the best depth so far.
  COLLIDRA_INLINE void list_facets(const dvec3& point, double gap) {
    const quad_vec at = four(point);
    const plane_block* planes = hull_.planes.data();
    for (unsigned first = 0; first < hull_.facet_count; first += 64) {
      std::uint64_t open = 0;
      for (std::size_t block = end_block(first); block-- > first / 4;) {
        const quad height = plane_heights(planes[block], at);
        height.store(heights_[1] + 4 * block);
        open = open << 4 | bits(four(gap) < minimum(height, quad::load(heights_[0] + 4 * block)));
      }
      facets.add(without_spares(open, first), first);
    }
  }

  /// The gap is best narrowed by the facets first.
  COLLIDRA_INLINE void list_edges(double gap) {
    edge_set of_first{}, of_second{};
    for (unsigned first = 0; first < hull_.facet_count; first += 64) {
      std::uint64_t by_first = 0, by_second = 0;
      for (std::size_t block = end_block(first); block-- > first / 4;) {
        by_first = by_first << 4 | bits(four(gap) < quad::load(heights_[0] + 4 * block));
        by_second = by_second << 4 | bits(four(gap) < quad::load(heights_[1] + 4 * block));
      }
      add_outlines(without_spares(by_first, first), first, of_first);
      add_outlines(without_spares(by_second, first), first, of_second);
    }
    edges.add(of_first.words[0] & of_second.words[0], 0);
    edges.add(of_first.words[1] & of_second.words[1], 64);
    if (hull_.edge_count > 128) edges.add(of_first.words[2] & of_second.words[2], 128);
  }

private:
  /// Of the 64 facets from `first` on.
  COLLIDRA_INLINE std::size_t end_block(unsigned first) const {
    return minimum(hull_.planes.size(), first / 4 + 16);
  }

  COLLIDRA_INLINE std::uint64_t without_spares(std::uint64_t set, unsigned first) const {
    return set & ~std::uint64_t{0} >> (64 - minimum(hull_.facet_count - first, 64));
  }

  COLLIDRA_INLINE void add_outlines(std::uint64_t set, unsigned first, edge_set& to) const {
    while (set != 0) {
      const auto& [a, b, c] = hull_.outlines[first + take_lowest_bit(set)].words;
      to = {{to.words[0] | a, to.words[1] | b, to.words[2] | c}};
    }
  }

  const hull_view& hull_;
  double heights_[2][2 * most_scanned_points];  ///< Of each point, over each facet.
};
