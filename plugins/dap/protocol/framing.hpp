// Each message follows a header that gives its length.
#pragma once

#include "base/result.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace rankdbg::dap {

std::string withHeader(std::string_view content);

// Takes any bytes, in any pieces. After a fault it reports one error and looks for the next header.
class Unframer {
public:
    static constexpr std::size_t longestHeader = 4096;
    static constexpr std::size_t longestContent = std::size_t{16} << 20U;

    // Gives the contents that these bytes complete.
    std::vector<Result<std::string>> feed(std::string_view bytes);

private:
    std::string unread_;
    std::optional<std::size_t> length_; // of the content whose header has been read
    bool lost_ = false;
};

} // namespace rankdbg::dap
