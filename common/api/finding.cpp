#include "api/finding.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

namespace rankdbg {
namespace {

constexpr int suppressionsVersion = 1;

// A name such as operator[] stands for itself.
bool fitsPattern(const std::string& pattern, const std::string& name) {
    return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool fitsPlace(const std::string& pattern, const Place& place) {
    const auto fits = [&](const std::optional<std::string>& name) {
        return name && (fitsPattern(pattern, *name) || fitsPattern("*/" + pattern, *name));
    };
    const auto path = place.path ? place.path : place.file;
    // Fortran's names have no letter case, and need not be given with their module.
    const auto function = toLower(place.function.value_or(""));
    return pattern == "*" || fits(path) || fits(place.library) ||
           (path && place.line && fits(fmt::format("{}:{}", *path, *place.line))) ||
           (place.function &&
            (fitsPattern(toLower(pattern), function) || fitsPattern("*::" + toLower(pattern), function)));
}

Result<Suppression> parseSuppression(std::string_view line) {
    const auto [word, place] = splitWord(line);
    const auto kind = toLower(word);
    std::vector<std::string> names;
    std::ranges::transform(check::kinds, std::back_inserter(names), &check::KindSpec::name);
    if (std::ranges::none_of(names, [&](const std::string& name) { return fitsPattern(kind, name); })) {
        return fail(fmt::format(
            "\"{}\" is no kind of finding.{} Write a line as KIND PLACE, such as `handle-leak grid.f90:41`.",
            word, suggest(kind, names)));
    }
    if (place.empty()) {
        return fail(fmt::format(
            "{} has no place. Write FILE:LINE, a file, a function, a library, or * for any.", kind));
    }
    return Suppression{kind, std::string(place)};
}

} // namespace

// A divergence's other places are where all was still well.
bool Suppression::covers(const event::Finding& finding) const {
    const auto coversOther = [&](const RelatedPlace& other) { return fitsPlace(place, other.place); };
    return fitsPattern(kind, finding.kind) &&
           (fitsPlace(place, finding.place) ||
            (!finding.is(check::Kind::Divergence) && std::ranges::any_of(finding.related, coversOther)));
}

Result<std::vector<Suppression>> parseSuppressions(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
        return fail("It is not plain text. If an editor has saved it as UTF-16, save it as UTF-8.");
    }
    // A no-break space comes with text that was copied from a web page.
    auto plain = replaced(replaced(std::string(withoutByteOrderMark(text)), "\r\n", "\n"), "\u00A0", " ");
    std::ranges::replace(plain, '\r', '\n');
    std::ranges::replace(plain, '\t', ' ');
    std::vector<Suppression> all;
    for (int number = 0; const auto whole : split(plain, '\n')) {
        ++number;
        const auto line = trim(whole.substr(0, whole.find(" #")));
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        if (const auto [word, version] = splitWord(line); word == "version") {
            if (parseInt(version) != suppressionsVersion) {
                return fail(
                    fmt::format("Line {}: this rankdbg reads version {} of the format, and not \"{}\".",
                                number, suppressionsVersion, version));
            }
        } else if (auto one = parseSuppression(line)) {
            all.push_back(std::move(*one));
        } else {
            return fail(fmt::format("Line {}: {}", number, one.error().message));
        }
    }
    return all;
}

std::optional<std::vector<ElementPair>> elementPairsOf(Rank rank, std::string_view table) {
    std::vector<ElementPair> pairs;
    for (const auto line : split(table, '\n')) {
        if (const auto cells = split(line, '\t'); cells.size() == 3) {
            pairs.push_back(
                {rank.value, std::string(cells[0]), std::string(cells[1]), std::string(cells[2])});
        }
    }
    return pairs.empty() ? std::nullopt : std::optional(pairs);
}

event::Finding leakAt(const HeapLine& line, const RankSet& ranks) {
    return {.kind = check::nameOfKind(check::Kind::Leak),
            .severity = Severity::Warning,
            .ranks = ranks,
            .text = fmt::format("Nothing points to {} in {} block{} allocated here.", formatBytes(line.bytes),
                                withCommas(line.blocks), line.blocks == 1 ? "" : "s"),
            .place = line.place,
            .count = line.blocks * ranks.size(),
            .bytes = line.bytes * ranks.size()};
}

// What is caught in MPI_Finalize or a fence is better named by where it began.
std::string suppressionFor(const event::Finding& finding) {
    const bool late =
        (finding.kind == "unreceived" || finding.kind == "request-misuse" || finding.kind == "rma-race") &&
        !finding.related.empty() && finding.related.front().place.line &&
        finding.related.front().role != "waits";
    const Place& place = late ? finding.related.front().place : finding.place;
    return finding.kind + ' ' +
           (place.file && place.line                ? fmt::format("{}:{}", *place.file, *place.line)
            : place.function.value_or("??") != "??" ? *place.function
                                                    : place.library.value_or("*"));
}

std::optional<std::string> titleOfKind(std::string_view kind) {
    const auto* found = std::ranges::find(check::kinds, kind, &check::KindSpec::name);
    return found != check::kinds.end() ? std::optional<std::string>(found->title) : std::nullopt;
}

} // namespace rankdbg
