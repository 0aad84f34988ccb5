// libFuzzer's entry points. It passes over flags that begin with two dashes, and so leaves them to us:
//   --target=NAME     the target to run
//   --prepare=FOLDER  writes NAME/corpus and NAME/dictionary for every target, lists them, and ends
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <span>

#include "routecast/core/random.hpp"
#include "routecast/io/lines.hpp"
#include "routecast/io/number.hpp"
#include "routecast/io/text_file.hpp"
#include "target.hpp"

namespace {

fuzz::target chosen;

void prepare(const fuzz::target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder / "corpus");
  std::string text = target.words + " nan inf";
  for (std::size_t number = 0; const std::string& seed : target.seeds()) {
    rc::write_file(folder / "corpus" / ("seed-" + std::to_string(++number)), seed);
    text += ' ' + seed;
  }
  const auto words = rc::words_of(text, std::string_view(" \t\r\n,;{}[]\0", 11));
  std::string dictionary;
  for (const std::string_view word : std::set(words.begin(), words.end())) {
    if (word.size() < 2 || word.size() > 40) continue;
    dictionary += '"';
    for (const char letter : word) dictionary += fmt::format("\\x{:02x}", letter & 0xFF);
    dictionary += "\"\n";
  }
  rc::write_file(folder / "dictionary", dictionary);
}

/// Puts another number in the place of a number, or another of the input's words in the place of a word, or
/// one line before another. Unlike most changes of bytes, these leave a file's syntax whole.
std::string change_a_part(std::string_view text, rc::random_engine& random) {
  const auto any_of = [&](const auto& items) { return items[random.below(items.size())]; };
  const auto replaced = [&](std::string_view part, std::string_view by) {
    return std::string(text).replace(static_cast<std::size_t>(part.data() - text.data()), part.size(), by);
  };
  const auto words = rc::words_of(text, " \t\r\n,;:|{}[]()\"'");
  if (words.empty()) return std::string(text);
  if (random.chance(0.2)) {
    const auto lines = rc::words_of(text, "\n");
    return replaced(any_of(lines).substr(0, 0), std::string(any_of(lines)) + '\n');
  }
  const std::string_view word = any_of(words);
  if (const auto number = rc::parse_number(word); number && random.chance(0.8)) {
    static const auto edges = rc::words_of(
        "0 1 2 -1 0.5 1e-9 1e-320 1000000000 4294967295 1e13 1e14 1e308 18446744073709551615", " ");
    const double near = *number + static_cast<double>(random.below(41)) - 20;
    return replaced(word, random.chance(0.5) ? std::string(any_of(edges)) : fmt::to_string(near));
  }
  return replaced(word, any_of(words));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const auto flag = [&](std::string_view name) {
    for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
      if (argument.starts_with(name)) return argument.substr(name.size());
    }
    return std::string_view();
  };
  const std::filesystem::path folder = flag("--prepare=");
  for (const auto& group :
       {fuzz::dispatch_targets(), fuzz::text_targets(), fuzz::model_targets(), fuzz::get_road_targets()}) {
    for (const fuzz::target& target : group) {
      if (target.name == flag("--target=")) chosen = target;
      if (folder.empty()) continue;
      prepare(target, folder / target.name);
      std::puts(target.name.c_str());
    }
  }
  if (!folder.empty()) std::exit(0);
  if (chosen.run != nullptr) return 0;
  std::fputs("give --target=NAME, with a name that --prepare=FOLDER lists\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  rc::random_engine random(seed);
  if (random.chance(0.4)) return LLVMFuzzerMutate(data, size, room);
  const std::string changed =
      change_a_part({reinterpret_cast<const char*>(data), size}, random).substr(0, room);
  std::ranges::copy(changed, data);
  return changed.size();
}

// NOLINTEND(readability-identifier-naming)
