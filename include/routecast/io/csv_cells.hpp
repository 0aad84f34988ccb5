// Splits one CSV record into cells.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <tao/pegtl.hpp>
#include <vector>

#include "routecast/io/limits.hpp"

namespace routecast {

inline constexpr std::array csv_separators{',', ';', '\t', '|'};

enum class csv_record_status : std::uint8_t {
  complete,
  open_quote,  ///< The record ends inside a quoted cell, which may continue on the next line.
  malformed    ///< A quoted cell spans lines, and other text follows its closing quote.
};

namespace detail::csv_grammar {

namespace peg = tao::pegtl;

// RFC 4180, with padding around cells. A quote is special only at the start of a cell, so 24" is plain
// text. So is "Big" Joe, where the closing quote does not end the cell.
struct quote : peg::one<'"'> {};
struct quoted_text : peg::star<peg::sor<peg::not_one<'"'>, peg::two<'"'>>> {};
struct open_cell : peg::seq<quote, quoted_text, peg::eof> {};
template <char Separator>
struct padding : peg::star<peg::not_at<peg::one<Separator>>, peg::blank> {};
template <char Separator>
struct quoted_cell
    : peg::seq<quote, quoted_text, quote, padding<Separator>, peg::not_at<peg::not_one<Separator>>> {};
template <char Separator>
struct plain_cell : peg::star<peg::not_one<Separator, '\n'>> {};
template <char Separator>
struct cell
    : peg::seq<padding<Separator>, peg::sor<quoted_cell<Separator>, open_cell, plain_cell<Separator>>> {};
template <char Separator>
struct record : peg::seq<peg::list<cell<Separator>, peg::one<Separator>>, peg::eof> {};

struct parse_state {
  std::vector<std::string_view> cells;
  std::forward_list<std::string> unescaped_cells;  ///< storage for the cells that contain doubled quotes
  bool has_open_quote = false;

  void add_cell(std::string_view text) {
    while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (cells.size() <= max_csv_columns) cells.push_back(text);
  }
};

template <class Rule>
struct action : peg::nothing<Rule> {};

template <>
struct action<open_cell> {
  static void apply0(parse_state& state) { state.has_open_quote = true; }
};

template <char Separator>
struct action<plain_cell<Separator>> {
  static void apply(const auto& match, parse_state& state) { state.add_cell(match.string_view()); }
};

template <char Separator>
struct action<quoted_cell<Separator>> {
  static void apply(const auto& match, parse_state& state) {
    std::string_view text = match.string_view();
    text = text.substr(1, text.rfind('"') - 1);
    if (text.find('"') != std::string_view::npos && state.cells.size() <= max_csv_columns) {
      std::string& unescaped = state.unescaped_cells.emplace_front();
      for (std::size_t index = 0; index < text.size(); index += text[index] == '"' ? 2U : 1U)
        unescaped += text[index];
      text = unescaped;
    }
    state.add_cell(text);
  }
};

}  // namespace detail::csv_grammar

/// Splits records into cells, without their quotes or surrounding space.
class csv_splitter {
 public:
  /// `separator` is one of `csv_separators`. At most `max_csv_columns + 1` cells are stored.
  csv_record_status split_record(std::string_view record, char separator) {
    namespace peg = tao::pegtl;
    namespace grammar = detail::csv_grammar;
    record_ = record;
    state_.cells.clear();
    state_.unescaped_cells.clear();
    state_.has_open_quote = false;
    peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf, const char*> input(record_, "");
    const bool matched = separator == ','   ? peg::parse<grammar::record<','>, grammar::action>(input, state_)
                         : separator == ';' ? peg::parse<grammar::record<';'>, grammar::action>(input, state_)
                         : separator == '\t'
                             ? peg::parse<grammar::record<'\t'>, grammar::action>(input, state_)
                             : peg::parse<grammar::record<'|'>, grammar::action>(input, state_);
    if (!matched) return csv_record_status::malformed;
    return state_.has_open_quote ? csv_record_status::open_quote : csv_record_status::complete;
  }

  /// The views are valid until the next call of `split_record`.
  const std::vector<std::string_view>& get_cells() const { return state_.cells; }

 private:
  std::string record_;
  detail::csv_grammar::parse_state state_;
};

}  // namespace routecast
