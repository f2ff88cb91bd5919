// The benchmark's tables, for people and for programs.
#include "measure.cuh"

namespace cudalab {

constexpr int JSON_VERSION = 1;
constexpr int BAR_COLUMNS = 20; // for the fastest row of a table

void print_text(const char *card, const std::vector<Table> &tables) {
  printf("%s: median of %d runs with a cold cache; every result is right\n",
         card, RUNS);
  for (const Table &table : tables) {
    printf("\n%s, %s\n", table.problem.c_str(), table.shape.c_str());
    printf("  %-13s %9s %7s %8s %7s %8s\n", "", "us", "spread", table.work.unit,
           "ratio", "of limit");
    double best = 0;
    for (const Row &row : table.rows)
      best = std::max(best, table.rate(row));
    for (const Row &row : table.rows) {
      double rate = table.rate(row);
      std::string bar(lround(BAR_COLUMNS * rate / best), '#');
      printf("  %-13s %9.1f %6.1f%% %8.1f %6.2fx %7.0f%% %s\n",
             row.name.c_str(), row.timing.microseconds, 100 * row.timing.spread,
             rate, table.ratio(row), 100 * rate / table.work.limit,
             bar.c_str());
    }
    for (const std::string &name : table.skipped)
      printf("  %-13s skipped: needs sm_80\n", name.c_str());
  }
}

// No name here, a card's included, has a character that JSON must escape.
void print_json(const char *card, const std::vector<Table> &tables) {
  printf(R"({"version": %d, "device": "%s", "runs": %d, "tables": [)",
         JSON_VERSION, card, RUNS);
  auto comma = [](const auto &item, const auto &list) {
    return &item == list.data() ? "" : ",";
  };
  for (const Table &table : tables) {
    printf("%s\n"
           R"( {"problem": "%s", "shape": "%s", "unit": "%s", "limit": %g, )"
           R"("baseline": "%s", "rows": [)",
           comma(table, tables), table.problem.c_str(), table.shape.c_str(),
           table.work.unit, table.work.limit, table.rows[0].name.c_str());
    for (const Row &row : table.rows)
      printf("%s\n"
             R"(  {"name": "%s", "microseconds": %g, "spread": %g, )"
             R"("rate": %g, "ratio": %g, "share": %g})",
             comma(row, table.rows), row.name.c_str(), row.timing.microseconds,
             row.timing.spread, table.rate(row), table.ratio(row),
             table.rate(row) / table.work.limit);
    printf(R"(], "skipped": [)");
    for (const std::string &name : table.skipped)
      printf(R"(%s"%s")", comma(name, table.skipped), name.c_str());
    printf("]}");
  }
  printf("]}\n");
}

} // namespace cudalab
