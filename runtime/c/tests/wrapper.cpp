// The C++ wrapper, and through it the C interface. Usage: wrapper BUNDLE CAPTURE
// It writes a capture to the file CAPTURE, and prints the trace that the capture must play to.
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "../examples/must.hpp"

using namespace combowright;
using Text = std::string;

#define EXPECT(fact) expect((fact), #fact, __LINE__)

static void expect(bool is_so, const char* fact, int line) {
    if (is_so) return;
    std::cerr << "line " << line << ": " << fact << "\n";
    std::exit(1);
}

static constexpr Flicks ms(int count) { return count * (CW_SECOND / 1000); }

static_assert(!std::is_copy_constructible_v<Actor> && std::is_nothrow_move_constructible_v<Actor>);
static_assert(from_seconds(0.21) == ms(210) && from_seconds(-0.21) == -ms(210));

static Library load(const Text& bundle) { return must(Library::load(bundle.data(), bundle.size())); }

static Actor spawn(const Library& library, const char* character = "hero") {
    return must(Actor::spawn(library, character));
}

// Reads on to the next event of a kind. It is empty if there is none.
static Event next_of(Simulation& simulation, CwEventKind kind) {
    Event event = simulation.next_event();
    while (event && event.kind() != kind) event = simulation.next_event();
    return event;
}

struct OneTarget : Host {
    void in_reach(Flicks, const char*, int32_t, Targets& found) override { found.add(7); }
};

static void failures_are_values_and_handles_move(const Text& bundle) {
    EXPECT(Text(cw_version()) == CW_VERSION && cw_bundle_format() >= 2);
    EXPECT(Library::load("{", 1).code == CW_STATUS_BAD_BUNDLE);
    Actor actor;
    EXPECT(actor.advance(0).code == CW_STATUS_INVALID_ARGUMENT);
    {
        Library library = load(bundle);
        Result<Actor> nobody = Actor::spawn(library, "nobody");
        EXPECT(!nobody.value && Text(nobody.message()) == "there is no character named \"nobody\"");
        Actor first = spawn(library);
        actor = std::move(first);
    }
    must(actor.press(0, "Light"));
    must(actor.advance(ms(100)));
    EXPECT(Text(must(actor.playing()).ability) == "jab");
    EXPECT(actor.direction(ms(100), "up").code == CW_STATUS_INVALID_ARGUMENT);
    EXPECT(actor.cooldown("nothing").code == CW_STATUS_UNKNOWN_NAME);
}

static void assets_are_read_without_json(const Library& library) {
    EXPECT(Text(library.montage_path("jab")) == "/Game/Épée/Jab.Jab");
    EXPECT(Text(library.montage_path("nothing")).empty());
    Value custom = library.bundle()["abilities"]["jab"]["custom"];
    EXPECT(custom.size() == 3 && Text(custom.key(0)) == "heavy" && custom.at(0).kind() == CW_VALUE_KIND_BOOL);
    EXPECT(custom["shake"].number() == 0.25 && Text(custom["sounds"].at(1).text()) == "thud");
    EXPECT(custom["sounds"].at(2).kind() == CW_VALUE_KIND_NONE);
    EXPECT(library.bundle()["abilities"]["jab"]["play_rate"].number() == 1);
    EXPECT(Text(must(library.display_name("ability", "jab"))) == "Quick jab");
    EXPECT(must(library.tag_is("Hand.Two", "Hand")) && !must(library.tag_is("Hand", "Hand.Two")));
    EXPECT(must(library.displacement("jab", ms(500))).forward == 0.25);
    EXPECT(must(library.target_free_at("jab", 0, ms(210))) == ms(510));
    double buffer = library.bundle()["settings"]["buffer_ttl"].number();
    EXPECT(buffer > 0 && must(library.buffer_lifetime("hero")) == from_seconds(buffer));
    auto entry = library.entry_transitions("string", "jab");
    EXPECT(entry.total == 2 && entry.items[0].opens == ms(400) && Text(entry.items[0].ability) == "cross");
    EXPECT(Text(library.step_transitions("string", "two").items[0].transition.step) == "two");
    auto cancels = library.cancels("hero", "bolt");
    EXPECT(cancels.total == 1 && Text(cancels.items[0].ability) == "jab" && cancels.items[0].opens == ms(300));
}

static void a_hud_shows_the_move_and_what_can_follow(const Library& library) {
    Actor hero = spawn(library);
    must(hero.press(0, "Light"));
    must(hero.advance(ms(500) + 1));
    CwMontage montage = must(hero.playing());
    EXPECT(montage.position == ms(500) && montage.length == ms(1000) && montage.ends == ms(1000));
    EXPECT(Text(must(hero.phase())) == "recovery" && must(hero.attribute("Stamina")) == 45);
    EXPECT(must(hero.has_tag("combo.phase")) && Text(must(hero.tags())).find("Recovery") != Text::npos);
    EXPECT(hero.attributes().total == 2 && Text(must(hero.weapon()).hand) == "Hand.Two");
    auto windows = hero.windows();
    EXPECT(windows.total == 2 && windows.items[0].closes == ms(800));
    EXPECT(Text(windows.items[0].input) == "Light" && Text(windows.items[0].ability) == "cross");
    EXPECT(windows.items[0].is_ready && !windows.items[1].is_ready);
    EXPECT(hero.windows<1>().total == 2 && hero.windows<1>().size() == 1);

    must(hero.press(ms(600), "Light"));
    must(hero.advance(ms(610)));
    EXPECT(Text(must(hero.step()).step) == "two" && Text(must(hero.queued()).combo).empty());
    CwTransition fired = next_of(hero, CW_EVENT_KIND_TRANSITION_FIRED).transition();
    EXPECT(Text(fired.from) == "entry" && Text(fired.to) == "two");
    must(hero.press(ms(620), "Light"));
    must(hero.advance(ms(630)));
    EXPECT(hero.buffer().total == 1 && hero.buffer().items[0].pressed_at == ms(620));
}

static void a_hud_shows_cooldowns_and_the_charge(const Library& library) {
    Actor hero = spawn(library);
    EXPECT(Text(must(hero.obstacle("bolt"))).empty() && Text(must(hero.obstacle("finisher"))) == "cost");
    must(hero.press(0, "Cast"));
    must(hero.press(ms(750), "Heavy"));
    must(hero.advance(ms(1500)));
    CwCooldown cooldown = must(hero.cooldown("bolt"));
    EXPECT(cooldown.left == ms(500) && cooldown.length == ms(2000) && Text(must(hero.obstacle("bolt"))) == "cooldown");
    must(hero.advance(ms(1500) + 1));
    CwCharge charge = must(hero.charge());
    EXPECT(charge.is_charging && charge.level == 1 && charge.top_level == 2);
    EXPECT(charge.progress == 0.75 && charge.next_level_at == ms(1000));
    must(hero.command(ms(1600), "cancel_charge"));
    must(hero.advance(ms(1700)));
    EXPECT(!must(hero.charge()).is_charging);
}

static void augments_are_shown_and_offered(const Library& library) {
    Actor hero = spawn(library);
    must(hero.set_level(0, "jab", 3));
    must(hero.equip(0, "jab", "keen"));
    must(hero.advance(1));
    Ability jab = hero.ability("jab");
    EXPECT(hero.augments().total == 1 && Text(jab.augments().items[0].pool) == "fixed");
    EXPECT(must(jab.stats()).damage_scale == 1.5 && must(jab.stats()).level == 3);
    EXPECT(Text(must(jab.tooltip("keen"))) == "Level 1" && Text(must(jab.tooltip("keen", true))) == "Level 2");
    EXPECT(must(jab.tooltip_value("keen", "Stacks")) == 1 && Text(must(jab.offer("blunt")).excluded_by) == "keen");
    EXPECT(jab.mutations().total == 1 && jab.mutations().items[0].magnitude == 0.5 && jab.properties().total >= 5);
    EXPECT(must(jab.modifier("Stamina")).additive == 0);
    must(hero.unequip(1, "jab", "keen"));
    must(hero.advance(2));
    EXPECT(hero.augments().total == 0);

    Loadout shop = must(Loadout::create(library));
    EXPECT(must(shop.equip("jab", "keen")) && !must(shop.equip("jab", "blunt")));
    EXPECT(must(shop.ability("jab").property("Ability.Property.DamageScale")) == 1.5);
    EXPECT(must(shop.ability("cross").stats()).damage_scale == 1);
}

// Each input's own function must do just what its JSON does.
static void inputs_need_no_json(const Library& library) {
    auto expect_same = [&](const char* json, auto give) {
        Actor typed = spawn(library, "ogre");
        Actor parsed = spawn(library, "ogre");
        must(give(typed));
        must(parsed.push(5, json));
        Bytes one = must(typed.save());
        Bytes other = must(parsed.save());
        expect(Text(one.data, one.data + one.size) == Text(other.data, other.data + other.size), json, __LINE__);
    };
    TargetId target = 9;
    CwHit hit{1, 2, 3, 4, ms(5), ms(6), ms(7), 8, true};
    expect_same(R"({"take_hit": {"damage": 1, "poise": 2, "knockback": 3, "bearing": 4, "hitstop": 0.005,
                    "hitstun": 0.006, "blockstun": 0.007, "attacker": 8}})",
                [&](Actor& actor) { return actor.take_hit(5, hit); });
    expect_same(R"({"broadcast": {"event": "Augment.Event.Mine", "ability": "jab", "magnitude": 2, "target": 9}})",
                [&](Actor& actor) { return actor.broadcast(5, "Augment.Event.Mine", "jab", 2, &target); });
    expect_same(R"({"apply_effect": {"effect": "haste", "seconds": 1, "magnitude": 2}})",
                [](Actor& actor) { return actor.apply_effect(5, "haste", ms(1000), 2); });
    expect_same(R"({"apply_effect": {"effect": "haste"}})", [](Actor& actor) { return actor.apply_effect(5, "haste"); });
    expect_same(R"({"remove_effect": "haste"})", [](Actor& actor) { return actor.remove_effect(5, "haste"); });
    expect_same(R"({"release": "Light"})", [](Actor& actor) { return actor.release(5, "Light"); });
    expect_same(R"({"direction": "back_left"})", [](Actor& actor) { return actor.direction(5, "back_left"); });
    expect_same(R"({"add_tag": "guard"})", [](Actor& actor) { return actor.set_tag(5, "guard", true); });
    expect_same(R"({"remove_tag": "New.Tag"})", [](Actor& actor) { return actor.set_tag(5, "New.Tag", false); });
    expect_same(R"({"set_attribute": {"attribute": "Stamina", "value": 3}})",
                [](Actor& actor) { return actor.set_attribute(5, "Stamina", 3); });
    expect_same(R"({"lock_combo": {"ability": "jab", "combo": "string"}})",
                [](Actor& actor) { return actor.lock_combo(5, "jab", "string", true); });
    expect_same(R"({"activate": "jab"})", [](Actor& actor) { return actor.activate(5, "jab"); });
    expect_same(R"({"start_combo": "string"})", [](Actor& actor) { return actor.start_combo(5, "string"); });
    expect_same(R"({"request_transition": "two"})", [](Actor& actor) { return actor.request_transition(5, "two"); });
    expect_same(R"({"weapon": "maul"})", [](Actor& actor) { return actor.set_weapon(5, "maul"); });
    expect_same(R"({"hand": "Hand.Two"})", [](Actor& actor) { return actor.set_hand(5, "Hand.Two"); });
    expect_same(R"({"hitstop": 0.1})", [](Actor& actor) { return actor.hitstop(5, ms(100)); });
    expect_same(R"({"dilation": 0.5})", [](Actor& actor) { return actor.set_dilation(5, 0.5); });
}

static void a_grant_is_revoked_by_its_handle_and_a_clone_rewinds(const Library& library) {
    Actor hero = spawn(library);
    uint64_t handle = must(hero.grant_combo("bolt", "string"));
    Actor earlier = must(hero.clone());
    EXPECT(must(hero.revoke_combo(handle)) && !must(hero.revoke_combo(handle)));
    EXPECT(!must(hero.is_granted("bolt", "string")) && must(earlier.is_granted("bolt", "string")));
    must(hero.restore_grants(must(earlier.save_grants())));
    EXPECT(must(hero.is_granted("bolt", "string")));
    must(hero.apply_effect(ms(100), "haste"));
    must(hero.advance(ms(50)));
    EXPECT(must(hero.next_instant()) == ms(100) && !must(hero.is_idle()));
    must(hero.advance(ms(200)));
    Actor restored = must(Actor::restore(library, must(hero.save())));
    EXPECT(Text(restored.effects().items[0]) == "haste");
}

static void a_callback_reads_its_actor_and_cannot_change_it(const Library& library) {
    struct Reader : OneTarget {
        Actor hero;
        std::vector<Text> seen;

        void aim(Flicks, const char* ability) override { seen.push_back(Text("aim ") + ability); }
        bool opponent(TargetId&) override {
            EXPECT(must(hero.attribute("Stamina")) == 45);
            return false;
        }
        double strike(Flicks now, const CwStrike& blow) override {
            CwMontage montage = must(hero.playing());
            seen.push_back(montage.ability + (" " + std::to_string(montage.position / ms(1))));
            EXPECT(hero.press(now, "Light").code == CW_STATUS_BUSY && hero.save().code == CW_STATUS_BUSY);
            return blow.damage;
        }
        void observe(Flicks, const char*, const CwChange& change, double* memory) override {
            if (Text(change.kind) == "effect_applied") memory[0] += change.amount;
        }
        bool holds(Flicks, const char* condition, const double* memory) override {
            return Text(condition) == "Hurt" && memory[0] == 12 && Text(must(hero.step()).step) == "two";
        }
    } host;
    host.hero = spawn(library);
    for (int at : {0, 500, 1000}) must(host.hero.press(ms(at), "Light"));
    must(host.hero.advance(ms(1100), &host));
    EXPECT((host.seen == std::vector<Text>{"aim jab", "jab 210", "aim cross", "cross 200", "aim smash"}));
}

static void a_host_flies_projectiles_and_explains_misses(const Library& library, const Library& other) {
    struct Range : Host {
        std::vector<CwProjectile> flying;

        void in_reach(Flicks, const char*, int32_t, Targets&) override {}
        bool launch(Flicks, const CwProjectile& projectile) override {
            flying.push_back(projectile);
            return true;
        }
        bool miss(Flicks, const char*, int32_t, CwMiss& how) override {
            how = {3, 0.5, 120, true};
            return true;
        }
    } range;
    Actor hero = spawn(library);
    must(hero.press(0, "Cast"));
    must(hero.press(ms(1000), "Light"));
    must(hero.advance(ms(900), &range));
    EXPECT(range.flying.size() == 1 && range.flying[0].speed == 10 && Text(range.flying[0].ability) == "bolt");
    TargetId target = UINT64_MAX;
    EXPECT(spawn(other).end_flight(range.flying[0], &target, &range).code == CW_STATUS_OTHER_BUNDLE);
    must(hero.end_flight(range.flying[0], &target, &range));
    Event hit = next_of(hero, CW_EVENT_KIND_HIT);
    EXPECT(hit.number("damage") == 6 && hit.id("target") == target && !hit.flag("critical") && !hit.has("defence"));
    must(hero.advance(ms(2000), &range));
    Event missed = next_of(hero, CW_EVENT_KIND_HIT_MISSED);
    EXPECT(Text(missed.text("reason")) == "outside_arc" && missed.number("arc_needed") == 120);
    EXPECT(missed.number("t") == 1.21 && missed.flicks("t") == missed.time());
}

static void a_host_announces_its_changes(const Library& library) {
    struct Timed : OneTarget {
        Flicks change = ms(333);

        Flicks next_change() override { return change; }
        void catch_up(Flicks now) override {
            if (now == change) change = CW_NEVER;
        }
    } host;
    Actor hero = spawn(library);
    must(hero.advance(ms(100), &host));
    EXPECT(must(hero.next_instant(&host)) == ms(333));
    must(hero.advance(ms(400), &host));
    EXPECT(host.change == CW_NEVER);
}

static void a_blow_reaches_a_member_at_its_own_instant(const Library& library, const Library& newer) {
    struct Ring : Host {
        Actor members[2];
        TargetId asking = 0;
        double angle = 180;

        void select(TargetId actor) override { asking = actor; }
        void in_reach(Flicks, const char*, int32_t, Targets& found) override { found.add(1 - asking); }
        double bearing(Flicks, TargetId) override { return angle; }
        double damage(Flicks, const CwStrike& blow, double) override {
            EXPECT(Text(must(members[asking].playing()).ability) == "jab");
            return blow.damage + must(members[blow.target].attribute("Stamina")) / 25;
        }
    } ring;
    Group group = must(Group::create(library));
    for (TargetId id : {0, 1}) ring.members[id] = must(group.insert(id, spawn(library)));
    must(ring.members[0].set_tag(0, "Guard", true));
    must(ring.members[1].press(0, "Light"));
    Group earlier = must(group.clone());
    must(group.advance(ms(1500), &ring));
    EXPECT(ring.members[0].advance(ms(2000)).code == CW_STATUS_WRONG_ROLE);

    // Its unread events still have their names.
    EXPECT(must(ring.members[1].swap_library(newer)));
    EXPECT(Text(next_of(group, CW_EVENT_KIND_ABILITY_ACTIVATED).text("ability")) == "jab");
    Event taken = next_of(group, CW_EVENT_KIND_HIT_TAKEN);
    EXPECT(taken.actor() == 0 && taken.time() == ms(210) && taken.number("damage") == 10 && !taken.has("defence"));
    while (group.next_event()) continue;

    ring.angle = 0;
    must(ring.members[1].press(ms(1500), "Light"));
    must(group.advance(ms(2000), &ring));
    EXPECT(Text(next_of(group, CW_EVENT_KIND_ABILITY_ACTIVATED).text("ability")) == "jab");
    EXPECT(Text(next_of(group, CW_EVENT_KIND_HIT_TAKEN).text("defence")) == "Guard");

    Actor removed = must(group.remove(0));
    EXPECT(must(removed.attribute("Health")) <= 90 && must(must(earlier.actor(0)).attribute("Health")) == 100);
    EXPECT(ring.members[0].playing().code == CW_STATUS_UNKNOWN_NAME && group.members().total == 1);
    group = Group();
    EXPECT(Text(must(ring.members[1].playing()).ability) == "jab");
}

static void everyone_in_a_fight_is_an_actor(const Library& library) {
    const char* setup = R"({"character": "hero", "others": [{"name": "foe", "character": "hero", "position": [6, 0]}]})";
    Fight fight = must(Fight::create(library, setup));
    Actor foe = must(fight.actor("foe"));
    must(foe.press(0, "Cast"));
    must(fight.push_cue("player", R"({"t": 0.1, "add_tag": "Mine"})"));
    must(fight.advance(ms(300)));
    EXPECT(must(foe.cooldown("bolt")).left == ms(1700) && must(fight.has_tag("Mine")));
    EXPECT(must(fight.count()) == 2 && Text(must(fight.name_of(1))) == "foe" && must(fight.opponent("foe")) == 0);
    auto flying = fight.projectiles();
    EXPECT(flying.total == 1 && flying.items[0].owner == 1 && flying.items[0].x < must(fight.body("foe")).x);
    Fight restored = must(Fight::restore(library, must(fight.save())));
    must(restored.advance(ms(1000)));
    EXPECT(must(restored.attribute("Health")) == 94 && must(must(fight.clone()).attribute("Health")) == 100);
}

static void deliver(Actor& from, Actor& to, Flicks now, bool for_proxies = false) {
    for (Bytes bytes; (bytes = must(from.next_message(for_proxies))).data;) must(to.receive(now, bytes));
}

static void a_client_and_its_server_swap_libraries(const Library& library, const Library& newer) {
    EXPECT(must(library.hash()) != must(newer.hash()));
    Actor client = spawn(library);
    Actor server = spawn(library);
    Actor proxy = must(Actor::spawn_proxy(library));
    must(client.become_client());
    must(server.become_server());
    must(server.set_ping(0));
    EXPECT(must(proxy.swap_library(newer)));
    bool have_swapped = false;
    for (Flicks now = 0; now < ms(1000); now += ms(20)) {
        if (now == ms(500)) must(client.press(now, "Light"));
        must(client.advance(now + ms(20)));
        deliver(client, server, now);
        must(server.advance(now + ms(20)));
        deliver(server, client, now + ms(20));
        deliver(server, proxy, now + ms(20), true);
        bool has_server_swapped = must(server.swap_library(newer));
        have_swapped = must(client.swap_library(newer)) && has_server_swapped;
    }
    EXPECT(have_swapped && Text(must(proxy.playing()).ability) == "jab");
    for (Actor* side : {&client, &server}) {
        Event hit = next_of(*side, CW_EVENT_KIND_HIT);
        EXPECT(hit.number("damage") == 9 && Text(hit.text("ability")) == "jab");
    }
}

// Against a target that no recording could stand in for: it is out of reach for the first blow.
static void capture(const Library& library, const char* path) {
    struct Arriving : Host {
        void in_reach(Flicks now, const char*, int32_t, Targets& found) override {
            if (now > ms(400)) found.add(41);
        }
        double strike(Flicks, const CwStrike& blow) override { return blow.damage / 4; }
    } host;
    Actor hero = spawn(library);
    EXPECT(hero.capture().code == CW_STATUS_REFUSED);
    must(hero.start_capture());
    for (int at : {0, 500}) must(hero.press(ms(at), "Light"));
    must(hero.advance(ms(3000), &host));
    std::ofstream(path) << must(hero.capture());
    Actor replay = must(Actor::spawn_recording(library, must(hero.capture())));
    must(replay.advance(CW_NEVER));
    while (Event event = hero.next_event()) {
        EXPECT(Text(replay.next_event().json()) == event.json());
        std::cout << event.json() << "\n";
    }
    must(hero.stop_capture());
    EXPECT(!replay.next_event() && !must(hero.is_capturing()));
}

static void replace(Text& text, const Text& old, const Text& with) { text.replace(text.find(old), old.size(), with); }

int main(int count, char** arguments) {
    EXPECT(count == 3);
    std::stringstream file;
    file << std::ifstream(arguments[1]).rdbuf();
    Text bundle = file.str();
    // The new ability comes first, so every ability's id changes.
    Text edited = bundle;
    replace(edited, R"("damage": 8)", R"("damage": 9)");
    replace(edited, R"("abilities": {)", R"("abilities": { "added": {},)");
    Library library = load(bundle);
    Library newer = load(edited);
    EXPECT(must(library.hash()) == must(load(bundle).hash()));

    failures_are_values_and_handles_move(bundle);
    assets_are_read_without_json(library);
    a_hud_shows_the_move_and_what_can_follow(library);
    a_hud_shows_cooldowns_and_the_charge(library);
    augments_are_shown_and_offered(library);
    inputs_need_no_json(library);
    a_grant_is_revoked_by_its_handle_and_a_clone_rewinds(library);
    a_callback_reads_its_actor_and_cannot_change_it(library);
    a_host_flies_projectiles_and_explains_misses(library, newer);
    a_host_announces_its_changes(library);
    a_blow_reaches_a_member_at_its_own_instant(library, newer);
    everyone_in_a_fight_is_an_actor(library);
    a_client_and_its_server_swap_libraries(library, newer);
    capture(library, arguments[2]);
}
