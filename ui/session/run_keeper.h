#pragma once

#include "core/model/lineup.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "ui/views/view.h"

#include <array>

namespace sortscope {

/// The places in the window that show a view: the main picture, the run it is compared with, the tabs below them and
/// the kernel listing beside them.
enum class Pane : u8 { Main, Rival, Second, Listing };

inline constexpr std::array allPanes = {Pane::Main, Pane::Rival, Pane::Second, Pane::Listing};

template <class T>
struct PerPane {
    std::array<T, allPanes.size()> items{};

    T& operator[](Pane pane) { return items[static_cast<std::size_t>(pane)]; }
    const T& operator[](Pane pane) const { return items[static_cast<std::size_t>(pane)]; }
    bool operator==(const PerPane&) const = default;
};

using PaneRequests = PerPane<std::optional<ViewRequest>>;
using PaneData = PerPane<std::shared_ptr<const ViewData>>;
using BackendFactory = std::function<std::shared_ptr<Backend>()>;

/// An element's index after each of some passes.
using Trail = std::map<u32, u32>;

struct Measured {
    std::vector<PassMetrics> main;
    std::vector<PassMetrics> rival;
    bool complete = false;
};

/// The worker thread's side of a Session: the backend and the runs. No other thread touches it.
class RunKeeper {
public:
    /// Closes the runs and their backend. The next open() takes one from `factory`.
    void changeBackend(BackendFactory factory);

    /// The main run stays, with its checkpoints and times, if it was opened under the same `serial`.
    void open(const RunOpener& main, u32 serial, const std::optional<RunOpener>& rival, u64 memoryBudget,
              const Progress& progress);
    std::shared_ptr<const Outline> outline(Pane pane) const;
    const Lineup& lineup() const { return lineup_; }
    /// The main run, then its rival. Empty while none is open.
    std::vector<Run*> runs() const;

    /// So little work that measuring all of it, or gathering one more view, holds nothing up.
    static bool isSmall(const Outline& outline);

    /// Its passes have counts, though perhaps no times.
    static bool isCounted(const Outline& outline) { return outline.backend || outline.program; }

    /// A pane stays empty if its view does not apply. Requests name the cursor's pass: see Lineup.
    PaneData gather(const PaneRequests& requests, const Progress& progress);

    /// Where an element stands after `pass` and, if that is cheap, after the passes that lead up to it.
    Trail follow(u32 origin, u32 pass, const Progress& progress);

    /// Goes on gathering these views of one pass after another, for a short while, so that the runs have them when the
    /// user seeks. Returns whether it is through.
    bool prepareSome(PaneRequests requests, const Progress& progress);

    /// Measures `pass` if that still lacks its counts, and otherwise goes on for a short while.
    Measured measureSome(u32 pass, const Progress& progress);

private:
    Run* runOf(Pane pane) const { return (pane == Pane::Rival ? rival_ : main_).get(); }
    u32 passOf(Pane pane, u32 cursorPass) const;

    BackendFactory factory_ = openCpuBackend;
    std::shared_ptr<Backend> backend_;
    std::unique_ptr<Run> main_;
    u32 serial_ = 0;
    std::unique_ptr<Run> rival_;
    Lineup lineup_;
    PaneData previous_;
    /// What prepareSome() was last asked for, and how far it has come.
    PaneRequests prepared_;
    u32 preparedPasses_ = 0;
};

} // namespace sortscope
