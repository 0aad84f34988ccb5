#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "routecast/core/random.hpp"
#include "routecast/cost/byte_lanes.hpp"
#include "routecast/cost/byte_legs.hpp"

namespace routecast::detail {

/// 32 routes through the same requests, one in each byte lane.
///
/// Every route inserts or removes the same request at the same time, each in its own best place. All lanes
/// then want legs from one row of the table, which a byte shuffle fetches at once. The arithmetic is in whole
/// numbers, so the routes are the same on every processor.
class simd_route_batch {
 public:
  static constexpr std::size_t lanes = 32;
  using lane_lengths = std::array<std::int16_t, lanes>;

  explicit simd_route_batch(const byte_legs& legs) : legs_(legs) {
    stop_[0].fill(static_cast<std::uint8_t>(legs.depot()));
    stop_[1] = stop_[0];
    leg_[1].fill(legs.from(legs.depot())[legs.depot()]);
  }

  void insert(std::size_t request) { insert_by_size(request, no_noise); }

  /// Inserts with prices disturbed differently in each lane, which is what makes the routes differ.
  void scatter(std::size_t request, random_engine& random) {
    insert_by_size(request, random.below(noise_period));
  }

  void remove(std::size_t request) {
    using xsimd::select;
    const std::size_t end = end_ -= 2;
    lane_bytes first_join;
    lane_bytes second_join;
    for (std::size_t lane = 0; lane < lanes; lane += byte_batch::size) {
      const byte_batch pickup = every_lane(2 * request);
      const byte_batch dropoff = every_lane(2 * request + 1);
      auto past_pickup = pickup == dropoff;
      auto past_dropoff = past_pickup;
      byte_batch first = every_lane(end + 1);
      byte_batch second = first;
      for (std::size_t at = 1; at <= end; ++at) {
        past_pickup = past_pickup | (stop_[at].load(lane) == pickup);
        past_dropoff = past_dropoff | (stop_[at + 1].load(lane) == dropoff);
        first = first + xsimd::bitwise_cast(past_pickup);  // true is -1
        second = second + xsimd::bitwise_cast(past_dropoff);
        for (lane_bytes* row : {&stop_[at], &leg_[at]}) {
          row->store(lane, select(past_dropoff, row[2].load(lane),
                                  select(past_pickup, row[1].load(lane), row[0].load(lane))));
        }
      }
      first_join.store(lane, first);
      second_join.store(lane, second);
    }
    // The legs that close the gaps lie in a different row for each lane.
    const std::uint8_t* legs = legs_.from(0);
    const std::size_t nodes = legs_.nodes();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t first = first_join[lane];
      const std::size_t second = second_join[lane];
      const std::uint8_t first_leg = legs[stop_[first - 1][lane] * nodes + stop_[first][lane]];
      const std::uint8_t second_leg = legs[stop_[second - 1][lane] * nodes + stop_[second][lane]];
      leg_[first][lane] = first_leg;
      leg_[second][lane] = second_leg;
    }
  }

  /// Keeps each route that is no longer than the one last kept in its lane, and puts the others back.
  const lane_lengths& keep_improvements() {
    const std::size_t end = end_;
    lane_lengths lengths{};
    for (std::size_t at = 1; at <= end; ++at) {
      for (std::size_t lane = 0; lane < lanes; ++lane)
        lengths[lane] = static_cast<std::int16_t>(lengths[lane] + leg_[at][lane]);
    }
    if (!kept_any_) {
      std::copy_n(stop_.begin(), end + 1, kept_stop_.begin());
      std::copy_n(&leg_[1], end, &kept_leg_[1]);
      kept_any_ = true;
      return kept_lengths_ = lengths;
    }
    lane_bytes worse;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      worse[lane] = lengths[lane] > kept_lengths_[lane] ? 1 : 0;
      kept_lengths_[lane] = std::min(lengths[lane], kept_lengths_[lane]);
    }
    for (std::size_t lane = 0; lane < lanes; lane += byte_batch::size) {
      const auto undo = worse.load(lane) == every_lane(1);
      const auto settle = [&](lane_bytes& now, lane_bytes& kept) {
        const byte_batch chosen = xsimd::select(undo, kept.load(lane), now.load(lane));
        now.store(lane, chosen);
        kept.store(lane, chosen);
      };
      for (std::size_t at = 1; at <= end; ++at) {
        settle(stop_[at], kept_stop_[at]);
        settle(leg_[at], kept_leg_[at]);
      }
    }
    return kept_lengths_;
  }

  std::uint8_t stop(std::size_t lane, std::size_t position) const { return stop_[position + 1][lane]; }

 private:
  struct alignas(lanes) lane_bytes : std::array<std::uint8_t, lanes> {
    byte_batch load(std::size_t lane) const { return byte_batch::load_aligned(data() + lane); }
    void store(std::size_t lane, byte_batch value) { value.store_aligned(data() + lane); }
  };
  using rows = std::array<lane_bytes, max_predicted_nodes + 2>;

  /// The legs to and from a new stop, were it put in each gap. Gap g lies before stop g.
  struct detours {
    std::array<byte_batch, max_predicted_nodes + 2> in, out;
  };
  struct chosen_gaps {
    byte_batch pickup, dropoff;
  };

  static constexpr std::size_t noise_period = 1024;
  static constexpr std::size_t no_noise = noise_period;
  static constexpr auto noise = [] {
    std::array<std::uint8_t, noise_period + 3 * lanes> bytes{};
    random_engine random(0);
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random.below(100));
    return bytes;
  }();

  void insert_by_size(std::size_t request, std::size_t noise_at) {
    for (std::size_t lane = 0; lane < lanes; lane += byte_batch::size) {
      detours pickup;
      detours dropoff;
      const std::size_t stops = legs_.depot();
      const chosen_gaps gaps = stops <= 16   ? choose<1>(lane, request, noise_at, pickup, dropoff)
                               : stops <= 32 ? choose<2>(lane, request, noise_at, pickup, dropoff)
                                             : choose<0>(lane, request, noise_at, pickup, dropoff);
      splice(lane, request, gaps, pickup, dropoff);
    }
    end_ += 2;
  }

  /// Finds the cheapest pair of gaps in one pass, by carrying the cheapest pickup so far. Sums saturate,
  /// which blurs only prices that are too high to win.
  template <std::size_t Chunks>
  chosen_gaps choose(std::size_t lane, std::size_t request, std::size_t noise_at, detours& pickup,
                     detours& dropoff) const {
    using xsimd::min, xsimd::sadd, xsimd::select, xsimd::ssub;
    const std::size_t end = end_;
    const std::size_t depot = legs_.depot();
    const std::size_t chunks = (depot + 15) / 16;
    const bool symmetric = legs_.symmetric();
    const std::array from{legs_.from(2 * request), legs_.from(2 * request + 1)};
    const std::array to{legs_.to(2 * request), legs_.to(2 * request + 1)};
    const byte_batch ride = every_lane(from[0][2 * request + 1]);

    byte_batch to_pickup = every_lane(legs_.from(depot)[2 * request]);
    byte_batch to_dropoff = every_lane(legs_.from(depot)[2 * request + 1]);
    byte_batch best = every_lane(255);
    byte_batch best_pickup = best;
    byte_batch here = every_lane(1);
    byte_batch best_pickup_gap = here;
    chosen_gaps chosen{here, here};
    const auto price = [&](std::size_t gap, byte_batch from_pickup, byte_batch from_dropoff) {
      pickup.in[gap] = to_pickup;
      pickup.out[gap] = from_pickup;
      dropoff.in[gap] = to_dropoff;
      dropoff.out[gap] = from_dropoff;
      const auto detour = [&, old = leg_[gap].load(lane)](byte_batch added, std::size_t kind) {
        if (noise_at == no_noise) return ssub(added, old);
        const std::size_t at = (noise_at + 97 * gap) % noise_period + kind * lanes + lane;
        return sadd(ssub(added, old), byte_batch::load_unaligned(&noise[at]));
      };
      const byte_batch together = detour(sadd(sadd(to_pickup, ride), from_dropoff), 0);
      const byte_batch cost = min(together, sadd(best_pickup, detour(sadd(to_dropoff, from_dropoff), 1)));
      best = min(best, cost);
      chosen.pickup = select(best == cost, select(cost == together, here, best_pickup_gap), chosen.pickup);
      chosen.dropoff = select(best == cost, here, chosen.dropoff);
      const byte_batch pickup_alone = detour(sadd(to_pickup, from_pickup), 2);
      best_pickup = min(best_pickup, pickup_alone);
      best_pickup_gap = select(best_pickup == pickup_alone, here, best_pickup_gap);
      here = here + every_lane(1);
    };
    for (std::size_t gap = 1; gap < end; ++gap) {
      const byte_batch next = stop_[gap].load(lane);
      const byte_batch from_pickup = look_up<Chunks>(from[0], chunks, next);
      const byte_batch from_dropoff = look_up<Chunks>(from[1], chunks, next);
      price(gap, from_pickup, from_dropoff);
      to_pickup = symmetric ? from_pickup : look_up<Chunks>(to[0], chunks, next);
      to_dropoff = symmetric ? from_dropoff : look_up<Chunks>(to[1], chunks, next);
    }
    price(end, every_lane(from[0][depot]), every_lane(from[1][depot]));
    return chosen;
  }

  void splice(std::size_t lane, std::size_t request, chosen_gaps gaps, const detours& pickup,
              const detours& dropoff) {
    using xsimd::select;
    // Goes from the back, so that each row is read before it is written.
    const auto put = [&](std::size_t node, std::size_t end, byte_batch gap, const auto& in, const auto& out) {
      byte_batch here = every_lane(end);
      byte_batch stop = stop_[end].load(lane);
      byte_batch leg = leg_[end].load(lane);
      auto moved = here == every_lane(end);  // true
      for (std::size_t at = end; at > 0; --at) {
        const auto split = here == gap;
        const byte_batch old_stop = stop_[at].load(lane);
        const byte_batch old_leg = leg_[at].load(lane);
        stop_[at + 1].store(lane, select(moved, old_stop, stop));
        leg_[at + 1].store(lane, select(split, out(at), select(moved, old_leg, leg)));
        stop = select(split, every_lane(node), old_stop);
        leg = select(split, in(at), old_leg);
        moved = moved ^ split;
        here = here - every_lane(1);
      }
      stop_[1].store(lane, stop);
      leg_[1].store(lane, leg);
    };
    const std::size_t end = end_;
    put(
        2 * request + 1, end, gaps.dropoff, [&](std::size_t gap) { return dropoff.in[gap]; },
        [&](std::size_t gap) { return dropoff.out[gap]; });
    const auto adjacent = gaps.pickup == gaps.dropoff;
    const byte_batch ride = every_lane(legs_.from(2 * request)[2 * request + 1]);
    put(
        2 * request, end + 1, gaps.pickup, [&](std::size_t gap) { return pickup.in[std::min(gap, end)]; },
        [&](std::size_t gap) { return select(adjacent, ride, pickup.out[std::min(gap, end)]); });
  }

  const byte_legs& legs_;
  std::size_t end_ = 1;  // rows 0 and end_ hold the depot; leg_[i] leads into stop_[i]
  bool kept_any_ = false;
  lane_lengths kept_lengths_;
  rows stop_, leg_, kept_stop_, kept_leg_;
};

}  // namespace routecast::detail
