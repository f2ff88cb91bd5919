// Binary search for many keys: by the size of the table, and by whether the keys are in order.
#include "../family.cuh"

constexpr int KEYS = MI;

__global__ void lower_bounds(const int *table, int size, const int *keys, int *places) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int key = keys[i], low = 0, high = size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (table[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}

static Result run(int size, bool in_order) {
    std::vector<int> rising = random_values<int>(size, 1, 20);
    std::partial_sum(rising.begin(), rising.end(), rising.begin());
    std::vector<int> drawn = random_values<int>(KEYS, 1, rising.back());
    if (in_order)
        std::sort(drawn.begin(), drawn.end());
    Array<int> table(rising), keys(drawn), places(KEYS);
    double time = measure(
        [&] { lower_bounds<<<KEYS / 256, 256>>>(table.device, size, keys.device, places.device); });
    auto expected = [&](int i) {
        return std::lower_bound(rising.begin(), rising.end(), keys[i]) - rising.begin();
    };
    return {time, verify(places, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"small-table", [] { return run(4000, false); }},
        {"medium-table", [] { return run(500000, false); }},
        {"large-table", [] { return run(12000000, false); }},
        {"large-table-sorted-keys", [] { return run(12000000, true); }},
    };
    return run_family(argc, argv, variants);
}
