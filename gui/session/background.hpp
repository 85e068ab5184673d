// Keeps work whose cost follows the number of ranks off the window's thread.
#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>
#include <functional>
#include <memory>
#include <unistd.h>

namespace rankdbg::gui {

// For a worker's thread, so that the window's goes first where they share a core. Linux keeps a nice value
// for each thread, and ignores Qt's priorities but for the idle one, which spinning ranks would starve.
inline void yieldToTheWindow() {
    [[maybe_unused]] thread_local const int once = ::nice(10);
}

// One thread, so that results come in the order of asking. Qt's own pool is left free for its painting.
inline QThreadPool& backgroundThread() {
    static QThreadPool pool;
    pool.setMaxThreadCount(1);
    return pool;
}

inline void runInBackground(std::function<void()> work) {
    backgroundThread().start([work = std::move(work)] {
        yieldToTheWindow();
        work();
    });
}

// Even freeing an answer of 100,000 groups takes several frames.
template <class T>
std::shared_ptr<const T> shareLarge(T value) {
    return {new T(std::move(value)), [](const T* done) { runInBackground([done] { delete done; }); }};
}

// `then` gets what `work` gives, on the window's thread, unless `receiver` is gone by then.
template <class Work, class Then>
void inBackground(QObject* receiver, Work work, Then then) {
    backgroundThread().start([alive = QPointer(receiver), work = std::move(work), then = std::move(then)] {
        yieldToTheWindow();
        auto deliver = [alive, then, result = work()] {
            if (alive) {
                then(result);
            }
        };
        if (auto* application = QCoreApplication::instance()) {
            QMetaObject::invokeMethod(application, std::move(deliver));
        }
    });
}

} // namespace rankdbg::gui
