#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace routecast {

/// What a request takes up or a vehicle holds, in up to four whole-number dimensions that the user names:
/// seats and wheelchair places, say. `load{2}` is two of the first and none of the others.
class load {
 public:
  static constexpr std::size_t dimensions = 4;
  static constexpr std::int32_t max_amount = 1'000'000'000;  // two of these still add up in 32 bits

  constexpr load(std::int32_t first = 0, std::int32_t second = 0, std::int32_t third = 0,
                 std::int32_t fourth = 0)
      : amounts_{first, second, third, fourth} {}

  static constexpr load largest() { return {max_amount, max_amount, max_amount, max_amount}; }

  constexpr std::int32_t operator[](std::size_t dimension) const { return amounts_[dimension]; }

  constexpr bool fits_in(const load& room) const {
    std::int32_t signs = 0;
    for (std::size_t d = 0; d < dimensions; ++d) signs |= room[d] - amounts_[d];
    return signs >= 0;
  }

  friend constexpr load operator+(const load& a, const load& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  }
  friend constexpr load operator-(const load& a, const load& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
  }
  friend constexpr bool operator==(const load&, const load&) = default;

 private:
  std::array<std::int32_t, dimensions> amounts_;
};

}  // namespace routecast
