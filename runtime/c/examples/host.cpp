// A small game that proves an export: it plays each recording in FOLDER/proofs at 60 Hz, against targets of its own,
// and compares what happens with the editor's trace, byte for byte. Usage: host FOLDER
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include "common.hpp"

static int64_t flicks(const Json& seconds) { return std::llround(seconds.get<double>() * CW_SECOND); }

// One stack of an effect on an enemy.
struct Stack {
    std::string effect, ability, augment;
    double magnitude;
    int64_t ends, next_tick;
};

struct Enemy {
    double distance, armor;
    double health;  // Infinite for one that has none.
    std::map<std::string, int64_t> tags;  // Each with when it runs out.
    std::vector<Stack> stacks;            // Oldest first.
};

struct Tick {
    uint64_t target;
    Stack stack;
    double damage;
    bool killed;
};

struct Arena {
    Json effects;
    std::vector<Enemy> enemies;
    bool in_reach = true;
    std::deque<Tick> ticks;  // Those that the character has not been told of.
    bool has_just_applied = false;  // The character asks for ticks after each effect, in case that was an instant one.
    Tick told;               // The last that it was told of, whose texts must stay.

    void add(const Json& target) {
        double armor = target.value("/attributes/Armor"_json_pointer, 0.0);
        double health = target.value("/attributes/Health"_json_pointer, HUGE_VAL);
        enemies.push_back({target.value("distance", 1.0), armor, health, {}, {}});
    }

    int64_t period_of(const std::string& effect) { return flicks(effects[effect].value("period", Json(1))); }

    void tick(uint64_t target, const Stack& stack) {
        double damage = 0;
        for (auto& change : effects[stack.effect].value("ticks", Json::array()))
            if (change["attribute"] == "Health")
                damage -= change.value("amount", 0.0) * (change.value("from_caller", false) ? stack.magnitude : 1);
        double& health = enemies[target].health;
        if (damage > 0) ticks.push_back({target, stack, damage, health > 0 && health - damage <= 0});
        health -= damage;
    }

    // Adds a stack as the effect's `stacking` says.
    void apply(int64_t now, const CwChange& change) {
        int64_t ends = now + std::min(change.duration, INT64_MAX - now);
        has_just_applied = true;
        Stack added{change.name, change.ability, change.augment, change.amount, ends, now + period_of(change.name)};
        if (change.duration <= 0) return tick(change.target, added);
        std::string stacking = effects[added.effect].value("stacking", "refresh");
        auto& stacks = enemies[change.target].stacks;
        auto is_same = [&](const Stack& stack) { return stack.effect == added.effect; };
        auto oldest = std::find_if(stacks.begin(), stacks.end(), is_same);
        if (oldest == stacks.end()) return stacks.push_back(added);
        bool is_full = std::count_if(stacks.begin(), stacks.end(), is_same) >= effects[added.effect].value("max_stacks", 100);
        if (stacking != "side_by_side" || is_full) added.next_tick = oldest->next_tick;
        if (stacking == "refresh") {
            *oldest = added;
            return;
        }
        if (is_full) stacks.erase(oldest);
        stacks.push_back(added);
        for (auto& stack : stacks)
            if (stacking == "stack" && is_same(stack)) stack.ends = ends;
    }

    int64_t next_tick() const {
        int64_t next = INT64_MAX;
        for (auto& enemy : enemies)
            for (auto& stack : enemy.stacks) next = std::min({next, stack.next_tick, stack.ends});
        return next;
    }

    // Runs the ticks that are due, and drops the stacks that have run out.
    void run_effects(int64_t now) {
        for (size_t target = 0; target < enemies.size(); target++) {
            auto& stacks = enemies[target].stacks;
            for (auto& stack : stacks) {
                if (stack.next_tick > now) continue;
                stack.next_tick += period_of(stack.effect);
                tick(target, stack);
            }
            auto is_over = [&](const Stack& stack) { return stack.ends <= now; };
            stacks.erase(std::remove_if(stacks.begin(), stacks.end(), is_over), stacks.end());
        }
    }

    bool has_tag(int64_t now, uint64_t target, const std::string& wanted) {
        Enemy& enemy = enemies[target];
        if (wanted == "State.Dead") return enemy.health <= 0;
        auto is_wanted = [&](const std::string& tag) { return (tag + ".").rfind(wanted + ".", 0) == 0; };
        for (auto& [tag, ends] : enemy.tags)
            if (ends > now && is_wanted(tag)) return true;
        for (auto& stack : enemy.stacks)
            for (auto& tag : effects[stack.effect].value("tags", Json::array()))
                if (stack.ends > now && is_wanted(tag.get<std::string>())) return true;
        return false;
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
        double damage = strike->damage * 100 / (100 + std::max(0.0, enemy.armor - strike->armor_penetration));
        enemy.health -= damage;
        return damage;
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
    host.has_tag = [](void* user, int64_t now, uint64_t target, const char* tag) { return arena(user).has_tag(now, target, tag); };
    host.affect = [](void* user, int64_t now, const CwChange* change) {
        Enemy& enemy = arena(user).enemies[change->target];
        std::string kind = change->kind;
        if (kind == "effect") arena(user).apply(now, *change);
        if (kind == "attribute" && change->name == std::string("Health")) enemy.health += change->amount;
        if (kind == "attribute" && change->name == std::string("Armor")) enemy.armor += change->amount;
        if (kind == "tag") {
            int64_t& until = enemy.tags[change->name];
            until = std::max(until, now + std::min(change->duration, INT64_MAX - now));
        }
    };
    host.take_tick = [](void* user, int64_t now, CwTick* out) {
        Arena& world = arena(user);
        // As in the preview, the ticks that are due come after the instant's hits.
        if (!world.has_just_applied) world.run_effects(now);
        if (world.ticks.empty()) {
            world.has_just_applied = false;
            return false;
        }
        world.told = world.ticks.front();
        world.ticks.pop_front();
        auto& [target, stack, damage, killed] = world.told;
        *out = {target, stack.effect.c_str(), stack.ability.c_str(), stack.augment.c_str(), damage, killed};
        return true;
    };
    return host;
}

static Trace play(CwLibrary* library, const Json& bundle, const Json& recording, int64_t end) {
    Arena world;
    world.effects = bundle["effects"];
    world.add(recording.value("target", Json::object()));
    CwHost host = host_of(world);
    CwActor* actor = nullptr;
    OK(cw_actor_spawn(library, recording["character"].get<std::string>().c_str(), recording.value("seed", 0ULL), 0, &actor));
    Trace trace;
    int64_t now = 0;
    auto run_until = [&](int64_t until) {
        while (now < until) {
            now = std::min(until, now + CW_SECOND / 60);
            // The character is asked for an instant at each tick, so that it reports the tick on time.
            int64_t tick = world.next_tick();
            if (tick < now) {
                now = tick + 1;
                OK(cw_actor_push(actor, tick, R"({"command": "recheck"})"));
            }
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

// A recording with others is a fight, in which the runtime keeps the bodies. The game only pushes the player's inputs.
static Trace fight(CwLibrary* library, Json recording, int64_t end) {
    Json cues = recording.value("inputs", Json::array());
    recording.erase("inputs");
    CwActor* actor = nullptr;
    OK(cw_fight_new(library, recording.dump().c_str(), &actor));
    Trace trace;
    int64_t now = 0;
    auto run_until = [&](int64_t until) {
        while (now < until) {
            now = std::min(until, now + CW_SECOND / 60);
            OK(cw_actor_advance(actor, now, nullptr));
            drain(actor, trace);
        }
    };
    for (Json cue : cues) {
        run_until(std::min(end, flicks(cue["t"])));
        cue.erase("t");
        cue.erase("server_only");
        OK(cw_fight_push(actor, "player", now, cue.dump().c_str()));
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
        bool is_fight = !recording.value("others", Json::array()).empty();
        Trace played = is_fight ? fight(library, recording, end) : play(library, bundle, recording, end);
        for (auto& trace : {replay(library, recording), played}) {
            if (trace != expected) std::cerr << name << " differs: " << Json::diff(Json(expected), Json(trace))[0] << "\n";
            (trace == expected ? passed : failed)++;
        }
    }
    cw_library_free(library);
    std::cout << folder.filename().string() << ": " << passed << " traces are the editor's, " << failed << " differ\n";
    return failed > 0 || passed == 0;
}
