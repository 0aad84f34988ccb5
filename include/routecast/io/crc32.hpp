#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace routecast::detail {

/// Entry `[k][b]` is the CRC remainder of the byte `b` followed by `k` zero bytes.
inline constexpr auto crc32_tables = [] {
  constexpr std::uint32_t reflected_polynomial = 0xEDB88320U;
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit)
        remainder = (remainder >> 1U) ^ ((remainder & 1U) * reflected_polynomial);
      table[byte] = remainder;
    }
  }
  return tables;
}();

/// Returns the CRC-32 of `bytes`, as zlib's `crc32` does. Processes eight bytes a step (slicing-by-8).
constexpr std::uint32_t compute_crc32(std::string_view bytes) {
  std::uint32_t remainder = 0xFFFFFFFFU;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const auto look_up = [&](std::size_t index, std::uint32_t carry) {
      return crc32_tables[7 - index][(static_cast<unsigned char>(bytes[index]) ^ carry) & 0xFFU];
    };
    remainder = look_up(4, 0) ^ look_up(5, 0) ^ look_up(6, 0) ^ look_up(7, 0) ^ look_up(0, remainder) ^
                look_up(1, remainder >> 8U) ^ look_up(2, remainder >> 16U) ^ look_up(3, remainder >> 24U);
  }
  for (const char byte : bytes)
    remainder = (remainder >> 8U) ^ crc32_tables[0][(static_cast<unsigned char>(byte) ^ remainder) & 0xFFU];
  return ~remainder;
}

/// Appends the CRC-32 of `bytes` to it, as four little-endian bytes.
inline void append_crc32(std::string& bytes) {
  const std::uint32_t checksum = compute_crc32(bytes);
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(checksum >> shift);
}

/// Returns whether `bytes` ends with the checksum that `append_crc32` appends.
constexpr bool has_valid_crc32(std::string_view bytes) {
  constexpr std::uint32_t residue = 0x2144DF1CU;  // the CRC-32 of any message followed by its own CRC-32
  return bytes.size() >= 4 && compute_crc32(bytes) == residue;
}

}  // namespace routecast::detail
