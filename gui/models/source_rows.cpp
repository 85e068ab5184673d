#include "gui/models/source_rows.hpp"

#include "base/json_names.hpp"
#include "base/matching.hpp"
#include "base/text.hpp"
#include "gui/look/icons.hpp"
#include "gui/session/wording.hpp"

#include <span>

namespace rankdbg::gui {
namespace {

using Paths = std::span<const std::string* const>;

// All the paths are sorted, and share their first `start` characters.
void addFolder(TreeRows& rows, TreeRows::Id parent, Paths paths, std::size_t start,
               const std::array<QIcon, 2>& icons) {
    for (auto rest = paths; !rest.empty();) {
        const std::string& first = *rest.front();
        const auto slash = first.find('/', start);
        const auto folder = std::string_view(first).substr(0, slash + 1);
        const auto inside = slash == std::string::npos
                                ? rest.first(1)
                                : Paths(rest.begin(), std::ranges::find_if(rest, [&](const auto* path) {
                                            return !path->starts_with(folder);
                                        }));
        rest = rest.subspan(inside.size());
        if (slash != std::string::npos) {
            const auto same =
                static_cast<std::size_t>(std::ranges::mismatch(first, *inside.back()).in1 - first.begin());
            const auto end = first.rfind('/', same - 1);
            // A root is known by its last part, and its tip has the whole.
            const auto name = parent == TreeRows::root ? baseName(std::string_view(first).substr(0, end))
                                                       : std::string_view(first).substr(start, end - start);
            const auto id = rows.add(parent, {.cells = {name.empty() ? "/" : text(name)},
                                              .tip = text(first.substr(0, end + 1)),
                                              .icon = icons[0]});
            addFolder(rows, id, inside, end + 1, icons);
        }
    }
    std::multimap<std::string, const std::string*> files; // in the order of their names, whatever the case
    for (const auto* path : paths) {
        if (path->find('/', start) == std::string::npos) {
            files.emplace(toLower(path->substr(start)), path);
        }
    }
    for (const auto& [name, path] : files) {
        rows.add(parent,
                 {.cells = {text(path->substr(start))}, .tip = text(*path), .icon = icons[1], .path = *path});
    }
}

QString whatIs(const SourceSymbol& symbol) {
    const auto kind = text(nameOf(symbol.kind));
    return symbol.owner ? kind + " of " + text(*symbol.owner) : kind;
}

} // namespace

TreeRows fileTree(const std::vector<std::string>& paths, const std::string& filter) {
    const auto wanted = toLower(filter);
    const bool inFolders = wanted.find('/') != std::string::npos;
    std::vector<const std::string*> shown;
    for (const auto& path : paths) {
        if (toLower(inFolders ? path : baseName(path)).find(wanted) != std::string::npos) {
            shown.push_back(&path);
        }
    }
    std::ranges::sort(shown, [](const auto* one, const auto* other) { return *one < *other; });
    TreeRows rows;
    addFolder(rows, TreeRows::root, shown, 0, {icon(Glyph::Open), icon(Glyph::File)});
    return rows;
}

TreeRows outlineTree(const std::vector<SourceSymbol>& symbols, const std::string& filter) {
    TreeRows rows;
    std::map<std::string, TreeRows::Id> holders;
    const auto wanted = toLower(filter);
    for (const auto& symbol : symbols) {
        if (toLower(symbol.name).find(wanted) == std::string::npos) {
            continue;
        }
        const auto owner = symbol.owner.value_or("");
        const auto holder = holders.find(owner.substr(owner.rfind(':') + 1));
        const bool held = symbol.owner && holder != holders.end();
        const bool isData = symbol.kind != SymbolKind::Function && symbol.kind != SymbolKind::Module &&
                            symbol.kind != SymbolKind::Type;
        const auto id = rows.add(
            held ? holder->second : TreeRows::root,
            {.cells = {text(held || !symbol.owner ? symbol.name : owner + "::" + symbol.name),
                       text(nameOf(symbol.kind))},
             .tip = text(symbol.name) + ": " + whatIs(symbol) + QString(", line %1").arg(symbol.line),
             .bold = symbol.kind == SymbolKind::Module,
             .muted = isData,
             .path = symbol.path,
             .line = symbol.line});
        if (!isData && symbol.name != owner.substr(owner.rfind(':') + 1)) { // not a constructor
            holders[symbol.name] = id;
        }
    }
    return rows;
}

TreeRows matchTree(const std::vector<SourceMatch>& matches) {
    TreeRows rows;
    for (auto first = matches.begin(); first != matches.end();) {
        const auto end = std::find_if(first, matches.end(),
                                      [&](const SourceMatch& match) { return match.path != first->path; });
        const auto file =
            rows.add(TreeRows::root, {.cells = {text(baseName(first->path)), counted(end - first, "line")},
                                      .tip = text(first->path),
                                      .bold = true,
                                      .path = first->path,
                                      .line = first->line});
        for (; first != end; ++first) {
            rows.add(file, {.cells = {QString::number(first->line), text(first->text).simplified()},
                            .path = first->path,
                            .line = first->line});
        }
    }
    return rows;
}

TreeRows likeliestPlaces(const std::string& typed, const std::vector<std::string>& paths,
                         const std::vector<SourceSymbol>& symbols) {
    constexpr std::size_t most = 200;
    const auto colon = typed.rfind(':');
    const int line = colon == std::string::npos ? 0 : parseInt(typed.substr(colon + 1)).value_or(0);
    const auto wanted =
        line != 0 || (typed.ends_with(':') && !typed.ends_with("::")) ? typed.substr(0, colon) : typed;
    std::vector<std::pair<int, std::size_t>> ranked; // the paths, and then the symbols
    for (std::size_t at = 0; at < paths.size(); ++at) {
        const auto name = wanted.find('/') != std::string::npos ? paths[at] : baseName(paths[at]);
        if (const auto cost = looseCost(
                wanted, wanted.find('.') != std::string::npos ? name : name.substr(0, name.rfind('.')))) {
            ranked.emplace_back(wanted.empty() ? 0 : *cost, at);
        }
    }
    for (std::size_t at = 0; at < symbols.size(); ++at) {
        // A function goes before the file that has its name, since it leads there too.
        const int cost = wanted.empty()
                             ? 0
                             : looseCost(wanted.substr(wanted.rfind(':') + 1), symbols[at].name).value_or(0);
        ranked.emplace_back(cost - (symbols[at].kind == SymbolKind::Function ? 1 : 0), paths.size() + at);
    }
    std::ranges::sort(ranked);
    TreeRows rows;
    const auto file = icon(Glyph::File);
    for (const auto& [cost, at] : std::span(ranked).first(std::min(ranked.size(), most))) {
        if (at < paths.size()) {
            const auto path = text(paths[at]);
            rows.add(TreeRows::root,
                     {.cells = {path.section('/', -1), "file", path.section('/', -3, -2) + '/'},
                      .tip = path,
                      .icon = file,
                      .path = paths[at],
                      .line = line});
        } else {
            const auto& symbol = symbols[at - paths.size()];
            rows.add(TreeRows::root,
                     {.cells = {text(symbol.name), whatIs(symbol),
                                text(baseName(symbol.path)) + ':' + QString::number(symbol.line)},
                      .tip = text(symbol.path),
                      .path = symbol.path,
                      .line = symbol.line});
        }
    }
    if (wanted.starts_with('/') && rows.size() == 0) {
        rows.add(TreeRows::root, {.cells = {text(baseName(wanted)), "no file of the program", text(wanted)},
                                  .icon = file,
                                  .path = wanted,
                                  .line = line});
    }
    return rows;
}

} // namespace rankdbg::gui
