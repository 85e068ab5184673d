// The places that the source has jumped from, for Back and Forward.
#pragma once

#include "gui/source/line_actions.hpp"

namespace rankdbg::gui {

class Trail {
public:
    // A step or two within a file is no jump.
    void note(const SourceLine& from, const SourceLine& to) {
        constexpr int nearby = 8;
        constexpr std::size_t most = 100;
        if (from.path == to.path && std::abs(from.line - to.line) <= nearby) {
            return;
        }
        back_.erase(back_.begin(), back_.begin() + (back_.size() == most ? 1 : 0));
        back_.push_back(from);
        forward_.clear();
    }

    [[nodiscard]] bool leads(bool back) const { return !(back ? back_ : forward_).empty(); }

    // Only if it leads that way.
    SourceLine step(bool back, const std::optional<SourceLine>& here) {
        auto& from = back ? back_ : forward_;
        auto there = from.back();
        from.pop_back();
        if (here) {
            (back ? forward_ : back_).push_back(*here);
        }
        return there;
    }

private:
    std::vector<SourceLine> back_;
    std::vector<SourceLine> forward_;
};

} // namespace rankdbg::gui
