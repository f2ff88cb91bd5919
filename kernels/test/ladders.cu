// Every rung, and the public function above it, on awkward shapes.
#include "suite.cuh"

#include <random>
#include <vector>

namespace cudalab {
namespace {

constexpr int64_t PAST_INT = (1ll << 31) + 11;

template <class Shape>
struct Shapes {
  std::vector<Shape>
      degenerate; // which the public function keeps from the rungs
  std::vector<Shape> small, medium, huge;
};

// Seeded, so that a failure comes back under the same number.
struct Dice {
  std::mt19937 engine{2024};
  int operator()(int low, int high) {
    return low + engine() % (high - low + 1);
  }
  int sometimes(int high) {
    return (*this)(0, 2) ? 0 : (*this)(1, high);
  }
};

Shapes<batched::Shape> batched_shapes(Dice roll) {
  Shapes<batched::Shape> shapes = {
      {{0, 2, 3, 4},
       {2, 0, 3, 4},
       {2, 3, 4, 0},
       {2, 3, 0, 4},
       {2, 3, 0, 4, INFINITY, 2},
       {2, 3, 4, 5, 0, 0},
       {2, 3, 4, 5, 0, -1}},
      {{1, 1, 1, 1},
       {7, 20, 9, 32},
       {3, 5, 8, 12, -2, 0.5f},
       {2, 3, 64, 64},
       {1, 2, 128, 49, 1, 0, false, true},
       {1, 2, 25, 256},
       {1, 2, 129, 3},
       {1, 2, 3, 257},
       {9, 5, 8, 4, 1, 0, true},
       {5, 7, 16, 3, 1, 1, false, false, 0, 0, 1},
       {3, 7, 5, 11, 2, 0, false, true},
       {3, 7, 5, 8, 1, -1, true, false, 3, 2, 3},
       {2, 5, 4, 6, 3, 2, true, true, 1},
       {4, 3, 4, 4, 1, 0, false, false, 0, 5},
       {4, 3, 4, 4, 1, 0, false, false, 2},
       {5, 7, 116, 36, 2, -1, false, true, 4},
       {3, 23, 128, 4},
       {3, 12, 113, 40, 1, 1, true, false, 4},
       {17, 4, 120, 8, 1, 0, true}},
      {{6007, 20, 9, 32},
       {1009, 3, 64, 1},
       {101, 64, 64, 64},
       {3, 131, 257, 67}},
      {{PAST_INT / 640 + 1, 20, 9, 32},
       {PAST_INT / 61 / 7 + 1, 7, 61, 2},
       {PAST_INT / 48 / 7 + 1, 7, 48, 48},
       {PAST_INT / 32 / 20 + 1, 20, 32, 32, 1, 0, true}}};
  for (int i = 0; i < 300; i++)
    shapes.medium.push_back({roll(1, 90), roll(1, 24), roll(1, 70), roll(1, 70),
                             roll(1, 4) * -0.5f, roll.sometimes(3) * 0.5f,
                             roll(0, 4) == 0, roll(0, 2) == 0,
                             roll.sometimes(4), roll.sometimes(4),
                             roll.sometimes(3), roll.sometimes(4)});
  for (int i = 0; i < 40; i++) // in whole quads, and of many tiles
    shapes.medium.push_back({roll(1000, 3000), 4 * roll(1, 9), 4 * roll(4, 32),
                             4 * roll(1, 16), roll(1, 4) * -0.5f,
                             roll.sometimes(3) * 0.5f, bool(i & 1), bool(i & 2),
                             4 * roll.sometimes(2)});
  return shapes;
}

Shapes<dot::Shape> dot_shapes(Dice roll) {
  Shapes<dot::Shape> shapes = {{{0}},
                               {{1},
                                {3},
                                {4},
                                {257},
                                {20011},
                                {1031, 1, 1, 1, 0},
                                {1031, 1, 1, 0, 2},
                                {523, 2, -3},
                                {523, -1, 0}},
                               {{1 << 20},
                                {10000019},
                                {1 << 24},
                                {(1 << 24) + 5},
                                {5000011, 1, 1, 3, 3},
                                {3000017, -2, 1}},
                               {{PAST_INT}, {PAST_INT / 1000, 1001, -1}}};
  for (int i = 0; i < 50; i++)
    shapes.medium.push_back({roll(1, 100000), 1 - roll.sometimes(4),
                             1 + roll.sometimes(2), roll.sometimes(3),
                             roll.sometimes(3)});
  return shapes;
}

Shapes<fill::Shape> fill_shapes(Dice roll) {
  Shapes<fill::Shape> shapes = {
      {{0, 5}, {5, 0, 2}},
      {{1, 1},
       {5, 5},
       {1, 2, 0, 1},
       {3, 2053, 0, 3},
       {3, 2053, 2},
       {301, 1, 1},
       {17, 64, 32},
       {13, 31, 6, 7}},
      {{70001, 3, 2}, {70001, 1100, 1}, {2, 1100003, 5, 1}, {9000011, 9, 1}},
      {{1, PAST_INT}, {46349, 46351, 2, 1}}};
  for (int i = 0; i < 100; i++)
    shapes.medium.push_back({roll(1, 300), roll(1, i % 2 ? 40 : 5000),
                             roll(0, 9), roll.sometimes(40)});
  return shapes;
}

Shapes<igemm::Shape> igemm_shapes(Dice roll) {
  Shapes<igemm::Shape> shapes = {
      {{0, 2, 3}, {2, 3, 0}, {2, 0, 3, 1}},
      {{1, 1, 1},
       {5, 37, 7, 1, 1},
       {131, 8, 3},
       {3, 17, 131, 2, 3},
       {70, 9, 67}},
      // The last is long enough for the tensor cores' sums of bytes to wrap.
      {{128, 128, 128}, {1153, 131, 257, 1, 1}, {17, 200003, 9}},
      {{46349, 5, 46351},
       {PAST_INT / 4099 + 1, 4099, 2},
       {2, 4099, PAST_INT / 4099 + 1}}};
  for (int i = 0; i < 30; i++)
    shapes.medium.push_back({roll(1, 400), roll(1, 300), roll(1, 400),
                             roll.sometimes(5), roll.sometimes(3)});
  return shapes;
}

Shapes<sgemm::Shape> sgemm_shapes(Dice roll) {
  Shapes<sgemm::Shape> shapes = {
      {{0, 2, 3}, {2, 3, 0}, {2, 0, 3}, {2, 0, 3, INFINITY, 2}},
      {{1, 1, 1},
       {5, 3, 4, 0, 0},
       {5, 3, 4, 0, -1},
       {260, 12, 128},
       {7, 11, 5, 2, -1, true, false, 1, 1},
       {3, 9, 131, -1, 0, false, true, 2},
       {259, 5, 2, 3, 1, true, true, 1, 3}},
      // On an H100, those of about 1000 take medium tiles, and the last large
      // ones.
      {{1153, 1031, 257, 1, 1},
       {1021, 67, 1000},
       {1024, 64, 1000, 2, 1, true},
       {1000, 35, 1021, 1, 0, false, true},
       {1024, 48, 1024, 1, 0, true, true},
       {2048, 24, 2047}},
      {{46349, 5, 46351},
       {PAST_INT / 4096 + 1, 4096, 2},
       {2, 4096, PAST_INT / 4096 + 1}}};
  for (int i = 0; i < 80; i++) {
    int unit = i % 2 ? 1 : 4; // every other shape is aligned for quads
    auto size = [&] { return roll(1, 600 / unit) * unit; };
    shapes.medium.push_back({size(), size(), size(), roll(1, 4) * -0.5f,
                             roll.sometimes(3) * 0.5f, bool(i & 2), bool(i & 4),
                             roll.sometimes(3) * unit,
                             roll.sometimes(3) * unit});
  }
  return shapes;
}

template <class Trial, class Shape, class Problem, size_t RUNGS>
void climb(Suite &suite, const std::string &problem,
           const Rung<Problem> (&ladder)[RUNGS],
           Status (*call_library)(Context &, const Problem &),
           const Shapes<Shape> &shapes) {
  if (!suite.includes(problem))
    return;
  const Rung<Problem> library = {"library", call_library};
  std::vector<Rung<Problem>> rungs(ladder, ladder + RUNGS);
  rungs.push_back(library);

  auto try_all = [&](const char *group, const std::vector<Shape> &list,
                     std::vector<Rung<Problem>> &methods) {
    for (size_t i = 0; i < list.size(); i++) {
      Trial trial{list[i]};
      for (Rung<Problem> &rung : methods) {
        if (!rung.run)
          continue;
        std::string name = problem + " " + rung.name;
        Status status = attempt(suite.context, trial, rung.run);
        if (status == CUBLAS_STATUS_ARCH_MISMATCH && rung.run != library.run) {
          printf("skipped: %s, which needs sm_80\n", name.c_str());
          rung.run = nullptr;
          continue;
        }
        suite.expect(status == CUBLAS_STATUS_SUCCESS,
                     name + ", " + group + " shape " + std::to_string(i) +
                         ": " + cublasGetStatusName(status));
      }
    }
  };

  std::vector<Rung<Problem>> library_alone = {library};
  try_all("degenerate", shapes.degenerate, library_alone);
  try_all("small", shapes.small, rungs);
  if (suite.scale >= Scale::MEDIUM)
    try_all("medium", shapes.medium, rungs);
  if (suite.scale >= Scale::HUGE_SIZES)
    try_all("huge", shapes.huge, rungs);
}

} // namespace

void test_ladders(Suite &suite) {
  climb<batched::Trial>(suite, "batched", batched::LADDER,
                        batched::call_library, batched_shapes({}));
  climb<dot::Trial>(suite, "dot", dot::LADDER, dot::call_library,
                    dot_shapes({}));
  climb<fill::Trial>(suite, "fill", fill::LADDER, fill::call_library,
                     fill_shapes({}));
  climb<igemm::Trial>(suite, "igemm", igemm::LADDER, igemm::call_library,
                      igemm_shapes({}));
  climb<sgemm::Trial>(suite, "sgemm", sgemm::LADDER, sgemm::call_library,
                      sgemm_shapes({}));
}

} // namespace cudalab
