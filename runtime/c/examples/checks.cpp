// The rest of the interface: errors, state, a condition of the game's own, grants, augments, saving, swapping and the network.
#include "common.hpp"

static const std::string BUNDLE = R"({
  "format": 1,
  "settings": { "inputs": [{ "id": "A", "tag": "Input.A" }], "attributes": ["Stamina"] },
  "abilities": {
    "jab": { "montage": { "length": 1 }, "hits": [{ "at": 0.2, "damage": 8 }], "cost": { "Stamina": 5 },
             "phases": { "startup_end": 0.2, "active_start": 0.2, "active_end": 0.4, "recovery_end": 1 } },
    "cross": { "montage": { "length": 1 } }
  },
  "combos": { "c": { "entry": [{ "to": "two", "input": "A", "requires": { "kind": "custom", "name": "Hurt" } }],
                     "steps": { "two": { "ability": "cross" } } } },
  "characters": {
    "hero": { "abilities": [{ "ability": "jab", "input": "Input.A" }], "attributes": { "Stamina": 50 } },
    "ogre": { "abilities": [{ "ability": "jab" }], "control": "driven" }
  }
})";
static const char* GRANT = R"({"grant_combo": {"ability": "jab", "combo": "c"}})";
static const int64_t TENTH = CW_SECOND / 10;

static CwActor* spawn(CwLibrary* library, const char* character = "hero") {
    CwActor* actor = nullptr;
    OK(cw_actor_spawn(library, character, 0, 0, &actor));
    return actor;
}

static Json state(CwActor* actor) {
    const char* text = nullptr;
    OK(cw_actor_state(actor, &text));
    return Json::parse(text);
}

static void errors(CwLibrary* library) {
    CwLibrary* none = nullptr;
    for (size_t length = 0; length < BUNDLE.size(); length++)
        REQUIRE(cw_library_load(reinterpret_cast<const uint8_t*>(BUNDLE.data()), length, &none) == CW_STATUS_BAD_BUNDLE);
    CwActor* actor = nullptr;
    REQUIRE(cw_actor_spawn(library, "nobody", 0, 0, &actor) == CW_STATUS_UNKNOWN_NAME);
    REQUIRE(cw_last_error() == std::string("there is no character named \"nobody\""));
    REQUIRE(cw_actor_spawn(nullptr, "hero", 0, 0, &actor) == CW_STATUS_INVALID_ARGUMENT);
    REQUIRE(cw_actor_advance(nullptr, 0, nullptr) == CW_STATUS_INVALID_ARGUMENT);
    actor = spawn(library);
    REQUIRE(cw_actor_push(actor, 0, "{") == CW_STATUS_INVALID_ARGUMENT);
    REQUIRE(cw_actor_button(actor, 0, "\xff", true) == CW_STATUS_INVALID_ARGUMENT);
    REQUIRE(cw_actor_button(actor, -1, "A", true) == CW_STATUS_REFUSED);
    REQUIRE(cw_actor_set_ping(actor, 0) == CW_STATUS_WRONG_ROLE);
    cw_actor_free(actor);
}

// The combo goes on only if the game's condition has seen 20 damage.
static void own_condition(CwLibrary* library, double damage) {
    struct Game { CwActor* actor; double damage; } game{spawn(library), damage};
    CwHost host{};
    host.size = sizeof host;
    host.user = &game;
    host.in_reach = [](void*, int64_t, const char*, int32_t, uint64_t* targets) -> size_t { return targets[0] = 7, 1; };
    host.strike = [](void* user, int64_t, const CwStrike* strike) {
        REQUIRE(strike->target == 7 && cw_actor_advance(static_cast<Game*>(user)->actor, 0, nullptr) == CW_STATUS_BUSY);
        return static_cast<Game*>(user)->damage;
    };
    host.observe = [](void*, int64_t, const char*, const CwChange* change, double* memory) {
        if (change->kind == std::string("effect_applied")) memory[0] += change->amount;
    };
    host.holds = [](void*, int64_t, const char* name, const double* memory) { return name == std::string("Hurt") && memory[0] >= 20; };
    OK(cw_actor_push(game.actor, 0, GRANT));
    OK(cw_actor_button(game.actor, 0, "A", true));
    OK(cw_actor_button(game.actor, 5 * TENTH, "A", true));
    OK(cw_actor_advance(game.actor, 6 * TENTH, &host));
    REQUIRE(state(game.actor)["ability"] == (damage >= 20 ? "cross" : "jab"));
    const CwEvent* event = nullptr;
    do { OK(cw_actor_next_event(game.actor, &event)); } while (event && cw_event_text(event, "event") != std::string("hit"));
    REQUIRE(cw_event_time(event) == 2 * TENTH && cw_event_number(event, "damage") == damage);
    cw_actor_free(game.actor);
}

static void reading_saving_and_swapping(CwLibrary* library) {
    CwActor *actor = spawn(library), *copy = nullptr, *ogre = spawn(library, "ogre");
    OK(cw_actor_push(actor, 0, GRANT));
    OK(cw_actor_button(actor, 0, "A", true));
    OK(cw_actor_advance(actor, 3 * TENTH, nullptr));
    const char* text = nullptr;
    bool is_so = false;
    double number = 0;
    REQUIRE(!cw_actor_phase(actor, &text) && text == std::string("active"));
    REQUIRE(!cw_actor_has_tag(actor, "Combo.Phase", &is_so) && is_so);
    REQUIRE(!cw_actor_attribute(actor, "Stamina", &number) && number == 45);
    REQUIRE(!cw_actor_property(actor, "jab", "Ability.Property.DamageScale", &number) && number == 1);

    OK(cw_actor_save_grants(actor, &text));
    OK(cw_actor_restore_grants(ogre, text));
    REQUIRE(!cw_actor_is_granted(ogre, "jab", "c", &is_so) && is_so);
    OK(cw_actor_push(ogre, 0, R"({"start_combo": "c"})"));
    CwHost agreeing{};
    agreeing.size = sizeof agreeing;
    agreeing.holds = [](void*, int64_t, const char*, const double*) { return true; };
    OK(cw_actor_advance(ogre, TENTH, &agreeing));
    REQUIRE(state(ogre)["step"] == "two");

    const uint8_t* bytes = nullptr;
    size_t length = 0;
    Json changed = Json::parse(BUNDLE);
    changed["abilities"]["jab"]["cost"]["Stamina"] = 20;
    CwLibrary* newer = load(changed.dump());
    OK(cw_actor_save(actor, &bytes, &length));
    REQUIRE(cw_actor_restore(library, bytes, length - 1, &copy) == CW_STATUS_DAMAGED);
    REQUIRE(cw_actor_restore(newer, bytes, length, &copy) == CW_STATUS_OTHER_BUNDLE);
    OK(cw_actor_restore(library, bytes, length, &copy));
    REQUIRE(state(copy) == state(actor));

    REQUIRE(!cw_actor_swap_library(actor, newer, &is_so) && !is_so);
    OK(cw_actor_advance(actor, 20 * TENTH, nullptr));
    REQUIRE(!cw_actor_swap_library(actor, newer, &is_so) && is_so);
    cw_library_free(newer);
    OK(cw_actor_button(actor, 20 * TENTH, "A", true));
    OK(cw_actor_advance(actor, 21 * TENTH, nullptr));
    REQUIRE(state(actor)["attributes"]["Stamina"] == 25);
    for (CwActor* each : {actor, copy, ogre}) cw_actor_free(each);
}

static void augments() {
    Json bundle = Json::parse(BUNDLE);
    bundle["format"] = 2;
    bundle["augments"] = Json::parse(R"({
      "keen": { "name": "Keen Edge", "excludes": ["blunt"], "mutations": [{ "kind": "property", "op": "multiplicative",
                "target": "Ability.Property.DamageScale", "magnitude": { "value": 0.2, "per_level": 0.1 } }] },
      "blunt": {}
    })");
    CwLibrary* library = load(bundle.dump());
    CwActor* actor = spawn(library);
    OK(cw_actor_push(actor, 0, R"({"equip": {"augment": "keen", "on": {}}})"));
    OK(cw_actor_advance(actor, TENTH, nullptr));
    double scale = 0;
    REQUIRE(!cw_actor_property(actor, "jab", "Ability.Property.DamageScale", &scale) && scale == 1.2);

    const char* text = nullptr;
    OK(cw_actor_augment_card(actor, "jab", "keen", &text));
    const Json card = Json::parse(text);
    REQUIRE(card["name"] == "Keen Edge" && card["tooltip"] != card["next_level"]);
    OK(cw_actor_augment_card(actor, "jab", "blunt", &text));
    REQUIRE(Json::parse(text)["excluded_by"] == "keen");
    cw_actor_free(actor);
    cw_library_free(library);
}

static void network(CwLibrary* library) {
    CwActor *client = spawn(library), *server = spawn(library), *proxy = nullptr;
    OK(cw_actor_become_client(client));
    OK(cw_actor_become_server(server));
    OK(cw_actor_spawn_proxy(library, &proxy));
    OK(cw_actor_set_ping(server, TENTH));
    OK(cw_actor_button(client, 0, "A", true));
    OK(cw_actor_advance(client, TENTH, nullptr));
    const uint8_t* bytes = nullptr;
    size_t length = 0;
    OK(cw_actor_next_message(client, false, &bytes, &length));
    OK(cw_actor_receive(server, 0, bytes, length, nullptr));
    REQUIRE(cw_actor_receive(server, 0, bytes, length, nullptr) == CW_STATUS_REFUSED);
    OK(cw_actor_advance(server, TENTH, nullptr));
    OK(cw_actor_next_message(server, true, &bytes, &length));
    OK(cw_actor_receive(proxy, TENTH, bytes, length, nullptr));
    REQUIRE(state(server) == state(client) && state(proxy)["ability"] == "jab");
    OK(cw_actor_push(server, TENTH, R"({"set_attribute": {"attribute": "Stamina", "value": 1}})"));
    for (CwActor* side : {client, server}) OK(cw_actor_advance(side, 2 * TENTH, nullptr));
    OK(cw_actor_next_message(server, false, &bytes, &length));
    OK(cw_actor_receive(client, 2 * TENTH, bytes, length, nullptr));
    REQUIRE(state(client)["attributes"]["Stamina"] == 1);
    for (CwActor* each : {client, server, proxy}) cw_actor_free(each);
}

int main() {
    CwLibrary* library = load(BUNDLE);
    errors(library);
    for (double damage : {10.0, 30.0}) own_condition(library, damage);
    reading_saving_and_swapping(library);
    augments();
    network(library);
    cw_library_free(library);
    std::cout << "the C interface passes its checks\n";
}
