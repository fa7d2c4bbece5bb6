#include <memory>
#include <vector>

struct Counts { long bytes; };

struct Encoder {
    std::vector<unsigned char> out;
    std::unique_ptr<Counts> counts;
    std::size_t at;
    void put(unsigned char byte) { out[at++] = byte; }
    void run(int n);
};

void Encoder::run(int n) {
    for (int i = 0; i < n; i++) {
        put(static_cast<unsigned char>(i));
        counts->bytes += 1;
    }
}
