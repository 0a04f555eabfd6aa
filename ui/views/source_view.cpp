// Source: the kernel's plain listing or its tuned code, highlighted, with the cursor's step lit.

#include "core/model/kernel_source.h"
#include "ui/scene/syntax.h"
#include "ui/views/common/gather.h"
#include "ui/views/common/memo.h"
#include "ui/views/common/summary.h"

#include <algorithm>
#include <map>

namespace sortscope {
namespace {

struct Piece {
    int column = 0;
    QString text;
    Token token = Token::Plain;
};

/// A line of the file, or what wraps over from it.
struct ListingLine {
    u32 number = 0;
    bool continues = false;
    std::vector<Piece> pieces;
};

/// A row that wraps ends after a clause if that fills half of it, and else after a word.
qsizetype endOfRow(const QString& line, qsizetype start, int columns) {
    const qsizetype end = start + columns;
    if (end >= line.size())
        return line.size();
    if (const qsizetype clause = std::max(line.lastIndexOf(u"; ", end - 1), line.lastIndexOf(u", ", end - 1));
        clause > start + columns / 2)
        return clause + 2;
    const qsizetype space = line.lastIndexOf(u' ', end);
    return space > start ? space + 1 : end;
}

std::vector<ListingLine> setListing(const QStringList& lines, int columns) {
    std::vector<ListingLine> listing;
    // Indents shrink before lines wrap.
    const bool fits = std::ranges::all_of(lines, [&](const QString& line) { return line.size() <= columns; });
    const int indentDivisor = fits || columns >= 120 ? 1 : columns >= 44 ? 2 : 4;
    bool isInComment = false;
    for (u32 number = 0; number < static_cast<u32>(lines.size()); ++number) {
        const QString line = lines[number].trimmed();
        const std::vector<Token> tokens = tokensOf(line, isInComment);
        const int indent = std::min(static_cast<int>(lines[number].indexOf(line)) / indentDivisor, columns / 3);
        qsizetype start = 0;
        do {
            const int margin = indent + (start > 0 ? 2 : 0);
            const qsizetype end = endOfRow(line, start, columns - margin);
            ListingLine& row = listing.emplace_back(ListingLine{number, start > 0});
            for (qsizetype from = start, to = start; from < end; from = to) {
                while (to < end && (tokens[to] == tokens[from] || line[to] == u' '))
                    ++to;
                row.pieces.push_back(
                    {margin + static_cast<int>(from - start), line.mid(from, to - from).trimmed(), tokens[from]});
            }
            start = end;
        } while (start < line.size());
    }
    return listing;
}

/// The line at which a kernel's arguments end and its work begins; else the first of the lines.
u32 bodyOf(const QStringList& file, Range lines) {
    for (u32 line = lines.begin; line < lines.end && line < file.size(); ++line)
        if (file[line].contains(u"operator()"))
            return line;
    return lines.begin;
}

/// A pass in one version of the code.
struct PassSource {
    QString launch;
    /// What this version is, where there are two.
    QString remark;
    SourceSpan kernel;
    /// One for each of the frame's steps.
    std::vector<SourceSpan> steps;
    std::map<std::string, QStringList> files;

    PassSource(const KernelSource& source, const Frame& frame, QString remark)
        : launch(frame.pass == 0 ? QStringLiteral("host code") : qs(source.launchLine(frame.info()))),
          remark(std::move(remark)), kernel(source.find(frame.info())) {
        std::map<std::string, SourceSpan> found;
        for (const Step& step : frame.steps) {
            if (step.sourceTitle.empty() || !found.contains(step.sourceTitle))
                found[step.sourceTitle] = source.find(frame.info(), step);
            steps.push_back(found[step.sourceTitle]);
        }
        const auto read = [&](const std::string& file) {
            if (!file.empty() && !files.contains(file))
                files[file] = qs(source.text(file)).replace(u'\t', "    ").split(u'\n');
        };
        read(kernel.file);
        for (const SourceSpan& span : steps)
            read(span.file);
        // Events and findings may lie in any file.
        for (const SourceFile& file :
             frame.outline->program ? std::span(frame.outline->program->files) : std::span<const SourceFile>())
            read(file.name);
    }
};

SourceSpan spanOfLine(const Outline& outline, SourceLine line) {
    return line.isKnown() ? SourceSpan{outline.program->files[line.file].name, {line.number - 1, line.number}}
                          : SourceSpan();
}

/// In a user's program, the line of the cursor's event, or the lines that the threads are on at its tick.
std::vector<SourceSpan> runningLines(const Sheet& sheet) {
    std::vector<SourceSpan> spans;
    if (const Cursor cursor = settle(*sheet.data.frame, sheet.state.cursor); cursor.event || cursor.tick)
        for (const SourceLine line : linesAt(*sheet.data.frame, cursor))
            spans.push_back(spanOfLine(sheet.outline, line));
    return spans;
}

/// What the sheet's finding has to say at a line: "T1 writes". Nothing if it is not about that line.
std::optional<QString> findingAtLine(const Sheet& sheet, const std::string& file, u32 line) {
    const ShownFinding& shown = sheet.finding;
    if (!shown || shown.nearness == ShownFinding::Elsewhere)
        return std::nullopt;
    QStringList words;
    for (const auto& [witness, event] :
         {std::pair(shown.finding->other, shown.mark.otherEvent), std::pair(shown.finding->witness, shown.mark.event)})
        if (witness.line.number == line + 1 && spanOfLine(sheet.outline, witness.line).file == file)
            words << (witness.thread == none ? "" : witnessText(sheet, witness, event));
    return words.isEmpty() ? std::nullopt : std::optional(words.join(", "));
}

/// The badge is left out where the code leaves it no room.
void markFindingLine(Sheet& sheet, QRectF band, const QString& words, double codeEnd, int size) {
    const QColor color = colorOfFinding(sheet, *sheet.finding.finding);
    sheet.scene.add(Box{band, faded(color, sheet.finding.nearness == ShownFinding::At ? 0.22 : 0.12)});
    sheet.scene.add(Box{{band.topLeft(), QSizeF(4, band.height())}, color});
    if (const QRectF badge(codeEnd + size, band.top() + 1, textWidth(words, Face::Bold, size) + size,
                           band.height() - 2);
        !words.isEmpty() && badge.right() <= band.right())
        addBadge(sheet.scene, badge, words, size, color);
}

struct SourceContent : ViewContent {
    /// The tuned one, if any, is the second.
    std::vector<PassSource> versions;
    Memo<std::pair<std::string, int>, std::vector<ListingLine>> listings;

    void draw(Sheet& sheet) const override {
        const PassSource& version = sheet.state.showTuned ? versions.back() : versions.front();
        const std::vector<SourceSpan>& steps = version.steps;
        const SourceSpan& kernel = version.kernel;
        const std::optional<u32>& step = sheet.state.cursor.step;
        const SourceSpan* found =
            step && !steps.empty() ? &steps[lesser(*step, static_cast<u32>(steps.size()) - 1)] : nullptr;
        const std::vector<SourceSpan> running = runningLines(sheet);
        const SourceSpan& lit = !running.empty() ? running.front() : found && !found->lines.empty() ? *found : kernel;
        QRectF space = sheet.area;
        const int size = std::clamp(static_cast<int>(space.width() / 66), space.width() < 400 ? 10 : 11, 15);
        drawHeading(sheet, space, version, qs(lit.file).section(u'/', -1), size);
        const auto file = version.files.find(lit.file);
        if (file == version.files.end() || space.height() < 30)
            return;
        const double advance = textWidth(QStringLiteral("0"), Face::Mono, size);
        const QRectF numbers =
            takeLeft(space, std::max<qsizetype>(3, QString::number(file->second.size()).size()) * advance + 4, 7);
        const int columns = std::max(10, static_cast<int>(space.width() / advance));
        const auto listing = listings.get({lit.file, columns}, [&] { return setListing(file->second, columns); });

        const double pitch = size * 1.42;
        const bool inKernel = lit.file == kernel.file && kernel.lines.contains(lit.lines.begin);
        // For the pass as a whole, a finding matters more than the top of the kernel.
        const SourceSpan fault = sheet.finding && &lit == &kernel
                                     ? spanOfLine(sheet.outline, sheet.finding.finding->witness.line)
                                     : SourceSpan();
        const Range centred = fault.file == lit.file ? fault.lines : lit.lines;
        const Range shown = scrolled(sheet, *listing, centred,
                                     inKernel && kernel.lines.contains(centred.begin) ? kernel.lines : centred,
                                     bodyOf(file->second, centred), static_cast<int>(space.height() / pitch));
        for (u32 index = shown.begin; index < shown.end; ++index) {
            const ListingLine& line = (*listing)[index];
            const QRectF band(QPointF(numbers.left(), space.top() + (index - shown.begin) * pitch),
                              QSizeF(sheet.area.width(), pitch));
            const std::optional<QString> words = findingAtLine(sheet, lit.file, line.number);
            const bool runs =
                lit.lines.contains(line.number) || std::ranges::any_of(running, [&](const SourceSpan& span) {
                    return span.file == lit.file && span.lines.contains(line.number);
                });
            const bool isLit = runs || words;
            if (runs && !(words && sheet.finding.nearness == ShownFinding::At)) {
                sheet.scene.add(
                    Box{band, &lit == &kernel ? sheet.theme.panel : sheet.theme.wash(sheet.theme.focus, 0.15)});
                sheet.scene.add(
                    Box{{band.topLeft(), QSizeF(2.5, pitch)}, &lit == &kernel ? sheet.theme.faint : sheet.theme.focus});
            }
            if (words && !line.pieces.empty())
                markFindingLine(sheet, band, line.continues ? "" : *words,
                                space.left() + (line.pieces.back().column + line.pieces.back().text.size()) * advance,
                                size);
            const auto addCode = [&](double x, const QString& text, QColor color, Align align) {
                sheet.scene.add(Text{{x, band.center().y()}, text, size, color, align, Face::Mono});
            };
            if (!line.continues)
                addCode(numbers.right(), QString::number(line.number + 1), sheet.theme.faint, Align::Right);
            for (const Piece& piece : line.pieces)
                addCode(space.left() + piece.column * advance, piece.text,
                        sheet.theme.wash(colorOf(sheet.theme, piece.token), isLit ? 1 : 0.75), Align::Left);
        }
    }

    static void drawHeading(Sheet& sheet, QRectF& space, const PassSource& version, const QString& file, int size) {
        QRectF row = takeTop(space, size * 1.7);
        addLabel(sheet.scene, row, version.launch, {size + 2, sheet.theme.ink, Align::Left, Face::Mono});
        takeLeft(row, textWidth(version.launch, Face::Mono, size + 2), 2 * size);
        const QString about = version.remark.isEmpty() ? file : file + QStringLiteral(" · ") + version.remark;
        const double width = textWidth(about, Face::Regular, size);
        // Where only one of them fits, the remark matters more than the file's name.
        if (width <= row.width())
            addLabel(sheet.scene, row, about, {size, sheet.theme.muted, Align::Right});
        else
            addLabel(sheet.scene, takeTop(space, size * 1.3),
                     width <= space.width() || version.remark.isEmpty() ? about : version.remark,
                     {size, sheet.theme.muted});
        takeTop(space, 3);
        addLine(sheet.scene, space.topLeft(), space.topRight(), {sheet.theme.rule, 1});
        takeTop(space, 4);
    }

    /// The lit lines in the middle if they fit, and else from the line `lead` on. It shows as much of `whole`, which
    /// holds them, as it can.
    static Range scrolled(Sheet& sheet, const std::vector<ListingLine>& listing, Range lit, Range whole, u32 lead,
                          int rows) {
        const auto indexOf = [&](u32 number) {
            return static_cast<int>(std::ranges::lower_bound(listing, number, {}, &ListingLine::number) -
                                    listing.begin());
        };
        const int total = static_cast<int>(listing.size());
        const int last = std::max(0, total - rows);
        const int spare = rows - (indexOf(lit.end) - indexOf(lit.begin));
        const int wanted =
            spare >= 0 ? indexOf(lit.begin) - spare / 2 : std::min(indexOf(lead), indexOf(lit.end) - rows);
        const int top = indexOf(whole.begin);
        const int bottom = indexOf(whole.end) - rows;
        const int natural = std::clamp(bottom < top ? (top + bottom) / 2 : std::clamp(wanted, top, bottom), 0, last);
        sheet.scene.leastScroll = -natural;
        sheet.scene.greatestScroll = last - natural;
        const int first = natural + std::clamp(sheet.state.scroll, -natural, last - natural);
        return {static_cast<u32>(first), static_cast<u32>(std::min(total, first + rows))};
    }
};

} // namespace

GatheredContent gatherSource(const Gathering& gathering) {
    // Only the steps are wanted, and every block of a kernel has them, so a few elements will do.
    const Range zoom = gathering.data.request.range;
    const Range few{zoom.begin, lesser(zoom.end, zoom.begin + 256)};
    // A user's program lights events, which must be numbered as in the other views.
    const Frame& frame = gathering.takeFrame(
        gathering.outline().program ? viewportFor(zoom, gathering.size().width() * 4) : viewportFor(few, 0),
        Logging::AtLeastOneBlock);
    auto content = std::make_shared<SourceContent>();
    const KernelSource& source = *gathering.outline().source;
    content->versions.emplace_back(source, frame, source.tuned() ? "Gives the same passes as the tuned kernel" : "");
    if (source.tuned())
        content->versions.emplace_back(*source.tuned(), frame, "The tuned kernel that ran, with its helpers");
    return content;
}

} // namespace sortscope
