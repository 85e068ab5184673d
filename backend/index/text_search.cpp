// The lines of the program's source files that hold a text.

#include "index/lookups.hpp"

#include "base/matching.hpp"
#include "base/text.hpp"

namespace rankdbg::index {
namespace {

constexpr std::size_t mostMatches = 2000;

// A generated table can be one line of megabytes.
std::string excerptAround(std::string_view line, std::size_t column) {
    constexpr std::size_t longest = 240;
    const auto from = line.size() > longest && column > longest / 2 ? column - longest / 2 : 0;
    return std::string(trim(line.substr(from, longest)));
}

void searchFile(const std::string& path, std::string_view text, const command::SearchSources& asked,
                reply::Matches& found) {
    const auto folded = asked.matchCase ? std::string() : toLower(text);
    const auto searched = asked.matchCase ? text : std::string_view(folded);
    const auto wanted = asked.matchCase ? asked.text : toLower(asked.text);
    int line = 1;
    for (std::size_t counted = 0; !found.cut;) {
        const auto at =
            asked.wholeWords ? findWholeWord(searched, wanted, counted) : searched.find(wanted, counted);
        if (at == std::string_view::npos) {
            return;
        }
        if (found.matches.size() == mostMatches) {
            found.cut = true;
            return;
        }
        line += static_cast<int>(std::ranges::count(text.substr(counted, at - counted), '\n'));
        const auto start = text.rfind('\n', at) + 1;
        counted = std::min(text.find('\n', at), text.size());
        found.matches.push_back({path, line, excerptAround(text.substr(start, counted - start), at - start)});
    }
}

} // namespace

reply::Matches answer(const ProgramIndex& index, const command::SearchSources& asked, const Stop& stop) {
    reply::Matches found;
    for (const auto& file : index.files()) {
        if (stop || found.cut) {
            found.cut = true;
            break;
        }
        const auto text = textOf(file.path);
        ++(text ? found.searched : found.unread);
        searchFile(file.path, withoutByteOrderMark(text ? std::string_view(*text) : ""), asked, found);
    }
    return found;
}

} // namespace rankdbg::index
