#include "app/cli/run_options.h"
#include "core/course/network/read.h"
#include "core/course/network/report.h"
#include "core/course/network/write.h"
#include "core/files/output/file.h"

#include <algorithm>

namespace sortscope {
namespace {

const Option oneBasedOption = {"--one-based", "", "The file numbers its wires from 1"};
const Option wiresOption = {"--wires", "N", "The number of wires, if it is not the highest that the file names"};

NetworkReadOptions networkReadOptions(const Arguments& arguments) {
    NetworkReadOptions options{.oneBased = arguments.has("--one-based")};
    if (arguments.has("--wires"))
        options.wires = static_cast<u32>(arguments.number("--wires", 1, Network::maxWires));
    return options;
}

ExitStatus verifyNetworks(const Arguments& arguments) {
    const NetworkReadOptions options = networkReadOptions(arguments);
    const std::vector<std::string>& files = arguments.all("FILE");
    // A typing error in the last file should not wait for the proof of the first.
    std::vector<Network> networks;
    networks.reserve(files.size());
    for (const std::string& file : files)
        networks.push_back(readNetworkFile(file, options));

    ExitStatus status = ExitStatus::Done;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const Verdict verdict = verifyNetwork(networks[i], terminalProgress("Verifying " + files[i]));
        std::string text;
        if (arguments.text("--format") == "json") {
            text = verdictJson(files[i], networks[i], verdict) + '\n';
        } else {
            text = files[i] + '\n';
            for (const std::string& line : describeVerdict(networks[i], verdict, options.oneBased))
                text += "  " + line + '\n';
        }
        writeFile("-", text);
        if (!verdict.sorts())
            status = ExitStatus::Difference;
    }
    return status;
}

ExitStatus convertNetwork(const Arguments& arguments) {
    const Network network = readNetworkFile(arguments.text("FILE"), networkReadOptions(arguments));
    const auto chosen =
        std::ranges::find(networkFormats(), std::string_view(arguments.text("--to")), &NetworkFormatInfo::name);
    writeFile(arguments.text("--output"), writeNetwork(network, chosen->format));
    return ExitStatus::Done;
}

std::vector<std::string> networkFormatNames() {
    std::vector<std::string> names;
    for (const NetworkFormatInfo& info : networkFormats())
        names.emplace_back(info.name);
    return names;
}

const bool networkVerifyAdded = addCommand({
    .name = "network verify",
    .help = "Prove that a comparator network sorts, or find an input on which it fails",
    .options = {{.names = "FILE",
                 .value = "FILE",
                 .help = "Networks, or - for standard input",
                 .required = true,
                 .repeats = true},
                oneBasedOption,
                wiresOption,
                {"--format", "", "JSON is one object a line, for each file", {"text", "json"}, "text"}},
    .run = verifyNetworks,
});

const bool networkConvertAdded = addCommand({
    .name = "network convert",
    .help = "Write a network in another notation, or as a C++/CUDA function, with its wires numbered from 0",
    .options = {{.names = "FILE", .value = "FILE", .help = "A network, or - for standard input", .required = true},
                {.names = "--to", .help = "The notation", .choices = networkFormatNames(), .required = true},
                {.names = "-o,--output", .value = "FILE", .help = "Where to write it", .fallback = "-"},
                oneBasedOption,
                wiresOption},
    .run = convertNetwork,
});

} // namespace
} // namespace sortscope
