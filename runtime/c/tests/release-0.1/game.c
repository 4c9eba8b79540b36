// A game written against release 0.1.0, which calls every function of that release's header. Usage: game BUNDLE
//
// This folder is frozen. If the program stops building or passing, a released game has been broken: fix the library.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "combowright.h"

#define REQUIRE(fact)                                                                        \
    do {                                                                                     \
        if (!(fact)) {                                                                       \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #fact, cw_last_error()); \
            exit(1);                                                                         \
        }                                                                                    \
    } while (0)
#define OK(call) REQUIRE((call) == CW_STATUS_OK)
#define SAME(text, expected) (strcmp(text, expected) == 0)

static const int64_t TENTH = CW_SECOND / 10;
static const uint64_t ENEMY = 7;

typedef struct Game {
    CwActor* actor;
    bool is_marked;
    double search_radius;
} Game;

static size_t in_reach(void* user, int64_t now, const char* ability, int32_t hit, uint64_t* targets) {
    REQUIRE(cw_actor_advance(((Game*)user)->actor, now, NULL) == CW_STATUS_BUSY);
    REQUIRE(hit == 0 && (SAME(ability, "jab") || SAME(ability, "cross")));
    targets[CW_MOST_TARGETS - 1] = 0;
    targets[0] = ENEMY;
    return 1;
}

static double strike(void* user, int64_t now, const CwStrike* blow) {
    REQUIRE(user && now == (SAME(blow->ability, "jab") ? 2 : 8) * TENTH);
    REQUIRE(blow->target == ENEMY && SAME(blow->augment, "") && blow->damage == 12 && !blow->critical);
    REQUIRE(blow->poise == 0 && blow->armor_penetration == 0 && blow->hitstop == 0 && blow->hitstun == 0);
    return blow->damage / 2;
}

static size_t within(void* user, int64_t now, double radius, uint64_t* targets) {
    REQUIRE(now == 2 * TENTH);
    ((Game*)user)->search_radius = radius;
    targets[0] = ENEMY;
    return 1;
}

static bool opponent(void* user, uint64_t* target) {
    *target = ENEMY;
    return user != NULL;
}

static bool has_tag(void* user, int64_t now, uint64_t target, const char* tag) {
    return now > 0 && target == ENEMY && SAME(tag, "Marked") && ((Game*)user)->is_marked;
}

static void affect(void* user, int64_t now, const CwChange* change) {
    REQUIRE(now == 2 * TENTH && change->target == ENEMY && change->duration == CW_SECOND);
    ((Game*)user)->is_marked = SAME(change->kind, "tag") && SAME(change->name, "Marked");
}

static void observe(void* user, int64_t now, const char* condition, const CwChange* change, double* memory) {
    REQUIRE(user && now >= 0 && SAME(condition, "Hurt"));
    if (SAME(change->kind, "effect_applied")) memory[7] += change->amount;
}

static bool holds(void* user, int64_t now, const char* condition, const double* memory) {
    return user && now > 0 && SAME(condition, "Hurt") && memory[7] >= 5;
}

static CwActor* spawn(const CwLibrary* library) {
    CwActor* actor = NULL;
    OK(cw_actor_spawn(library, "hero", 0, 0, &actor));
    return actor;
}

static const CwEvent* next_event_named(CwActor* actor, const char* name) {
    const CwEvent* event = NULL;
    do {
        OK(cw_actor_next_event(actor, &event));
        REQUIRE(event);
    } while (!SAME(cw_event_text(event, "event"), name));
    return event;
}

static void a_combo_against_the_games_own_host(const CwLibrary* library) {
    Game game = {spawn(library), false, 0};
    // On the heap at its exact size, so that the address sanitizer sees any read beyond it.
    CwHost* host = malloc(sizeof(CwHost));
    *host = (CwHost){sizeof(CwHost), &game, in_reach, strike, within, opponent, has_tag, affect, observe, holds};
    OK(cw_actor_button(game.actor, 0, "A", true));
    OK(cw_actor_button(game.actor, TENTH, "A", false));
    OK(cw_actor_push(game.actor, 5 * TENTH, "{\"press\": \"A\"}"));

    OK(cw_actor_advance(game.actor, 9 * TENTH, host));

    const CwEvent* event = next_event_named(game.actor, "ability_activated");
    const char* ability = cw_event_text(event, "ability");
    REQUIRE(cw_event_number(event, "beside") == 1 && SAME(cw_event_text(event, "nothing"), ""));
    REQUIRE(SAME(cw_event_json(event),
                 "{\"t\":0.0,\"event\":\"ability_activated\",\"ability\":\"aura\",\"play_rate\":1.0,\"beside\":true}"));
    REQUIRE(SAME(ability, "aura"));
    event = next_event_named(game.actor, "hit");
    REQUIRE(cw_event_time(event) == 2 * TENTH && cw_event_number(event, "t") == 0.2);
    REQUIRE(cw_event_number(event, "damage") == 6 && cw_event_number(event, "target") == 7);
    REQUIRE(cw_event_number(event, "ability") == 0 && SAME(cw_event_text(event, "damage"), ""));
    event = next_event_named(game.actor, "transition_fired");
    REQUIRE(SAME(cw_event_json(event),
                 "{\"t\":0.5,\"event\":\"transition_fired\","
                 "\"transition\":{\"combo\":\"string\",\"from\":\"entry\",\"index\":0,\"to\":\"two\"}}"));
    REQUIRE(SAME(cw_event_text(event, "transition"), "") && SAME(cw_event_text(event, "combo"), ""));
    REQUIRE(game.search_radius == 3);
    cw_actor_free(game.actor);
    free(host);
}

static void reading_saving_and_swapping(const CwLibrary* library) {
    CwActor* actor = spawn(library);
    CwActor* copy = NULL;
    const char* text = NULL;
    const uint8_t* bytes = NULL;
    size_t length = 0;
    double number = 0;
    bool is_so = false;
    OK(cw_actor_push(actor, 0, "{\"grant_combo\": {\"ability\": \"cross\", \"combo\": \"string\"}}"));
    OK(cw_actor_button(actor, 0, "A", true));
    OK(cw_actor_advance(actor, 3 * TENTH + 1, NULL));

    REQUIRE(!cw_actor_phase(actor, &text) && SAME(text, "active"));
    REQUIRE(!cw_actor_has_tag(actor, "Combo.Phase", &is_so) && is_so);
    REQUIRE(!cw_actor_attribute(actor, "Stamina", &number) && number == 45);
    REQUIRE(!cw_actor_property(actor, "jab", "Ability.Property.DamageScale", &number) && number == 1.5);
    REQUIRE(!cw_actor_is_granted(actor, "cross", "string", &is_so) && is_so);
    OK(cw_actor_state(actor, &text));
    REQUIRE(SAME(text,
                 "{\"position\":0.3,\"phase\":\"active\",\"tags\":[\"Combo.Phase.Active\",\"Glow\"],"
                 "\"attributes\":{\"Health\":100.0,\"Stamina\":45.0},"
                 "\"augments\":[{\"ability\":\"jab\",\"augment\":\"heavy\",\"stacks\":1}],\"idle\":false,"
                 "\"ability\":\"jab\",\"charge_level\":null,\"combo\":null,\"step\":null}"));
    OK(cw_actor_save_grants(actor, &text));
    REQUIRE(SAME(text, "{\"granted\":[{\"ability\":\"cross\",\"combo\":\"string\"}],\"locked\":[]}"));

    OK(cw_actor_save(actor, &bytes, &length));
    REQUIRE(cw_actor_restore(library, bytes, length - 1, &copy) == CW_STATUS_DAMAGED);
    OK(cw_actor_restore(library, bytes, length, &copy));
    OK(cw_actor_restore_grants(copy, "{}"));
    REQUIRE(!cw_actor_is_granted(copy, "cross", "string", &is_so) && !is_so);
    REQUIRE(!cw_actor_swap_library(copy, library, &is_so) && !is_so);
    OK(cw_actor_advance(copy, 20 * TENTH, NULL));
    REQUIRE(!cw_actor_swap_library(copy, library, &is_so) && is_so);
    cw_actor_free(copy);
    cw_actor_free(actor);
}

static void a_recording(const CwLibrary* library) {
    CwActor* actor = NULL;
    OK(cw_actor_spawn_recording(library, "{\"character\": \"hero\", \"inputs\": [{\"t\": 1, \"press\": \"A\"}]}", &actor));

    OK(cw_actor_advance(actor, INT64_MAX, NULL));

    REQUIRE(cw_event_time(next_event_named(actor, "hit")) == 12 * TENTH);
    REQUIRE(cw_actor_button(actor, 0, "A", true) == CW_STATUS_WRONG_ROLE);
    cw_actor_free(actor);
}

static void the_network(const CwLibrary* library) {
    CwActor* client = spawn(library);
    CwActor* server = spawn(library);
    CwActor* proxy = NULL;
    const char* text = NULL;
    const uint8_t* bytes = NULL;
    size_t length = 0;
    OK(cw_actor_become_client(client));
    OK(cw_actor_become_server(server));
    OK(cw_actor_spawn_proxy(library, &proxy));
    OK(cw_actor_set_ping(server, TENTH));

    OK(cw_actor_button(client, 0, "A", true));
    OK(cw_actor_advance(client, TENTH, NULL));
    OK(cw_actor_next_message(client, false, &bytes, &length));
    OK(cw_actor_receive(server, 0, bytes, length, NULL));
    OK(cw_actor_advance(server, TENTH, NULL));
    OK(cw_actor_present_view(server, &bytes, &length));
    OK(cw_actor_receive(proxy, TENTH, bytes, length, NULL));

    REQUIRE(cw_event_number(next_event_named(server, "request_accepted"), "key") == 1);
    OK(cw_actor_state(proxy, &text));
    REQUIRE(SAME(text, "{\"ability\":\"jab\",\"charge_level\":null,\"combo\":null,\"step\":null}"));
    cw_actor_free(client);
    cw_actor_free(server);
    cw_actor_free(proxy);
}

static void errors(const CwLibrary* library) {
    CwLibrary* no_library = NULL;
    CwActor* actor = NULL;
    REQUIRE(cw_library_load((const uint8_t*)"{", 1, &no_library) == CW_STATUS_BAD_BUNDLE);
    REQUIRE(cw_actor_spawn(NULL, "hero", 0, 0, &actor) == CW_STATUS_INVALID_ARGUMENT);
    REQUIRE(cw_actor_spawn(library, "nobody", 0, 0, &actor) == CW_STATUS_UNKNOWN_NAME);
    REQUIRE(SAME(cw_last_error(), "there is no character named \"nobody\""));
    actor = spawn(library);
    REQUIRE(cw_actor_button(actor, -1, "A", true) == CW_STATUS_REFUSED);
    cw_actor_free(actor);
}

int main(int count, char** arguments) {
    static uint8_t json[1 << 16];
    FILE* file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    REQUIRE(file);
    size_t length = fread(json, 1, sizeof json, file);
    fclose(file);
    CwLibrary* library = NULL;
    OK(cw_library_load(json, length, &library));

    a_combo_against_the_games_own_host(library);
    reading_saving_and_swapping(library);
    a_recording(library);
    the_network(library);
    errors(library);

    cw_library_free(library);
    puts("a C program built on the 0.1.0 header still works");
    return 0;
}
