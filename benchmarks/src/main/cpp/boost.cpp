// Boost.Bloom by the method of FilterBenchmark, on one thread. Prints the median nanoseconds per key of an add, a
// single query and a bulk query, then the rate and the bits per key.
#include <algorithm>
#include <boost/bloom.hpp>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

using Filter = boost::bloom::filter<std::uint64_t, 1, boost::bloom::fast_multiblock32<8>>;
constexpr std::uint64_t STEP = 1000000;

// Keys.id
static std::uint64_t id(std::uint64_t number) {
  std::uint64_t z = 20260101 + (number + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

template <class Step>
static void measure(std::vector<double>& times, Step step) {
  auto start = std::chrono::steady_clock::now();
  step();
  times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / STEP);
}

static double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

int main(int, char** args) {
  std::uint64_t held = std::strtoull(args[1], nullptr, 10);
  Filter filter(held, std::atof(args[2]));
  std::vector<std::uint64_t> numbers(STEP), keys(STEP);
  std::vector<char> answers(STEP);
  std::vector<double> add, single, bulk;
  for (std::uint64_t from = 0; from < held; from += STEP) {
    for (std::uint64_t i = 0; i < STEP; i++) keys[i] = id(from + i);
    measure(add, [&] { filter.insert(keys.begin(), keys.end()); });
  }

  std::mt19937_64 random(1);
  double absent = 0, falsePositives = 0;
  for (int round = 0; round < 30; round++) {
    for (std::uint64_t i = 0; i < STEP; i++) keys[i] = id(numbers[i] = random() % (2 * held));
    char* next = answers.data();
    if (round % 2 == 0) {
      measure(single, [&] { for (std::uint64_t key : keys) *next++ = filter.may_contain(key); });
    } else {
      measure(bulk, [&] { filter.may_contain(keys.begin(), keys.end(), [&](std::uint64_t, bool has) { *next++ = has; }); });
    }
    for (std::uint64_t i = 0; i < STEP; i++) {
      if (numbers[i] < held && !answers[i]) return 1;
      absent += numbers[i] >= held;
      falsePositives += numbers[i] >= held && answers[i];
    }
  }
  std::printf("%f %f %f %f %f\n", median(add), median(single), median(bulk), falsePositives / absent,
              double(filter.capacity()) / held);
}
