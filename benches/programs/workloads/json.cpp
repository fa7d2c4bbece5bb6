// nlohmann-json's workload: builds, prints, parses and patches a document, and catches what bad input throws.
#include <cstdint>
#include <iostream>
#include <map>
#include <string>

#include <nlohmann/json.hpp>

using nlohmann::json;

static std::uint32_t draw(std::uint32_t bound) {
    static std::uint32_t seed = 7;
    seed = seed * 1103515245u + 12345u;
    return (seed >> 8) % bound;
}

static json grow(int depth) {
    switch (depth == 0 ? draw(4) : 4 + draw(2)) {
    case 0:
        return draw(100000);
    case 1:
        return draw(100000) / 7.0;
    case 2:
        return "t\u00e9xt\n" + std::to_string(draw(1000));
    case 3:
        return draw(2) ? json(true) : json();
    case 4: {
        json array = json::array();
        for (auto left = 2 + draw(4); left > 0; left--)
            array.push_back(grow(depth - 1));
        return array;
    }
    default: {
        json object = json::object();
        for (auto left = 2 + draw(4); left > 0; left--) {
            std::string key = "key" + std::to_string(draw(50));
            object[key] = grow(depth - 1);
        }
        return object;
    }
    }
}

int main() {
    const json document = grow(7);
    const std::string text = document.dump(1);
    std::cout << "text " << text.size() << ' ' << (json::parse(text) == document) << '\n';
    const auto packed = json::to_cbor(document);
    std::cout << "cbor " << packed.size() << ' ' << (json::from_cbor(packed) == document) << '\n';
    const json from = grow(5), to = grow(5), patch = json::diff(from, to);
    std::cout << "patch " << patch.size() << ' ' << (from.patch(patch) == to) << '\n';

    std::map<int, int> caught;
    for (int round = 0; round < 1500; round++) {
        std::string damaged = grow(2).dump();
        const auto place = draw(damaged.size());
        damaged[place] = "{}[]\",:x1"[draw(9)];
        try {
            caught[0] += json::parse(damaged).at(draw(4)).at(0).get<int>() % 2;
        } catch (const json::exception &error) {
            caught[error.id]++;
        }
    }
    for (auto [id, count] : caught)
        std::cout << "outcome " << id << ": " << count << '\n';
}
