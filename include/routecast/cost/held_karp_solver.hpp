// The dynamic program behind the exact solvers (Psaraftis 1980), for one problem or one in each vector lane.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

namespace routecast::detail {

/// The most jobs whose table can be within the exact solvers' limit of size.
inline constexpr std::size_t max_subset_jobs = 22;

/// The room for one cell of each state in a block. Padding keeps long rows out of each other's cache sets.
constexpr std::size_t row_cells(std::size_t begun) {
  return (std::size_t{1} << begun) + (begun > 6 ? 18 : 0);
}

/// The size of the table: 3^requests * 2^aboard states, each with a cell for every job begun.
constexpr std::size_t subset_cells(std::size_t requests, std::size_t aboard) {
  std::size_t cells = 0;
  std::size_t blocks = 1;
  for (std::size_t picked = 0; picked <= requests; ++picked) {
    cells += blocks * (picked + aboard) * row_cells(picked + aboard);
    blocks = blocks * (requests - picked) / (picked + 1);
  }
  return cells;
}

/// Finds the cheapest way to reach each state: the jobs begun, those of them finished, and the one touched
/// last. Nodes are numbered as in `leg_table`. `Value` is a number, or a vector of them.
///
/// States with the same jobs begun form a block. It has a row for each job touched last, indexed by the
/// finished jobs' bits squeezed together, so memory is walked in order and the inner loop is unrolled.
template <class Value, std::size_t Unrolled = 10, std::size_t MostJobs = max_subset_jobs>
struct held_karp_solver {
  using job_set = std::uint32_t;

  std::size_t requests;
  std::size_t jobs;
  const Value* legs;      ///< [from * nodes + to]
  const Value* overload;  ///< for each set of jobs aboard, 0 or infinity; null with no capacity
  Value* cells;           ///< subset_cells(requests, aboard) of them
  std::uint32_t* blocks;  ///< 2^requests of them: where each block begins

  void run() const {
    std::uint32_t size = 0;
    for (job_set picked = 0; picked < bit(requests); ++picked) {
      blocks[picked] = size;
      const std::size_t begun = count(picked | aboard());
      size += static_cast<std::uint32_t>(begun * row_cells(begun));
    }
    if (jobs > requests) {
      // No move leads to the pickup of a rider aboard, so those cells would never be written.
      std::fill_n(cells, size, Value(std::numeric_limits<float>::infinity()));
      cells[0] = Value(0.0F);
    } else {
      for (std::size_t job = 0; job < jobs; ++job) *state(bit(job), 0) = leg(2 * jobs, 2 * job);
    }
    for (job_set picked = jobs > requests ? 0 : 1; picked < bit(requests); ++picked)
      expand_unrolled<1>(picked | aboard());
  }

  /// Writes the best route's nodes, which are meaningless if the result is false: there is none.
  /// `read` takes the wanted lane from a Value.
  template <class Read>
  bool trace(std::span<std::uint8_t> order, Read read) const {
    job_set begun = bit(jobs) - 1;
    job_set finished = begun;
    std::size_t next = 2 * jobs;
    for (std::size_t position = order.size(); position-- > 0;) {
      const Value* cell = state(begun, finished);
      const std::size_t row = row_cells(count(begun));
      auto best = std::numeric_limits<std::remove_cvref_t<decltype(read(*cell))>>::infinity();
      std::size_t last = next;
      for (job_set rest = begun; rest != 0; rest &= rest - 1) {
        const std::size_t node = 2 * first(rest) + ((finished >> first(rest)) & 1U);
        const auto cost = read(*cell) + read(leg(node, next));
        cell += row;
        last = cost < best ? node : last;
        best = std::min(best, cost);
      }
      if (last == next) return false;
      finished &= ~bit(last / 2);
      begun &= ~(bit(last / 2) * static_cast<job_set>(1 - last % 2));
      order[position] = static_cast<std::uint8_t>(next = last);
    }
    return true;
  }

 private:
  static job_set bit(std::size_t job) { return job_set{1} << job; }
  static std::size_t count(job_set set) { return static_cast<std::size_t>(std::popcount(set)); }
  static std::size_t first(job_set set) { return static_cast<std::size_t>(std::countr_zero(set)); }
  job_set aboard() const { return bit(jobs) - bit(requests); }
  const Value& leg(std::size_t from, std::size_t to) const { return legs[from * (2 * jobs + 1) + to]; }

  Value* state(job_set begun, job_set finished) const {
    std::size_t index = 0;
    std::size_t rank = 0;
    for (job_set rest = begun; rest != 0; rest &= rest - 1)
      index |= ((finished >> first(rest)) & 1U) << rank++;
    return cells + blocks[begun & ~aboard()] + index;
  }

  template <std::size_t Width>
  void expand_unrolled(job_set begun) const {
    if constexpr (Width > Unrolled) {
      if constexpr (MostJobs > Unrolled) expand<MostJobs>(begun, count(begun));
    } else if (count(begun) == Width) {
      expand<Width>(begun, std::integral_constant<std::size_t, Width>{});
    } else {
      expand_unrolled<Width + 1>(begun);
    }
  }

  /// Makes every move out of a block. Each cell has one state that leads to it, so is written once.
  template <std::size_t Room, class Width>
  void expand(job_set begun, Width width) const {
    using std::min;
    struct pickup_move {
      std::size_t node;
      std::size_t low_bits;  // the finished jobs that keep their rank in the next block
      Value* target;
    };
    std::array<pickup_move, MostJobs> pickups;
    std::size_t waiting = 0;
    for (job_set rest = (bit(requests) - 1) & ~begun; rest != 0; rest &= rest - 1) {
      const std::size_t job = first(rest);
      const std::size_t rank = count(begun & (bit(job) - 1));
      pickups[waiting++] = {2 * job, bit(rank) - 1,
                            cells + blocks[(begun | bit(job)) & ~aboard()] + rank * row_cells(width + 1)};
    }
    std::array<std::size_t, Room> pickup_node;
    job_set ranked = begun;
    for (std::size_t rank = 0; rank < width; ++rank, ranked &= ranked - 1)
      pickup_node[rank] = 2 * first(ranked);

    const std::size_t nodes = 2 * jobs + 1;
    std::array<const Value*, Room> row;
    Value* const block = cells + blocks[begun & ~aboard()];
    const Value* const first_row = legs + pickup_node[0] * nodes;
    const job_set others = begun & (begun - 1);
    job_set finished = 0;
    // Two states at a time, before and after the first job's drop-off, since they share all other legs.
    for (job_set index = 0; index < bit(width); index += 2, finished = (finished - others) & others) {
      std::array<Value, Room> before, after;
      before[0] = block[index];
      Value dropped = before[0] + first_row[pickup_node[0] + 1];
      for (std::size_t rank = 1; rank < width; ++rank) {
        before[rank] = block[rank * row_cells(width) + index];
        after[rank] = block[rank * row_cells(width) + index + 1];
        row[rank] = legs + (pickup_node[rank] + ((index >> rank) & 1U)) * nodes;
        dropped = min(dropped, before[rank] + row[rank][pickup_node[0] + 1]);
      }
      if (overload != nullptr) dropped += overload[begun & ~finished];
      block[index + 1] = after[0] = dropped;
      const auto move_to = [&](std::size_t node, Value& from_before, Value& from_after) {
        Value one = before[0] + first_row[node];
        Value other = after[0] + first_row[nodes + node];
        for (std::size_t rank = 1; rank < width; ++rank) {
          one = min(one, before[rank] + row[rank][node]);
          other = min(other, after[rank] + row[rank][node]);
        }
        from_before = overload != nullptr ? one + overload[begun & ~finished] : one;
        from_after = overload != nullptr ? other + overload[others & ~finished] : other;
      };
      for (std::size_t move = 0; move < waiting; ++move) {
        const auto& [node, low_bits, target] = pickups[move];
        Value* const cell = target + index + (index & ~low_bits);
        move_to(node, cell[0], cell[low_bits == 0 ? 2 : 1]);
      }
      for (job_set riding = (bit(width) - 2) & ~index; riding != 0; riding &= riding - 1) {
        const std::size_t rank = first(riding);
        Value* const cell = block + rank * row_cells(width) + (index | bit(rank));
        move_to(pickup_node[rank] + 1, cell[0], cell[1]);
      }
    }
  }
};

}  // namespace routecast::detail
