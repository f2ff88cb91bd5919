// Timing on the GPU, and the figures that come of it.
#pragma once

#include "../trials/buffer.cuh"

#include <functional>
#include <string>
#include <vector>

namespace cudalab {

constexpr int WARM_UPS = 3, RUNS = 20;

struct Timing {
  double microseconds; // the median
  double spread;       // the interquartile range, over the median
};

struct Row {
  std::string name;
  Timing timing;
};

// The work of one call, and the most that the hardware could do in a second.
struct Work {
  const char *unit;
  double amount, limit; // in the unit's GB or tera-operations
};

// One problem at one size. The first row is the baseline.
struct Table {
  std::string problem, shape;
  Work work;
  std::vector<Row> rows;
  std::vector<std::string> skipped;

  double rate(const Row &row) const {
    return work.amount / row.timing.microseconds * 1e6;
  }
  double ratio(const Row &row) const {
    return rows[0].timing.microseconds / row.timing.microseconds;
  }
};

// Times what `queue` puts on the stream, with a cold cache.
Timing measure(cudaStream_t stream, const std::function<void()> &queue);

Work moving_bytes(double bytes);
Work integer_operations(double operations);
Work float_operations(double operations);

void print_text(const char *card, const std::vector<Table> &tables);
void print_json(const char *card, const std::vector<Table> &tables);

} // namespace cudalab
