// Icons are drawn, since a cluster has no icon theme. Each state has a shape as well as a colour.
#pragma once

#include <QIcon>

namespace rankdbg::gui {

enum class Glyph {
    Application,
    Launch,
    Again,
    Open,
    Continue,
    Pause,
    Next,
    Step,
    Finish,
    End,
    Add,
    Remove,
    Close,
    Float,
    Waiting,
    Exited,
    Crashed,
    Breakpoint,
    SingleBreakpoint,
    ConditionalBreakpoint,
    IdleBreakpoint,
    Here,
    Elsewhere,
    Info,
    Warning,
    Trace,
    Why,
    Hosts,
    Zoom,
    List,
    Merge,
    Group,
    Table,
    Plot,
    Heat,
    Save,
    Up,
    Down,
    Back,
    Forward,
    File,
    Field,
    Rows,
};

QIcon icon(Glyph glyph);

} // namespace rankdbg::gui
