// How large a file may be. A reader throws `limit_error` past one of these, and tests each before it builds
// what the limit is for. The limits of a problem, however it is made, are in model/validate.hpp.
#pragma once

#include <cstddef>

namespace routecast {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

inline constexpr std::size_t max_file_bytes = 1024 * mebibyte;
/// A pipe or device does not tell its size, so this much is held before an endless one is refused.
inline constexpr std::size_t max_stream_bytes = 256 * mebibyte;

// Text other than JSON
inline constexpr std::size_t max_lines = 50'000'000;
inline constexpr std::size_t max_line_bytes = 16 * mebibyte;
inline constexpr std::size_t max_benchmark_lines = 2'000'000;
inline constexpr std::size_t max_title_lines = 1000;  ///< above a CSV file's header row
inline constexpr std::size_t max_csv_columns = 16'384;
inline constexpr std::size_t max_trip_rows = 1'000'000;

// JSON
inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = 30'000'000;
inline constexpr std::size_t max_json_entries = 2'000'000;  ///< of one list or object
inline constexpr std::size_t max_event_bytes = mebibyte;    ///< of a line for the dispatch process

// Problems in any format
inline constexpr std::size_t max_matrix_places = 5000;
inline constexpr std::size_t max_sites = 10'000;  ///< of depots, and of stations
inline constexpr std::size_t max_skills = 64;
/// Each vehicle of an e-ADARP file may end at each end depot, and this limits those pairs.
inline constexpr std::size_t max_depot_choices = 25'000'000;

inline constexpr std::size_t max_npy_header_bytes = 65'535;

}  // namespace routecast
