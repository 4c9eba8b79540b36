// A small game in C++ that proves an export: it plays each recording in FOLDER/proofs at 60 Hz, against targets of its own,
// and compares what happens with the editor's trace, byte for byte. Usage: host FOLDER
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include "common.hpp"
#include "must.hpp"

using namespace combowright;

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

struct Arena : Host {
    Json effects;
    std::vector<Enemy> enemies;
    bool is_in_reach = true;
    std::deque<Tick> ticks;  // Those that the character has not been told of.
    bool has_just_applied = false;  // The character asks for ticks after each effect, in case that was an instant one.
    Tick told;               // The last that it was told of, whose texts must stay.

    void add(const Json& target) {
        Json attributes = target.value("attributes", Json::object());
        double armor = attributes.value("Armor", 0.0);
        double health = attributes.value("Health", HUGE_VAL);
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
        int64_t ends = now + std::min(change.duration, CW_NEVER - now);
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
        int64_t next = CW_NEVER;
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

    bool has_tag(Flicks now, TargetId target, const char* name) override {
        std::string wanted = name;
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

    void in_reach(Flicks, const char*, int32_t, Targets& found) override {
        if (is_in_reach) found.add(0);
    }

    double strike(Flicks now, const CwStrike& blow) override {
        Enemy& enemy = enemies[blow.target];
        Flicks& stunned = enemy.tags["State.Hitstun"];
        if (blow.hitstun > 0) stunned = std::max(stunned, now + blow.hitstop + blow.hitstun);
        double dealt = cw_strike_damage_against(&blow, enemy.armor);
        enemy.health -= dealt;
        return dealt;
    }

    void within(Flicks, double radius, Targets& found) override {
        for (size_t index = 0; index < enemies.size(); index++)
            if (enemies[index].distance <= radius) found.add(index);
        auto is_nearer = [&](TargetId one, TargetId other) { return enemies[one].distance < enemies[other].distance; };
        std::stable_sort(found.begin(), found.end(), is_nearer);
    }

    bool opponent(TargetId& target) override {
        target = 0;
        return true;
    }

    void affect(Flicks now, const CwChange& change) override {
        Enemy& enemy = enemies[change.target];
        std::string kind = change.kind;
        std::string name = change.name;
        if (kind == "effect") apply(now, change);
        if (kind == "attribute" && name == "Health") enemy.health += change.amount;
        if (kind == "attribute" && name == "Armor") enemy.armor += change.amount;
        if (kind == "tag") {
            Flicks& until = enemy.tags[name];
            until = std::max(until, now + std::min(change.duration, CW_NEVER - now));
        }
    }

    bool take_tick(Flicks now, CwTick& out) override {
        // As in the preview, the ticks that are due come after the instant's hits.
        if (!has_just_applied) run_effects(now);
        if (ticks.empty()) {
            has_just_applied = false;
            return false;
        }
        told = ticks.front();
        ticks.pop_front();
        const Stack& stack = told.stack;
        out = {told.target, stack.effect.c_str(), stack.ability.c_str(), stack.augment.c_str(), told.damage, told.killed};
        return true;
    }
};

static void take_events(Actor& actor, Trace& trace) {
    while (Event event = actor.next_event()) trace.push_back(event.json());
}

static Trace play(const Library& library, const Json& bundle, const Json& recording, int64_t end) {
    Arena world;
    world.effects = bundle["effects"];
    world.add(recording.value("target", Json::object()));
    std::string character = recording["character"];
    Actor actor = must(Actor::spawn(library, character.c_str(), recording.value("seed", 0ULL)));
    Trace trace;
    int64_t now = 0;
    auto run_until = [&](int64_t until) {
        while (now < until) {
            now = std::min(until, now + CW_SECOND / 60);
            // The character is asked for an instant at each tick, so that it reports the tick on time.
            int64_t tick = world.next_tick();
            if (tick < now) {
                now = tick + 1;
                must(actor.command(tick, "recheck"));
            }
            must(actor.advance(now, &world));
            take_events(actor, trace);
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
        if (cue.contains("in_reach")) world.is_in_reach = cue["in_reach"];
        else if (cue.contains("add_target")) world.add(cue["add_target"]);
        else if (cue.contains("add_target_tag")) world.enemies[0].tags[cue["add_target_tag"]] = CW_NEVER;
        else if (cue.contains("remove_target_tag")) world.enemies[0].tags.erase(cue["remove_target_tag"]);
        else input = text.c_str();
        must(actor.push(now, input));
    }
    run_until(end);
    return trace;
}

// A recording with others is a fight, in which the runtime keeps the bodies. The game only pushes the player's inputs.
static Trace fight(const Library& library, Json recording, int64_t end) {
    Json cues = recording.value("inputs", Json::array());
    recording.erase("inputs");
    Fight actor = must(Fight::create(library, recording.dump().c_str()));
    Trace trace;
    int64_t now = 0;
    auto run_until = [&](int64_t until) {
        while (now < until) {
            now = std::min(until, now + CW_SECOND / 60);
            must(actor.advance(now));
            take_events(actor, trace);
        }
    };
    for (Json cue : cues) {
        run_until(std::min(end, flicks(cue["t"])));
        cue.erase("t");
        cue.erase("server_only");
        must(actor.push(now, cue.dump().c_str()));
    }
    run_until(end);
    return trace;
}

// The shortest proof: the runtime plays the recording itself, against the editor's stand-ins.
static Trace replay(const Library& library, const Json& recording) {
    Actor actor = must(Actor::spawn_recording(library, recording.dump().c_str()));
    Trace trace;
    must(actor.advance(CW_NEVER));
    take_events(actor, trace);
    return trace;
}

int main(int count, char** arguments) {
    REQUIRE(count == 2);
    std::filesystem::path folder = arguments[1];
    std::stringstream text;
    text << std::ifstream(folder / "bundle.json").rdbuf();
    Library library = must(Library::load(text.str().data(), text.str().size()));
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
        std::vector<Trace> traces = {replay(library, recording)};
        // A capture holds the answers of its own host.
        if (!recording.value("capture", Json()).is_object())
            traces.push_back(is_fight ? fight(library, recording, end) : play(library, bundle, recording, end));
        for (auto& trace : traces) {
            if (trace != expected) std::cerr << name << " differs: " << Json::diff(Json(expected), Json(trace))[0] << "\n";
            (trace == expected ? passed : failed)++;
        }
    }
    std::cout << folder.filename().string() << ": " << passed << " traces are the editor's, " << failed << " differ\n";
    return failed > 0 || passed == 0;
}
