#include "gui/models/rank_coloring.hpp"

#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <cmath>

namespace rankdbg::gui {
namespace {

RankClass classOfState(const client::RunState& status) {
    RankClass kind{
        .label = stateLabel(status), .color = color::stale, .shape = Shape::Hollow, .glyph = glyphOf(status)};
    if (kind.glyph == Glyph::Crashed || status.state == RankState::Lost) {
        kind.color = color::danger;
        kind.shape = Shape::Cross;
    } else if (status.state == RankState::Running) {
        kind.color = color::running;
        kind.shape = Shape::Round;
    } else if (status.state == RankState::Stopped) {
        kind.color = kind.glyph == Glyph::Breakpoint ? color::accent : color::stopped;
        kind.shape = Shape::Square;
    }
    return kind;
}

// Failures first, and otherwise by their lowest rank, so that the legend holds still.
RankColoring finish(std::vector<RankClass> classes, std::vector<int> classOf, bool sorted) {
    auto sets = client::ranksByClass(classOf, classes.size());
    std::vector<int> order;
    for (int index = 0; index < std::ssize(classes); ++index) {
        classes[index].count = sets[index].size();
        classes[index].ranks = std::move(sets[index]);
        if (classes[index].count > 0) {
            order.push_back(index);
        }
    }
    std::ranges::stable_sort(order, {}, [&](int index) {
        return std::pair{classes[index].shape != Shape::Cross,
                         sorted ? 0 : classes[index].ranks.front().value};
    });
    RankColoring coloring{.classOf = std::move(classOf)};
    std::vector<int> moved(classes.size());
    for (const int index : order) {
        moved[index] = static_cast<int>(coloring.classes.size());
        coloring.classes.push_back(std::move(classes[index]));
    }
    for (int& index : coloring.classOf) {
        index = index < 0 ? index : moved[index];
    }
    return coloring;
}

// Statuses whose classes have the same label share one.
template <class Classify>
RankColoring colorStatuses(const client::Job& job, Classify classify) {
    std::vector<RankClass> classes;
    std::map<QString, int> byLabel;
    std::vector<int> classOf(client::spanOf(job.ranks), -1);
    const auto span = static_cast<int>(classOf.size());
    for (const auto& [ranks, status] : job.statuses) {
        auto kind = classify(status);
        const auto [known, added] = byLabel.try_emplace(kind.label, static_cast<int>(classes.size()));
        if (added) {
            classes.push_back(std::move(kind));
        }
        for (const auto& [first, last] : ranks.ranges()) {
            std::fill(classOf.begin() + std::min(first, span), classOf.begin() + std::min(last + 1, span),
                      known->second);
        }
    }
    return finish(std::move(classes), std::move(classOf), false);
}

QString shortNumber(double number) {
    return QString::number(number, 'g', 4);
}

} // namespace

bool RankColoring::outweighs(int one, int other) const {
    const auto weight = [this](int index) {
        return std::pair{classes[index].shape == Shape::Cross, -classes[index].count};
    };
    return one >= 0 && one != other && (other < 0 || weight(one) > weight(other));
}

Glyph glyphOf(const client::RunState& status) {
    switch (status.state) {
    case RankState::Running:
        return Glyph::Continue;
    case RankState::Stopped:
        if (status.stop.failure()) {
            return Glyph::Crashed;
        }
        return status.stop.breakpoint || status.stop.reason == StopReason::Breakpoint ? Glyph::Breakpoint
                                                                                      : Glyph::Pause;
    case RankState::Exited:
        return status.exit.clean() ? Glyph::Exited : Glyph::Crashed;
    case RankState::Lost:
        return Glyph::Warning;
    default:
        return Glyph::Waiting;
    }
}

RankColoring colorByState(const client::Job& job) {
    return colorStatuses(job, classOfState);
}

RankColoring colorByPlace(const client::Job& job) {
    auto coloring = colorStatuses(job, [](const client::RunState& status) {
        auto kind = classOfState(status);
        if (status.state == RankState::Stopped) {
            kind.place = status.stop.place;
            kind.label =
                (kind.place.line ? fileAndLine(kind.place) : text(kind.place.function.value_or("??"))) +
                (kind.shape == Shape::Cross ? ", " + kind.label : QString());
            kind.tag = kind.place.line ? ':' + QString::number(*kind.place.line) : QString();
            kind.glyph = kind.shape == Shape::Cross ? kind.glyph : std::nullopt;
        }
        return kind;
    });
    std::size_t used = 0;
    for (auto& kind : coloring.classes) {
        kind.color = kind.shape == Shape::Square ? color::category(used++) : kind.color;
    }
    return coloring;
}

RankColoring colorByWatch(const client::Job& job, const client::WatchColumn& column) {
    constexpr int bins = 8;
    constexpr qsizetype longestLabel = 60;
    enum { None, NotFinite, Others };
    std::vector<RankClass> classes = {
        {.label = "No value", .color = color::stale, .shape = Shape::Hollow},
        {.label = "NaN or Inf", .color = color::notNumber, .shape = Shape::Cross, .glyph = Glyph::Warning},
        {.label = "Other values", .color = color::muted}};
    const auto& values = column.values;
    std::vector<int> classOfValue(values.size(), Others);
    std::vector<int> plain;
    bool numbers = true;
    for (int index = 0; index < std::ssize(values); ++index) {
        if (values[index].failed || !std::isfinite(values[index].number.value_or(0))) {
            classOfValue[index] = values[index].failed ? None : NotFinite;
        } else {
            plain.push_back(index);
            numbers = numbers && values[index].number;
        }
    }
    const double range = column.most - column.least;
    if (numbers && plain.size() > bins && range > 0 && std::isfinite(range)) {
        for (int bin = 0; bin < bins; ++bin) {
            classes.push_back({.label = shortNumber(column.least + range * bin / bins) + " to " +
                                        shortNumber(column.least + range * (bin + 1) / bins),
                               .color = color::scale((bin + 0.5) / bins),
                               .tag = QString(QChar(u'▁' + bin))});
        }
        for (const int index : plain) {
            classOfValue[index] =
                Others + 1 +
                std::clamp(static_cast<int>((*values[index].number - column.least) / range * bins), 0,
                           bins - 1);
        }
    } else {
        const auto kept = std::min<std::ptrdiff_t>(std::ssize(plain), bins);
        std::ranges::partial_sort(plain, plain.begin() + kept, {}, [&](int index) {
            return std::pair{-values[index].count, index};
        });
        for (int at = 0; at < kept; ++at) {
            const auto& value = values[plain[at]];
            classOfValue[plain[at]] = static_cast<int>(classes.size());
            classes.push_back({.label = shorten(text(value.text), longestLabel),
                               .color = color::category(at),
                               .tag = value.number ? shortNumber(*value.number) : QString(QChar('A' + at))});
            classes.back().label.prepend(value.number ? QString() : classes.back().tag + ": ");
        }
    }
    std::vector<int> classOf(client::spanOf(job.ranks), -1);
    for (const Rank rank : job.ranks.list()) {
        classOf[rank.value] =
            column.at(rank) != nullptr ? classOfValue[column.valueOf[rank.value]] : int{None};
    }
    return finish(std::move(classes), std::move(classOf), true);
}

void paintMark(QPainter& painter, const QRectF& area, const RankClass& kind) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(kind.color);
    if (kind.shape == Shape::Round) {
        painter.drawEllipse(area);
    } else if (kind.shape == Shape::Hollow) {
        painter.setPen(kind.color);
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5));
    } else {
        painter.fillRect(area, kind.color);
    }
    if (kind.glyph == Glyph::Breakpoint) {
        painter.setBrush(color::paper);
        painter.drawEllipse(area.center(), area.width() / 4, area.width() / 4);
    } else if (kind.shape == Shape::Cross) {
        const double gap = area.width() / 4;
        const auto inner = area.adjusted(gap, gap, -gap, -gap);
        painter.setPen(QPen(color::paper, std::max(1.0, gap / 2)));
        painter.drawLine(inner.topLeft(), inner.bottomRight());
        painter.drawLine(inner.topRight(), inner.bottomLeft());
    }
}

void LegendModel::show(const RankColoring& coloring) {
    constexpr std::size_t mostRows = 100;
    constexpr int side = 12;
    beginResetModel();
    clearRows();
    for (std::size_t at = 0; at < std::min(coloring.classes.size(), mostRows); ++at) {
        const auto& kind = coloring.classes[at];
        QPixmap swatch(QSize(side, side) * qGuiApp->devicePixelRatio());
        swatch.setDevicePixelRatio(qGuiApp->devicePixelRatio());
        swatch.fill(Qt::transparent);
        QPainter painter(&swatch);
        painter.setRenderHint(QPainter::Antialiasing);
        paintMark(painter, {0, 0, side, side}, kind);
        painter.end();
        addRow(root, {.cells = {kind.label, rankLabel(kind.ranks)},
                      .tip = kind.label + ": " + rankPhrase(kind.ranks) + "\nClick to focus them.",
                      .icon = swatch});
    }
    endResetModel();
}

} // namespace rankdbg::gui
