#include "gui/session/line_anchors.hpp"

#include "base/text.hpp"
#include "client/breakpoints.hpp"
#include "gui/session/wording.hpp"
#include "present/breakpoint_script.hpp"

namespace rankdbg::gui {
namespace {

constexpr qsizetype anchorSize = 3;

std::string_view textAt(const Words& lines, int line) {
    return line >= 1 && line <= std::ssize(lines) ? trim(lines[line - 1]) : std::string_view();
}

} // namespace

std::optional<int> lineOf(const std::string& location) {
    const auto colon = location.rfind(':');
    return colon == std::string::npos ? std::nullopt : parseInt(std::string_view(location).substr(colon + 1));
}

Anchor anchorAt(const Words& lines, int line) {
    return {text(textAt(lines, line - 1)), text(textAt(lines, line)), text(textAt(lines, line + 1))};
}

int findAnchor(const Words& lines, const Anchor& anchor, int line) {
    const auto fitOf = [&](qsizetype part) {
        return [&lines, wanted = anchor.value(part).toStdString()](int at) {
            return !wanted.empty() && textAt(lines, at) == wanted ? 1 : 0;
        };
    };
    const auto before = fitOf(0);
    const auto own = fitOf(1);
    const auto after = fitOf(2);
    // Both neighbours count as much as the line itself, which may be the one that was edited.
    std::pair best{1, 0};
    int found = line;
    for (int at = 1; at <= std::ssize(lines); ++at) {
        if (const std::pair fit{before(at - 1) + 2 * own(at) + after(at + 1), -std::abs(at - line)};
            fit > best) {
            best = fit;
            found = at;
        }
    }
    return found;
}

void LineAnchors::load(const QStringList& stored) {
    entries_.clear();
    for (qsizetype at = 0; at + 2 + anchorSize <= stored.size(); at += 2 + anchorSize) {
        if (const auto location = stored[at].toStdString(); lineOf(location)) {
            entries_[location] = {stored[at + 1].toStdString(), stored.mid(at + 2, anchorSize)};
        }
    }
}

QStringList LineAnchors::stored() const {
    QStringList list;
    for (const auto& breakpoint : session_->job().breakpoints) {
        if (const auto found = entries_.find(breakpoint.location);
            found != entries_.end() && !found->second.anchor.isEmpty()) {
            list << text(found->first) << text(found->second.path) << found->second.anchor;
        }
    }
    return list;
}

void LineAnchors::note(const std::function<void()>& done) {
    Files wanted;
    for (const auto& breakpoint : session_->job().breakpoints) {
        const auto places = client::placesOf(breakpoint);
        if (!places.empty() && places.front().path->starts_with('/') && lineOf(breakpoint.location) &&
            entries_.try_emplace(breakpoint.location, Entry{*places.front().path}).second) {
            wanted[*places.front().path] = {};
            if (const auto lines = session_->files().shown(*places.front().path)) {
                entries_[breakpoint.location].anchor = anchorAt(*lines, *lineOf(breakpoint.location));
            }
        }
    }
    if (wanted.empty()) {
        return;
    }
    read(std::move(wanted), [this, done](const Files& files) {
        for (auto& [location, entry] : entries_) {
            if (const auto file = files.find(entry.path); file != files.end() && entry.anchor.isEmpty()) {
                entry.anchor = anchorAt(file->second.lines, *lineOf(location));
            }
        }
        done();
    });
}

void LineAnchors::follow(const std::function<void(const Moves&)>& done) {
    Files wanted;
    for (const auto& [location, entry] : entries_) {
        wanted[entry.path] = {};
    }
    read(std::move(wanted), [this, done](const Files& files) {
        Moves moves;
        for (const auto& [location, entry] : std::exchange(entries_, {})) {
            const auto file = files.find(entry.path);
            // Until the program is built again, its lines are those of the old text.
            if (file == files.end() || !file->second.built || entry.anchor.isEmpty()) {
                entries_[location] = entry;
                continue;
            }
            const int line = findAnchor(file->second.lines, entry.anchor, *lineOf(location));
            const auto now = location.find('/') != std::string::npos
                                 ? locationOf(file->second.path, line)
                                 : location.substr(0, location.rfind(':') + 1) + std::to_string(line);
            entries_[now] = {file->second.path, anchorAt(file->second.lines, line)};
            if (now != location) {
                moves[location] = now;
            }
        }
        done(moves);
    });
}

void LineAnchors::read(Files wanted, const std::function<void(const Files&)>& done) {
    const auto files = std::make_shared<Files>(std::move(wanted));
    const auto left = std::make_shared<std::size_t>(files->size());
    if (files->empty()) {
        done(*files);
    }
    for (const auto& [path, unread] : *files) {
        session_->files().ask(
            command::ReadSource{path}, this,
            [=, path = path](const auto& /*result*/, const reply::Sources& found) {
                for (const auto& source : found.sources) {
                    files->at(path) = {source.path, source.lines, !source.changed.value_or(false)};
                }
                if (--*left == 0) {
                    done(*files);
                }
            });
    }
}

} // namespace rankdbg::gui
