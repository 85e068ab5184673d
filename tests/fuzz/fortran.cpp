// Fortran as an expression, which is evaluated too, and as a file of either form.
#include "../values/fake_frame.hpp"
#include "syntax/analysis.hpp"
#include "syntax/outline.hpp"
#include "target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rankdbg;
    const auto text = textOf(data, size);
    if (const auto tree = syntax::parseFortran(text)) {
        require(!syntax::anyNode(*tree,
                                 [&](const auto& node) { return node.begin > node.end || node.end > size; }));
    }
    require(!test::FakeFrame().print(text).empty());
    for (const bool fixedForm : {false, true}) {
        for (const auto& unit : syntax::outlineOf(syntax::statementsOf(text, fixedForm))) {
            require(unit.firstLine <= unit.lastLine);
        }
    }
    return 0;
}
