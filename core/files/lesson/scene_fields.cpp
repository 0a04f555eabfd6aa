#include "core/files/lesson/scene_fields.h"

#include "core/files/input/number.h"

namespace sortscope {

const std::vector<std::string_view>& sceneFields() {
    static const std::vector<std::string_view> names = {"run",    "compare", "position", "view",   "views", "zoom",
                                                        "follow", "warp",    "tuned",    "metric", "note"};
    return names;
}

Json sceneJson(const LessonScene& scene, bool namesRun) {
    Json json;
    if (namesRun)
        json["run"] = scene.run;
    if (scene.comparison)
        json["compare"] = *scene.comparison;
    json["position"] = {{"pass", scene.cursor.pass}};
    if (scene.cursor.step)
        json["position"]["step"] = *scene.cursor.step;
    if (scene.cursor.event)
        json["position"]["event"] = *scene.cursor.event;
    if (scene.cursor.tick)
        json["position"]["tick"] = *scene.cursor.tick;
    json["view"] = scene.view;
    if (!scene.views.empty())
        json["views"] = scene.views;
    if (scene.zoom != LessonScene().zoom)
        json["zoom"] = {scene.zoom.begin, scene.zoom.end - 1};
    if (scene.followed)
        json["follow"] = *scene.followed;
    if (scene.warpSize)
        json["warp"] = *scene.warpSize;
    if (scene.showsTuned)
        json["tuned"] = true;
    if (!scene.metric.empty())
        json["metric"] = scene.metric;
    if (scene.note)
        json["note"] = *scene.note;
    return json;
}

LessonScene loadScene(const LessonNode& node, const std::vector<LessonRun>& runs) {
    const auto runIn = [&](const char* name) {
        const std::optional<u32> number = node[name].optionalNumber();
        node[name].expect(number.value_or(0) < runs.size(), "the number of a run, counted from 0");
        return number;
    };
    const LessonNode position = node["position"];
    position.allowOnly({"pass", "step", "event", "tick"});
    LessonScene scene{.run = runIn("run").value_or(0),
                      .comparison = runIn("compare"),
                      .cursor = {position["pass"].optionalNumber().value_or(0), position["step"].optionalNumber(),
                                 position["event"].optionalNumber(), position["tick"].optionalNumber()},
                      .view = node["view"].optionalText(),
                      .followed = node["follow"].optionalNumber(),
                      .warpSize = node["warp"].optionalNumber(),
                      .showsTuned = node["tuned"].flag(),
                      .note = node["note"] ? std::optional(node["note"].text()) : std::nullopt,
                      .metric = node["metric"].optionalText()};
    position["event"].expect(scene.cursor.step || !scene.cursor.event, "inside a step");
    position["tick"].expect(!scene.cursor.tick || (scene.cursor.step && !scene.cursor.event),
                            "inside a step, without an event");
    for (std::size_t index = 0; node["views"] && index < node["views"].size(); ++index)
        scene.views.push_back(node["views"].at(index).text());
    if (const LessonNode zoom = node["zoom"]) {
        scene.zoom = {zoom.sized(2).at(0).number(), zoom.at(1).number() + 1};
        zoom.expect(scene.zoom.begin < scene.zoom.end, "the first index and the last");
    }
    const u32 warp = scene.warpSize.value_or(32);
    node["warp"].expect(warp == 4 || warp == 8 || warp == 32, "4, 8 or 32");
    // Another release may find fewer keys in a recording.
    if (const LessonRun& run = runs[scene.run]; scene.followed && *scene.followed >= run.keyCount()) {
        node["follow"].expect(run.recording.has_value(), "an index of the input");
        scene.followed.reset();
    }
    return scene;
}

Notes loadNotes(const LessonNode& notes) {
    Notes loaded;
    for (const std::string& name : notes.names()) {
        u32 pass = 0;
        notes[name].expect(parseKey(name, pass) == Misfit::None && !loaded.contains(pass), "named by a pass's number");
        loaded[pass] = notes[name].text();
    }
    return loaded;
}

std::string lessonEdits(const Lesson& lesson) {
    Json edits = {{"lists_scenes", lesson.listsScenes}, {"shown", lesson.shownScene}};
    for (const LessonScene& scene : lesson.scenes)
        edits["scenes"].push_back(sceneJson(scene, true));
    for (const LessonRun& run : lesson.runs) {
        Json notes = Json::object();
        for (const auto& [pass, note] : run.notes)
            notes[std::to_string(pass)] = note;
        edits["notes"].push_back(notes);
    }
    return jsonText(edits);
}

Lesson withLessonEdits(Lesson lesson, const RawInput& edits) {
    const LessonJson json = LessonJson::parse(edits.bytes(), nullptr, false);
    const LessonNode root(json, "");
    root["notes"].sized(lesson.runs.size());
    for (std::size_t index = 0; index < lesson.runs.size(); ++index)
        lesson.runs[index].notes = loadNotes(root["notes"].at(index));
    lesson.scenes.clear();
    for (std::size_t index = 0; index < root["scenes"].size(); ++index)
        lesson.scenes.push_back(loadScene(root["scenes"].at(index), lesson.runs));
    lesson.listsScenes = root["lists_scenes"].flag();
    lesson.shownScene = root["shown"].number();
    root["shown"].expect(lesson.shownScene < lesson.scenes.size(), "the number of a scene");
    return lesson;
}

} // namespace sortscope
