#include "core/course/quiz/worksheet.h"

#include "core/base/text.h"
#include "core/keys/dice.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

constexpr std::size_t maxTableRows = 12;
/// An input is the best of this many that are worth sorting, unless one keeps every pass busy.
constexpr u32 candidatesCompared = 12;
constexpr u32 maxDraws = 400;
/// Enough for a request that is spread over several sectors, and for a tile that is wider than the banks.
constexpr u32 keysForSectors = 32;
constexpr u32 keysForBanks = 128;

Dataset reordered(const Dataset& data, u64 seed) {
    auto order = std::get<std::vector<u32>>(generate("permutation", data.size(), KeyType::UInt32, seed).keys);
    for (u32& origin : order)
        --origin;
    return gatherKeys(data, order);
}

/// Of the pairs of unequal keys, the share that is out of order. 0 if there are none.
double disorderOf(BuiltInRun& run) {
    const std::vector<u64> codes = run.codes(0);
    u32 unequal = 0;
    u32 inverted = 0;
    for (u32 j = 0; j < run.outline()->n; ++j) {
        for (u32 i = 0; i < j; ++i) {
            unequal += codes[i] != codes[j] ? 1 : 0;
            inverted += codes[i] > codes[j] ? 1 : 0;
        }
    }
    return unequal == 0 ? 0 : double(inverted) / unequal;
}

std::vector<Question> tableOf(Run& run) {
    std::vector<Question> table;
    for (u32 pass = 1; pass <= run.outline()->lastPass() && table.size() < maxTableRows; ++pass)
        if (auto question = makeQuestion(run, pass, QuestionKind::NextRow, 0))
            table.push_back(std::move(*question));
    return table;
}

std::vector<std::string> keyTexts(const Dataset& data) {
    std::vector<std::string> texts;
    for (u32 origin = 0; origin < data.size(); ++origin)
        texts.push_back(data.text(origin));
    return texts;
}

class WorksheetMaker {
public:
    WorksheetMaker(WorksheetRequest request, std::shared_ptr<Backend> backend)
        : request_(std::move(request)), backend_(std::move(backend)),
          n_(request_.spec.data ? request_.spec.data->size()
                                : request_.n.value_or(defaultWorksheetKeys(request_.spec))) {
        if (n_ < WorksheetRequest::minKeys || n_ > maxQuizCells)
            throw InputError(
                withNumbers("a worksheet has {} to {} keys, not {}", {WorksheetRequest::minKeys, maxQuizCells, n_}));
    }

    SheetPart makePart(u32 variant) {
        const Dice dice(Dice(request_.seed).bits(variant));
        SheetPart part{.table =
                           variant == 0 && request_.spec.data ? givenTable() : drawnTable(Dice(dice.bits(0)), variant)};
        part.outline = part.table.front().outline;
        used_.insert(keyTexts(part.outline->data()));
        if (!wants(QuestionKind::NextRow))
            part.table.clear();
        for (const QuestionInfo& info : questionKinds) {
            if (info.kind == QuestionKind::NextRow || !wants(info.kind))
                continue;
            if (auto question =
                    drawnQuestion(Dice(dice.bits(1 + static_cast<u64>(info.kind))), info.kind, part.questions))
                part.questions.push_back(std::move(*question));
        }
        return part;
    }

private:
    bool wants(QuestionKind kind) const {
        return request_.kinds.empty() || std::ranges::count(request_.kinds, kind) > 0;
    }

    BuiltInRun runForRequests(QuestionKind kind, u64 seed) const {
        RunSpec spec = request_.spec;
        const u32 n = lesser(kind == QuestionKind::Banks ? keysForBanks : keysForSectors,
                             spec.network ? spec.network->wires : findAlgorithm(spec.algorithm).maxN);
        spec.data =
            std::make_shared<Dataset>(generate("small", n, spec.data ? spec.data->type() : request_.type, seed));
        return {spec, backend_};
    }

    BuiltInRun drawnRun(u64 seed) const {
        RunSpec spec = request_.spec;
        spec.data = std::make_shared<Dataset>(spec.data ? reordered(*spec.data, seed)
                                                        : generate(request_.shape, n_, request_.type, seed));
        return {spec, backend_};
    }

    std::vector<Question> givenTable() const {
        BuiltInRun run(request_.spec, backend_);
        std::vector<Question> table = tableOf(run);
        if (disorderOf(run) == 0 || table.empty())
            throw InputError("these keys are sorted already, so there would be nothing to do on the sheet");
        return table;
    }

    /// Prefers an input that is neither nearly sorted nor nearly reversed, and then one with few idle passes.
    std::vector<Question> drawnTable(const Dice& dice, u32 number) const {
        std::vector<Question> best;
        std::size_t leastPenalty = none;
        for (u32 draw = 0, compared = 0; draw < maxDraws && compared < candidatesCompared && leastPenalty > 0; ++draw) {
            BuiltInRun run = drawnRun(dice.bits(draw));
            const double disorder = disorderOf(run);
            if (disorder == 0 || used_.contains(keyTexts(run.outline()->data())))
                continue;
            const bool mixed = disorder >= 0.3 && disorder <= 0.8;
            compared += mixed || draw > maxDraws / 8 ? 1 : 0;
            std::vector<Question> table = tableOf(run);
            const std::size_t penalty =
                (mixed ? 0 : maxTableRows) + std::count_if(table.begin(), table.end(), [](const Question& row) {
                    return row.before.values == row.after.values;
                });
            if (!table.empty() && penalty < leastPenalty) {
                leastPenalty = penalty;
                best = std::move(table);
            }
        }
        if (best.empty())
            throw InputError(
                number == 0 ? "inputs of this shape are sorted already, so there would be nothing to do on the sheet"
                            : withNumbers("found only {} different input{s} worth sorting: ask for fewer variants, "
                                          "more keys or a random shape",
                                          {number}));
        return best;
    }

    /// On one of the later passes, where the question has more to it.
    std::optional<Question> drawnQuestion(const Dice& dice, QuestionKind kind,
                                          const std::vector<Question>& earlier) const {
        BuiltInRun run = isAboutRequest(kind) ? runForRequests(kind, dice.bits(0)) : drawnRun(dice.bits(0));
        std::vector<Question> choices;
        for (u32 pass = 1; pass <= run.outline()->lastPass(); ++pass) {
            // A list of a pass's pairs would give away its partners.
            if (kind == QuestionKind::Partner && !earlier.empty() && earlier.back().pass == pass)
                continue;
            auto question = makeQuestion(run, pass, kind, dice.bits(1));
            if (question && (kind != QuestionKind::Swaps ||
                             (!question->answer.empty() && question->answer.size() < question->pairs.size())))
                choices.push_back(std::move(*question));
        }
        if (choices.empty())
            return std::nullopt;
        // Not always, or "no conflict" could never be right.
        if (!std::ranges::all_of(choices, &Question::isPlain) && dice.below(5, 3) > 0)
            std::erase_if(choices, std::mem_fn(&Question::isPlain));
        const auto count = static_cast<u32>(choices.size());
        return std::move(choices[count / 3 + dice.below(count - count / 3, 2)]);
    }

    WorksheetRequest request_;
    std::shared_ptr<Backend> backend_;
    u32 n_;
    std::set<std::vector<std::string>> used_;
};

} // namespace

u32 defaultWorksheetKeys(const RunSpec& spec) {
    const AlgorithmInfo& algorithm = findAlgorithm(spec.algorithm);
    if (algorithm.takesNetwork && spec.network)
        return spec.network->wires;
    // A network with a pass for each layer fills a sheet with eight keys.
    return algorithm.isNetwork && algorithm.settings.empty() ? 8 : lesser(algorithm.exampleN, 16);
}

Worksheet makeWorksheet(const WorksheetRequest& request, const std::shared_ptr<Backend>& backend,
                        const Progress& progress) {
    if (request.variants == 0 || request.variants > WorksheetRequest::maxVariants)
        throw InputError(withNumbers("a worksheet has 1 to {} variants", {WorksheetRequest::maxVariants}));
    std::vector<RunSpec> specs = request.others;
    specs.insert(specs.begin(), request.spec);
    Worksheet sheet{request.title, request.seed, {}};
    std::vector<WorksheetMaker> makers;
    for (const RunSpec& spec : specs) {
        if (request.title.empty())
            sheet.title += (makers.empty() ? "" : "; ") + findAlgorithm(spec.algorithm).titleFor(spec);
        WorksheetRequest own = request;
        own.spec = {request.spec.data, spec.algorithm, spec.settings, request.spec.descending, spec.network};
        own.seed = makers.empty() ? request.seed : Dice(~request.seed).bits(makers.size());
        makers.emplace_back(std::move(own), backend);
    }
    std::set<QuestionKind> asked = {QuestionKind::NextRow};
    for (u32 number = 0; number < request.variants; ++number) {
        progress.report(number, request.variants);
        Variant& variant = sheet.variants.emplace_back();
        for (WorksheetMaker& maker : makers) {
            const SheetPart& part = variant.emplace_back(maker.makePart(number));
            for (const Question& question : part.questions)
                asked.insert(question.kind);
            if (part.table.empty() && part.questions.empty())
                throw InputError(
                    fmt::format("none of the chosen kinds of question suits {}", part.outline->spec.algorithm));
        }
    }
    for (const QuestionKind kind : request.kinds) {
        if (!asked.contains(kind))
            throw InputError(
                fmt::format("no algorithm on this sheet has a question of the kind \"{}\" with these keys and settings",
                            questionInfo(kind).name));
    }
    return sheet;
}

} // namespace sortscope
