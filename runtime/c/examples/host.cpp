// A small game that proves an export: it plays each recording in FOLDER/proofs at 60 Hz, against targets of its own,
// and compares what happens with the editor's trace, byte for byte. Usage: host FOLDER
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "common.hpp"

struct Enemy {
    double distance, armor;
    std::map<std::string, int64_t> tags;  // Each with when it runs out.
};

struct Arena {
    Json effects;
    std::vector<Enemy> enemies;
    bool in_reach = true;

    void add(const Json& target) {
        enemies.push_back({target.value("distance", 1.0), target.value("/attributes/Armor"_json_pointer, 0.0), {}});
    }
};

static Arena& arena(void* user) { return *static_cast<Arena*>(user); }

static CwHost host_of(Arena& world) {
    CwHost host{};
    host.size = sizeof host;
    host.user = &world;
    host.in_reach = [](void* user, int64_t, const char*, int32_t, uint64_t* targets) -> size_t {
        targets[0] = 0;
        return arena(user).in_reach;
    };
    host.strike = [](void* user, int64_t now, const CwStrike* strike) {
        Enemy& enemy = arena(user).enemies[strike->target];
        int64_t& stunned = enemy.tags["State.Hitstun"];
        if (strike->hitstun > 0) stunned = std::max(stunned, now + strike->hitstop + strike->hitstun);
        return strike->damage * 100 / (100 + std::max(0.0, enemy.armor - strike->armor_penetration));
    };
    host.within = [](void* user, int64_t, double radius, uint64_t* targets) {
        auto& enemies = arena(user).enemies;
        size_t count = 0;
        for (size_t index = 0; index < enemies.size() && count < CW_MOST_TARGETS; index++)
            if (enemies[index].distance <= radius) targets[count++] = index;
        std::stable_sort(targets, targets + count, [&](auto a, auto b) { return enemies[a].distance < enemies[b].distance; });
        return count;
    };
    host.opponent = [](void*, uint64_t* target) { return *target = 0, true; };
    host.has_tag = [](void* user, int64_t now, uint64_t target, const char* wanted) {
        auto& tags = arena(user).enemies[target].tags;
        return std::any_of(tags.begin(), tags.end(), [&](auto& tag) {
            return tag.second > now && (tag.first + ".").rfind(std::string(wanted) + ".", 0) == 0;
        });
    };
    host.affect = [](void* user, int64_t now, const CwChange* change) {
        Json tags = Json::array();
        if (change->kind == std::string("tag")) tags.push_back(change->name);
        if (change->kind == std::string("effect")) tags = arena(user).effects[change->name].value("tags", tags);
        for (auto& tag : tags) {
            int64_t& until = arena(user).enemies[change->target].tags[tag];
            until = std::max(until, now + std::min(change->duration, INT64_MAX - now));
        }
    };
    return host;
}

static int64_t flicks(const Json& seconds) { return std::llround(seconds.get<double>() * CW_SECOND); }

static Trace play(CwLibrary* library, const Json& bundle, const Json& recording, int64_t end) {
    Arena world{bundle["effects"], {}};
    world.add(recording.value("target", Json::object()));
    CwHost host = host_of(world);
    CwActor* actor = nullptr;
    OK(cw_actor_spawn(library, recording["character"].get<std::string>().c_str(), recording.value("seed", 0ULL), 0, &actor));
    Trace trace;
    int64_t now = 0;
    auto run_until = [&](int64_t until) {
        while (now < until) {
            now = std::min(until, now + CW_SECOND / 60);
            OK(cw_actor_advance(actor, now, &host));
            drain(actor, trace);
        }
    };
    for (Json cue : recording["inputs"]) {
        run_until(std::min(end, flicks(cue["t"])));
        if (now == end) break;
        cue.erase("t");
        cue.erase("server_only");
        // What a recording does to its stand-ins, a game does to its world. The character would notice by itself:
        // "recheck" only makes it do so at the same point of the instant as in the preview.
        const char* input = R"({"command": "recheck"})";
        std::string text = cue.dump();
        if (cue.contains("in_reach")) world.in_reach = cue["in_reach"];
        else if (cue.contains("add_target")) world.add(cue["add_target"]);
        else if (cue.contains("add_target_tag")) world.enemies[0].tags[cue["add_target_tag"]] = INT64_MAX;
        else if (cue.contains("remove_target_tag")) world.enemies[0].tags.erase(cue["remove_target_tag"]);
        else input = text.c_str();
        OK(cw_actor_push(actor, now, input));
    }
    run_until(end);
    cw_actor_free(actor);
    return trace;
}

// The shortest proof: the runtime plays the recording itself, against the editor's stand-ins.
static Trace replay(CwLibrary* library, const Json& recording) {
    CwActor* actor = nullptr;
    Trace trace;
    OK(cw_actor_spawn_recording(library, recording.dump().c_str(), &actor));
    OK(cw_actor_advance(actor, INT64_MAX, nullptr));
    drain(actor, trace);
    cw_actor_free(actor);
    return trace;
}

int main(int count, char** arguments) {
    REQUIRE(count == 2);
    std::filesystem::path folder = arguments[1];
    std::stringstream text;
    text << std::ifstream(folder / "bundle.json").rdbuf();
    CwLibrary* library = load(text.str());
    Json bundle = Json::parse(text.str());
    int passed = 0, failed = 0;
    for (auto& file : std::filesystem::directory_iterator(folder / "proofs")) {
        if (file.path().extension() != ".jsonl") continue;
        std::string name = file.path().stem().stem().string();
        Json recording = Json::parse(std::ifstream(folder / "proofs" / (name + ".recording.json")));
        Trace expected;
        std::ifstream lines(file.path());
        for (std::string line; std::getline(lines, line);) expected.push_back(line);
        int64_t end = flicks(Json::parse(expected.back())["t"]) + 1;
        for (auto& trace : {replay(library, recording), play(library, bundle, recording, end)}) {
            if (trace != expected) std::cerr << name << " differs: " << Json::diff(Json(expected), Json(trace))[0] << "\n";
            (trace == expected ? passed : failed)++;
        }
    }
    cw_library_free(library);
    std::cout << folder.filename().string() << ": " << passed << " traces are the editor's, " << failed << " differ\n";
    return failed > 0 || passed == 0;
}
