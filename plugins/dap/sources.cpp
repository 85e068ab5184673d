#include "dap/sources.hpp"

#include "base/text.hpp"
#include "present/format.hpp"

#include <unistd.h>

namespace rankdbg::dap {
namespace {

std::string withSlash(const std::string& folder) {
    return folder.ends_with('/') ? folder : folder + '/';
}

// The longest folder wins.
std::string moved(const std::string& path, const Table& folders) {
    const auto folder = std::find_if(folders.rbegin(), folders.rend(),
                                     [&](const auto& entry) { return path.starts_with(entry.first); });
    return folder == folders.rend() ? path : folder->second + path.substr(folder->first.size());
}

} // namespace

void Sources::setMap(const Table& folders) {
    toEditor_.clear();
    toJob_.clear();
    for (const auto& [job, editor] : folders) {
        toEditor_[withSlash(job)] = withSlash(editor);
        toJob_[withSlash(editor)] = withSlash(job);
    }
}

std::optional<Source> Sources::of(const Place& place) {
    if (!place.path || !place.line) {
        return std::nullopt;
    }
    const auto learnt = learnt_.find(*place.path);
    Source source{std::string(baseName(*place.path)),
                  learnt != learnt_.end() ? learnt->second : moved(*place.path, toEditor_)};
    if (::access(source.path->c_str(), R_OK) != 0) {
        const auto position = std::ranges::find(referenced_, *place.path) - referenced_.begin();
        if (position == std::ssize(referenced_)) {
            referenced_.push_back(*place.path);
        }
        source.path = place.path;
        source.sourceReference = static_cast<int>(position) + 1;
    }
    return source;
}

std::string Sources::warnOnce(const Place& place) {
    if (place.path && !place.sourceChanged) {
        warned_.erase(*place.path); // it was built again, and may be edited again
    }
    return place.path && place.sourceChanged && warned_.insert(*place.path).second
               ? "Warning: " + formatChangedSource(*place.path)
               : "";
}

Result<std::string> Sources::jobPath(const Source& source) const {
    if (const int reference = source.sourceReference.value_or(0);
        reference > 0 && reference <= std::ssize(referenced_)) {
        return referenced_[static_cast<std::size_t>(reference) - 1];
    }
    if (!source.path || source.path->empty()) {
        return fail(R"(The source has neither a "path" nor a "sourceReference" of this session.)");
    }
    return moved(*source.path, toJob_);
}

} // namespace rankdbg::dap
