#include "gui/look/colors.hpp"

#include <algorithm>
#include <array>

namespace rankdbg::gui::color {

void useDark(bool dark) {
    isDark = dark;
    const auto pick = [dark](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
    window = pick(0xf3f4f6, 0x23262d);
    paper = pick(0xffffff, 0x1a1c21);
    gutter = pick(0xf8f9fb, 0x1f2228);
    title = pick(0xe4e7ec, 0x2e323b);
    rule = pick(0xd0d5dd, 0x3b404b);
    ink = pick(0x1f242e, 0xdfe3ea);
    muted = pick(0x5f6978, 0x9aa3b2);
    stale = pick(0x929aa7, 0x6c7584);
    accent = pick(0x1f66d0, 0x62a3ff);
    selection = pick(0xd3e4fc, 0x284468);
    running = pick(0x1a8a45, 0x4cc27e);
    stopped = pick(0xc27a00, 0xe8a93a);
    danger = pick(0xcf2b30, 0xff6b6b);
    notNumber = pick(0xe0189c, 0xff4fc3);
    focusLine = pick(0xfff2bf, 0x4a4020);
    otherLine = pick(0xeaedf2, 0x2b2f38);
    callerLine = pick(0xddf3e2, 0x1f3d2b);
    infoPaper = pick(0xe3eefd, 0x1e3350);
    warningPaper = pick(0xfff4d1, 0x453a18);
    errorPaper = pick(0xfde5e5, 0x4d2326);
    keyword = pick(0x7a30b8, 0xc79bf2);
    intrinsic = pick(0x0b5fb5, 0x74b6ff);
    comment = pick(0x6a7785, 0x8491a1);
    number = pick(0xa84a00, 0xf0a56c);
    string = pick(0x14733a, 0x86d29b);
}

QColor category(std::size_t position) {
    constexpr std::array<QRgb, 10> colors = {0x2f7ed8, 0xe08a00, 0x17a07a, 0x9b62d1, 0x3fb4d6,
                                             0xa8743f, 0xd977b0, 0x8aa322, 0x5b62d6, 0x7d8998};
    return {colors.at(position % colors.size())};
}

QColor scale(double fraction) {
    constexpr std::array<QRgb, 6> stops = {0x2c1a66, 0x33509a, 0x23838f, 0x2fb07e, 0x9bd444, 0xfbe83a};
    const double at = (fraction > 0 ? std::min(fraction, 1.0) : 0) * (stops.size() - 1); // NaN too is 0
    const auto below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
    return mix(stops.at(below), stops.at(below + 1), at - static_cast<double>(below));
}

QColor mix(const QColor& from, const QColor& to, double fraction) {
    const auto part = [fraction](int a, int b) { return qRound(a + (b - a) * fraction); };
    return {part(from.red(), to.red()), part(from.green(), to.green()), part(from.blue(), to.blue())};
}

} // namespace rankdbg::gui::color
