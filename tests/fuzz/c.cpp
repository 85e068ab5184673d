// An expression of C or C++. Each node must lie within the text, which is cut up by their places.
#include "syntax/analysis.hpp"
#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rankdbg::syntax;
    const auto text = textOf(data, size);
    if (const auto tree = parseC(text)) {
        require(!anyNode(*tree,
                         [&](const Expression& node) { return node.begin > node.end || node.end > size; }));
    }
    for (const auto& operand : operandsOf(text)) {
        require(text.find(operand) != std::string_view::npos);
    }
    for (const auto& borrowing : borrowingsIn(text)) {
        require(text[borrowing.begin] == '@');
    }
    return 0;
}
