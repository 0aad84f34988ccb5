#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>
#include <type_traits>
#include <unordered_map>

namespace routecast::detail {

template <class Place>
concept Hashable =
    std::equality_comparable<Place> && requires(const Place& place) { std::hash<Place>{}(place); };

/// Whether two objects of the type can be recognised as one place: by `std::hash` and `==`, or by their
/// bytes.
template <class Place>
concept Indexable = Hashable<Place> || std::is_trivially_copyable_v<Place>;

/// Numbers places from 0 in order of appearance. A place that is not `Indexable` gets a new number each time.
template <class Place>
class place_index {
 public:
  std::size_t size() const { return size_; }

  std::uint32_t get_index(const Place& place) {
    if constexpr (Indexable<Place>) {
      const auto [entry, inserted] = indices_.try_emplace(make_key(place), size_);
      size_ += inserted ? 1 : 0;
      return entry->second;
    } else {
      return size_++;
    }
  }

 private:
  using bytes = std::array<char, sizeof(Place)>;

  struct hash_bytes {
    std::size_t operator()(const bytes& key) const {
      return std::hash<std::string_view>{}({key.data(), key.size()});
    }
  };

  static decltype(auto) make_key(const Place& place) {
    if constexpr (Hashable<Place>) {
      return place;
    } else {
      Place copy = place;
#if __has_builtin(__builtin_clear_padding)
      __builtin_clear_padding(&copy);  // otherwise equal places may get two numbers, which costs only calls
#endif
      bytes key;
      std::memcpy(key.data(), &copy, sizeof(Place));
      return key;
    }
  }

  std::conditional_t<Hashable<Place>, std::unordered_map<Place, std::uint32_t>,
                     std::unordered_map<bytes, std::uint32_t, hash_bytes>>
      indices_;
  std::uint32_t size_ = 0;
};

}  // namespace routecast::detail
