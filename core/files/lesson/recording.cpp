#include "core/files/lesson/recording.h"

#include "core/files/lesson/node.h"
#include "core/files/lesson/record_fields.h"
#include "core/files/output/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sortscope {
namespace {

using records::fields;
using records::NamedValues;
using records::namesOf;

constexpr u32 mostRecords = 1U << 22;
constexpr std::size_t longestRecordLine = 1U << 20;

class CaptureWriter {
public:
    explicit CaptureWriter(const PieceSink& sink) : sink_(sink) {}

    void write(const Capture& capture) {
        add("program", capture);
        addEach("file", capture.report.files);
        addEach("site", capture.report.sites);
        for (std::size_t array = 0; array < capture.arrays.size(); ++array)
            add("array", capture.arrays[array], capture.report.arrayNames[array]);
        for (const CapturedLaunch& launch : capture.launches) {
            payload({reinterpret_cast<const char*>(capture.accesses.data() + launch.accesses.begin),
                     launch.accesses.size() * sizeof(Access)});
            add("launch", launch);
            addEach("change", launch.changes);
        }
        addEach("transfer", capture.transfers);
        addEach("sort", capture.sorts);
        addEach("finding", capture.report.findings);
        addEach("cost", capture.report.lines);
        line_ = {{"is", "end"}, {"records", records_}};
        endRecord();
        sink_(std::move(piece_));
    }

    CaptureWriter& operator()(const char* name, const auto& value) {
        if (Json json = jsonOf(value); !json.is_null())
            line_[name] = std::move(json);
        return *this;
    }

    void payload(std::string_view bytes) { payload_ = bytes; }

private:
    template <class Value>
    static Json jsonOf(const Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            const NamedValues<Value> names = namesOf(value);
            return std::ranges::find(names, value, &NamedValues<Value>::value_type::first)->second;
        } else {
            return value;
        }
    }
    template <class Value>
    static Json jsonOf(const std::optional<Value>& value) {
        return value ? jsonOf(*value) : Json();
    }
    static Json jsonOf(const std::string& text) { return text.empty() ? Json() : Json(text); }
    static Json jsonOf(u32 number) { return number == none ? Json() : Json(number); }
    static Json jsonOf(SourceLine line) { return line.isKnown() ? Json::array({line.file, line.number}) : Json(); }

    void add(const char* kind, const auto&... item) {
        line_ = {{"is", kind}};
        fields(*this, item...);
        endRecord();
    }

    void addEach(const char* kind, const auto& items) {
        for (const auto& item : items)
            add(kind, item);
    }

    void endRecord() {
        if (!payload_.empty())
            line_["bytes"] = payload_.size();
        const std::string line = line_.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
        if (++records_ > mostRecords || line.size() > longestRecordLine)
            throw InputError(withNumbers("the recording is too large for a lesson, which holds up to {} launches, "
                                         "copies and rows, with names of up to 1 MiB; use fewer keys",
                                         {mostRecords}));
        append(line);
        append(std::exchange(payload_, {}));
    }

    void append(std::string_view bytes) {
        while (!bytes.empty()) {
            if (piece_.size() == recordingPieceBytes) {
                sink_(std::exchange(piece_, {}));
                piece_.reserve(recordingPieceBytes);
            }
            const std::string_view part = bytes.substr(0, recordingPieceBytes - piece_.size());
            piece_ += part;
            bytes.remove_prefix(part.size());
        }
    }

    const PieceSink& sink_;
    Json line_;
    std::string_view payload_;
    std::string piece_;
    u32 records_ = 0;
};

class CaptureReader {
public:
    explicit CaptureReader(const PieceSource& source) : source_(source) {}

    Capture read() {
        for (u32 number = 0; number < mostRecords; ++number) {
            const LessonJson line = takeLine();
            record_ = LessonNode(line, fmt::format("record {}", number));
            known_ = {"is"};
            const std::string& kind = record_["is"].text();
            record_["is"].expect((kind == "program") == (number == 0), "\"program\" in the first record alone");
            if (kind == "end") {
                record_["records"].expect(record_["records"].number() == number && !hasMore(), "the count of all");
                validate(capture_);
                return std::move(capture_);
            }
            readFields(kind);
            record_.allowOnly(known_);
        }
        throw InputError(withNumbers("it has more than {} records", {mostRecords}));
    }

    CaptureReader& operator()(const char* name, auto& value) {
        known_.emplace_back(name);
        load(record_[name], value);
        return *this;
    }

    void payload(std::string& bytes, u64 most = mostCapturedBytes) {
        known_.emplace_back("bytes");
        const u32 size = record_["bytes"].optionalNumber().value_or(0);
        record_["bytes"].expect(size <= most, "smaller");
        // The count may be a lie, but memory that is not written costs nothing.
        bytes.reserve(size);
        while (bytes.size() < size)
            bytes += take(size - bytes.size());
    }

private:
    static void load(const LessonNode& node, bool& flag) { flag = node.flag(); }
    static void load(const LessonNode& node, u32& number) { number = node.optionalNumber().value_or(none); }
    static void load(const LessonNode& node, std::string& text) { text = node.optionalText(); }
    static void load(const LessonNode& node, std::optional<double>& ms) { ms = node.time(); }

    static void load(const LessonNode& node, SourceLine& line) {
        if (node)
            line = {node.sized(2).at(0).number(), node.at(1).number()};
    }

    static void load(const LessonNode& node, std::array<u32, 3>& sides) {
        sides = {node.sized(3).at(0).number(), node.at(1).number(), node.at(2).number()};
    }

    static void load(const LessonNode& node, std::pair<std::string, std::int64_t>& argument) {
        argument = {node.sized(2).at(0).text(), node.at(1).integer<std::int64_t>()};
    }

    template <class Value>
    static void load(const LessonNode& node, Value& value) {
        if constexpr (std::is_enum_v<Value>) {
            const NamedValues<Value> names = namesOf(value);
            const auto found = std::ranges::find(names, node.text(), &NamedValues<Value>::value_type::second);
            node.expect(found != names.end(), "a known name");
            value = found->first;
        } else {
            value = node.integer<Value>();
        }
    }

    template <class Value>
    static void load(const LessonNode& node, std::optional<Value>& value) {
        if (node)
            load(node, value.emplace());
    }

    template <class Value>
    static void load(const LessonNode& node, std::vector<Value>& values) {
        for (std::size_t index = 0; node && index < node.size(); ++index)
            load(node.at(index), values.emplace_back());
    }

    void readFields(const std::string& kind) {
        ProgramReport& report = capture_.report;
        if (kind == "program")
            fields(*this, capture_);
        else if (kind == "file")
            fields(*this, report.files.emplace_back());
        else if (kind == "site")
            fields(*this, report.sites.emplace_back());
        else if (kind == "array")
            fields(*this, capture_.arrays.emplace_back(), report.arrayNames.emplace_back());
        else if (kind == "launch" && capture_.launches.size() < mostLaunches)
            readLaunch(capture_.launches.emplace_back());
        else if (kind == "change" && !capture_.launches.empty())
            fields(*this, capture_.launches.back().changes.emplace_back());
        else if (kind == "transfer")
            fields(*this, capture_.transfers.emplace_back());
        else if (kind == "sort")
            fields(*this, capture_.sorts.emplace_back());
        else if (kind == "finding")
            fields(*this, report.findings.emplace_back());
        else if (kind == "cost")
            fields(*this, report.lines.emplace_back());
        else
            record_["is"].expect(false, "a kind of record that can stand there");
    }

    void readLaunch(CapturedLaunch& launch) {
        fields(*this, launch);
        const auto first = static_cast<u32>(capture_.accesses.size());
        std::string bytes;
        payload(bytes, (mostAccesses - first) * sizeof(Access));
        record_["bytes"].expect(bytes.size() % sizeof(Access) == 0, "whole accesses");
        launch.accesses = {first, first + static_cast<u32>(bytes.size() / sizeof(Access))};
        capture_.accesses.resize(launch.accesses.end);
        bytes.copy(reinterpret_cast<char*>(capture_.accesses.data() + first), bytes.size());
    }

    bool hasMore() {
        if (rest_.empty())
            rest_ = piece_ = source_();
        return !rest_.empty();
    }

    /// At least one byte.
    std::string_view take(std::size_t most) {
        if (!hasMore())
            throw InputError("it ends too early");
        const std::string_view part = rest_.substr(0, most);
        rest_.remove_prefix(part.size());
        return part;
    }

    LessonJson takeLine() {
        std::string line;
        while (!line.ends_with('\n') && line.size() < longestRecordLine)
            line += take(hasMore() ? std::min(rest_.find('\n'), longestRecordLine) + 1 : 1);
        LessonJson json = LessonJson::parse(line, nullptr, false);
        if (!json.is_object() || line.size() > longestRecordLine)
            throw InputError("it holds something that is no record");
        return json;
    }

    const PieceSource& source_;
    std::string piece_;
    std::string_view rest_;
    LessonNode record_;
    std::vector<std::string_view> known_;
    Capture capture_;
};

} // namespace

void writeRecords(const Capture& capture, const PieceSink& sink) {
    CaptureWriter(sink).write(capture);
}

Capture readRecords(const PieceSource& source) {
    return CaptureReader(source).read();
}

} // namespace sortscope
