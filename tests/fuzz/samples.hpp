// Small files of each text format, which between them use all of its parts.
#pragma once

#include <string>

#include "routecast/io/text_file.hpp"

namespace fuzz::sample {

inline std::string make_cordeau() {
  return "2 1 480 3 30\n0 0 0 0 0 0 480\n1 3 4 2 1 0 100\n2 3 8 2 -1 20 35\n";
}

inline std::string make_li_lim() {
  return "2\t200\t0\n0 0 0 0 0 900 0 0 0\n1 3 8 -10 0 90 5 2 0\n2 3 4 10 0 50 5 0 1\n";
}

inline std::string make_eadarp() {
  return "1 1 1 1 1 2 100\n1 3 4 1 1 0 100\n2 3 8 1 -1 20 35\n3 0 0 0 0 0 100\n4 0 0 0 0 0 100\n5 0 0 0 0 0 "
         "100\n"
         "6 0 0 0 0 0 100\n7 1 1 0 0 0 100\n3\n4\n5\n6\n7\n30\n3\n9\n10\n0.5\n0.25\n0.1\n0.75 0.25\n";
}

inline std::string tsppd(const std::string& weights = "EDGE_WEIGHT_TYPE: EUC_2D\n") {
  return "NAME: tiny\nDIMENSION : 4\n" + weights +
         "NODE_COORD_SECTION\n+0 0 0\n-0 0 1\n+1 3 4\n-1 9 1\nPRECEDENCE_SECTION\n+0 -0\n+1 -1\nEOF\n";
}

inline std::string problem_with_matrix() {
  return routecast::read_file(ROUTECAST_SOURCE_DIR "/tests/io/every_key.json");
}

inline std::string problem_with_coordinates() {
  return routecast::read_file(ROUTECAST_SOURCE_DIR "/examples/data/two_vans.json");
}

}  // namespace fuzz::sample
