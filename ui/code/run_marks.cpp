#include "ui/code/run_marks.h"

#include "core/recorded/play/program_run.h"

namespace sortscope {
namespace {

/// A tick, or a step that runs only in the kernel's helpers, has its lines without all that lies between them.
std::set<u32> linesThatRan(const Workspace& workspace, const FileLines& lit) {
    const Cursor cursor = workspace.settledCursor();
    const Outline& outline = *workspace.session.outline();
    std::set<u32> lines;
    if (cursor.tick ||
        (cursor.step && !cursor.event && !isInKernel(*outline.passes[cursor.pass].origin, {lit.file, lit.lines.begin})))
        for (const SourceLine line : linesAt(*workspace.session.frameOf(cursor.pass), cursor))
            if (line.file == lit.file)
                lines.insert(line.number);
    if (lines.empty())
        for (u32 line = lit.lines.begin; line < lit.lines.end; ++line)
            lines.insert(line);
    return lines;
}

} // namespace

bool isInKernel(const PassInfo::Origin& launch, SourceLine line) {
    return line.file == launch.firstLine.file && line.number >= launch.firstLine.number &&
           line.number <= launch.lastLineNumber;
}

QString deedOf(const ProgramRecording& recording, const Finding& finding, const Witness& witness) {
    if (witness.thread == none)
        return titleOf(finding);
    const Capture& capture = *recording.capture;
    QString who = QObject::tr("Thread %1").arg(witness.thread);
    if (finding.witness.block > 0 || (finding.other.block > 0 && finding.other.block != none))
        who += QObject::tr(" of block %1").arg(witness.block);
    if (finding.kind == FindingKind::DivergentBarrier)
        return QObject::tr("%1 waits here").arg(who);
    if (finding.kind == FindingKind::Timeout)
        return QObject::tr("%1 is still here").arg(who);
    if (finding.array == none || !finding.index)
        return who + ": " + titleOf(finding).toLower();
    const QString cell = QString("%1[%2]").arg(qs(recording.report.arrayNames[finding.array])).arg(*finding.index);
    const Access* access = witness.access == none ? nullptr : &capture.accesses[witness.access];
    return (!access || !access->touchesMemory() ? QObject::tr("%1 uses %2")
            : access->kind == AccessKind::Store ? QObject::tr("%1 writes %2")
                                                : QObject::tr("%1 reads %2"))
        .arg(who, cell);
}

FileLines litLines(const Workspace& workspace) {
    const Cursor cursor = workspace.settledCursor();
    const Outline& outline = *workspace.session.outline();
    const auto span = [](SourceLine first, u32 last, bool isKernel = false) {
        return first.isKnown() ? FileLines{first.file, {first.number, greater(first.number, last) + 1}, isKernel}
                               : FileLines();
    };
    if (cursor.step) {
        const Frame& frame = *workspace.session.frameOf(cursor.pass);
        const Step& step = frame.steps[*cursor.step];
        if (!cursor.event && !cursor.tick)
            return span(step.firstLine, step.lastLineNumber);
        const std::vector<SourceLine> lines = linesAt(frame, cursor);
        return lines.empty() ? FileLines() : span(lines.front(), 0);
    }
    const auto& launch = outline.passes[cursor.pass].origin;
    return launch ? span(launch->firstLine, launch->lastLineNumber, true) : FileLines();
}

FileLines linesOf(const Finding& finding) {
    const SourceLine line = finding.witness.line;
    const u32 other = finding.other.line.file == line.file ? finding.other.line.number : line.number;
    return line.isKnown() ? FileLines{line.file, {lesser(line.number, other), greater(line.number, other) + 1}}
                          : FileLines();
}

RunMarks marksFor(const Workspace& workspace, u32 file, u32 finding) {
    const ProgramRecording& recording = *workspace.session.shownRecording();
    RunMarks marks;
    if (const FileLines lit = litLines(workspace); lit.file == file)
        marks = {linesThatRan(workspace, lit), lit.isKernel};
    for (const LineCost& cost : recording.report.lines)
        if (cost.line.file == file)
            marks.costs[cost.line.number] = cost;
    for (u32 number = 0; number < recording.report.findings.size(); ++number) {
        const Finding& each = recording.report.findings[number];
        for (const Witness* witness : {&each.other, &each.witness}) {
            if (witness->line.file != file)
                continue;
            if (each.isError)
                marks.flagged.insert(witness->line.number);
            if (number == finding)
                marks.notes.emplace(witness->line.number, deedOf(recording, each, *witness));
        }
    }
    return marks;
}

QString titleOf(const Finding& finding) {
    switch (finding.kind) {
    case FindingKind::RaceInBlock: return QObject::tr("Race in a block");
    case FindingKind::RaceAcrossBlocks: return QObject::tr("Race across blocks");
    case FindingKind::OutOfBounds: return QObject::tr("Out of bounds");
    case FindingKind::UninitialisedRead: return QObject::tr("Uninitialised read");
    case FindingKind::UseAfterFree: return QObject::tr("Use after free");
    case FindingKind::DivergentBarrier:
        return finding.isError ? QObject::tr("Divergent barrier") : QObject::tr("Barrier after threads have left");
    case FindingKind::InvalidLaunch: return QObject::tr("Invalid launch");
    case FindingKind::HostAccess: return QObject::tr("Wrong memory");
    case FindingKind::LostKey: return QObject::tr("Lost key");
    case FindingKind::Unsorted: return QObject::tr("Not sorted");
    case FindingKind::Timeout: return QObject::tr("Did not end");
    case FindingKind::Crash: break;
    }
    return QObject::tr("Crash");
}

} // namespace sortscope
