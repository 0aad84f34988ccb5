// The checksum of a JSON document. Saved states store it, so the algorithm is part of their format.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "routecast/core/format.hpp"

namespace routecast::detail {

/// A bijection in each argument, so that changing one word of a sequence always changes its hash.
constexpr std::uint64_t combine_hash(std::uint64_t hash, std::uint64_t word) {
  hash = (std::rotl(hash, 23) ^ word) * 0xd6e8feb86659fd93U + 1;
  hash = (hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93U;
  return hash ^ (hash >> 32U);
}

constexpr std::uint64_t hash_string(std::string_view text) {
  std::uint64_t hash = combine_hash('s', text.size());
  for (const char byte : text) hash = combine_hash(hash, static_cast<unsigned char>(byte));
  return hash;
}

/// Hashes a `nlohmann::json` or `ordered_json`. If it is an object, the member `excluded_key` is skipped.
template <class Json>
std::uint64_t hash_json(const Json& value, const char* excluded_key = nullptr) {
  if (value.is_object()) {
    std::uint64_t sum = 0;  // commutative, so that the order of the keys does not matter
    for (auto member = value.begin(); member != value.end(); ++member) {
      if (excluded_key == nullptr || member.key() != excluded_key)
        sum += combine_hash(hash_string(member.key()), hash_json(*member));
    }
    return combine_hash('o', sum);
  }
  if (value.is_array()) {
    std::uint64_t hash = combine_hash('a', value.size());
    for (const Json& element : value) hash = combine_hash(hash, hash_json(element));
    return hash;
  }
  if (value.is_string()) return hash_string(value.template get_ref<const std::string&>());
  if (value.is_boolean()) return combine_hash('b', value.template get<bool>() ? 1 : 0);
  if (value.is_number()) {
    const auto number = value.template get<double>();
    // A double cannot tell larger integers apart.
    if (value.is_number_integer() && std::abs(number) >= 0x1p53)
      return combine_hash(number < 0 ? '-' : '+', value.template get<std::uint64_t>());
    if (std::isfinite(number)) return combine_hash('d', std::bit_cast<std::uint64_t>(number + 0.0));
  }
  return combine_hash('n', 0);  // null, which is also how a non-finite number is serialised
}

/// Returns 16 hexadecimal digits that cover `salt` and every key and value of `document`, except its own
/// member "checksum". Whitespace, key order and the notation of a number (2 or 2.0) do not affect them.
/// This detects damage, and is no defence against deliberate edits.
template <class Json>
std::string compute_json_checksum(const Json& document, std::string_view salt = {}) {
  return fmt::format("{:016x}", combine_hash(hash_string(salt), hash_json(document, "checksum")));
}

}  // namespace routecast::detail
