#include "base/json_names.hpp"

namespace rankdbg {

std::string separateWords(std::string_view name, char separator) {
    std::string words;
    for (const char c : name) {
        const bool upper = c >= 'A' && c <= 'Z';
        if (upper && !words.empty()) {
            words += separator;
        }
        words += upper ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return words;
}

} // namespace rankdbg
