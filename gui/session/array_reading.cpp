#include "gui/session/array_reading.hpp"

#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"

namespace rankdbg::gui {
namespace {

using ArrayHandler = std::function<void(const std::shared_ptr<const ArrayReading>&)>;

void readPlane(Session& session, const ArrayQuery& query, const ArrayReading& begun, QObject* receiver,
               const ArrayHandler& done) {
    const command::Slice slice{query.expression, std::max(query.most / std::max(query.ranks.size(), 1), 1),
                               query.view};
    session.askShared({slice, query.ranks.toString()}, receiver, [=](const client::SharedResult& result) {
        const auto prepare = [result, begun, look = query.look] {
            auto reading = begun;
            reading.all = prepareSlices(client::replyOf<reply::Sections>(*result).groups, look);
            reading.field = reading.layout ? stitch(*reading.layout, reading.all) : Field();
            reading.failure = (reading.failure + '\n' + failureOf(*result)).trimmed();
            return shareLarge(std::move(reading));
        };
        inBackground(receiver, prepare, done);
    });
}

} // namespace

void readArray(Session& session, const ArrayQuery& query, QObject* receiver, const ArrayHandler& done) {
    if (!query.field) {
        readPlane(session, query, {}, receiver, done);
        return;
    }
    const auto grid = std::make_shared<client::SharedResult>();
    session.askShared({command::ReadGrid{}, query.ranks.toString()}, receiver,
                      [grid](const client::SharedResult& result) { *grid = result; });
    const command::Slice bounds{
        query.expression, 1,
        ArrayView{.shape = query.view.shape, .axes = query.view.axes, .boundsOnly = true}};
    session.askShared(
        {bounds, query.ranks.toString()}, receiver, [=, &session](const client::SharedResult& result) {
            const auto layOut = [=] {
                return layOutField(*query.field, query.ranks, client::replyOf<reply::Grid>(**grid).groups,
                                   client::replyOf<reply::Sections>(*result).groups);
            };
            inBackground(receiver, layOut, [=, &session](const Result<FieldLayout>& layout) {
                auto plane = query;
                if (layout) {
                    std::tie(plane.ranks, plane.view.from) = layout->cut(query.view.from);
                    plane.view.halo = layout->halo;
                    plane.view.count.clear();
                }
                if (!layout || plane.ranks.empty()) {
                    done(std::make_shared<ArrayReading>(
                        ArrayReading{.layout = layout ? std::optional(*layout) : std::nullopt,
                                     .failure = layout || !result->ok ? failureOf(*result)
                                                                      : text(layout.error().message)}));
                    return;
                }
                readPlane(session, plane, {.layout = *layout, .failure = failureOf(*result)}, receiver, done);
            });
        });
}

} // namespace rankdbg::gui
