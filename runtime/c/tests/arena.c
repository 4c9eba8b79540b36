// A game in C with moving targets and several attackers, driven at 30, 60 and 144 Hz.
// runtime/tests/runtime/arena.rs is its twin.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "combowright.h"

#define REQUIRE(fact)                                                                    \
    do {                                                                                 \
        if (!(fact)) {                                                                   \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #fact, cw_last_error()); \
            exit(1);                                                                     \
        }                                                                                \
    } while (0)
#define OK(call) REQUIRE((call) == CW_STATUS_OK)
#define MS(millis) ((millis) * CW_SECOND / 1000)

// A double cannot tell these ids apart.
#define OPPONENT UINT64_MAX
#define RUNNER (UINT64_MAX - 1)
#define ARCHER (UINT64_MAX - 2)

// The sweep's hit is a window from 0.2 to 0.4. `hero` is the rest of the character.
#define BUNDLE(abilities, hero)                                                                                  \
    "{\"format\": 1, \"settings\": {\"inputs\": [{\"id\": \"A\", \"tag\": \"Input.A\"}],"                        \
    "  \"defences\": [{\"tag\": \"Parrying\", \"applies\": [{\"on\": \"target\", \"tags\": [\"Reeling\"]}]}]},"  \
    " \"abilities\": {\"aura\": {\"activation\": \"passive\", \"tags\": {\"owned\": [\"Glow\"]}},"               \
    "  \"sweep\": {\"montage\": {\"length\": 1}, \"hits\": [{\"at\": 0.2, \"until\": 0.4, \"damage\": 10}]}},"   \
    " \"effects\": {\"ward\": {\"tags\": [\"Warded\"]}},"                                                        \
    " \"characters\": {\"hero\": {" hero "\"abilities\": [" abilities "{\"ability\": \"sweep\", \"input\": \"Input.A\"}]}}}"

typedef struct Arena {
    // In a game that moves its world once a frame, the time at which it stands. Otherwise -1.
    int64_t frame_time;
    uint64_t affected[8];
    size_t affected_count;
} Arena;

typedef struct Hit {
    uint64_t target;
    int64_t time;
} Hit;

static size_t in_reach(void* user, int64_t now, const char* ability, int32_t hit, uint64_t* targets) {
    (void)ability, (void)hit;
    const Arena* arena = user;
    int64_t time = arena->frame_time < 0 ? now : arena->frame_time;
    size_t count = 0;
    if (time < MS(250) || time >= MS(330)) targets[count++] = OPPONENT;
    if (time >= MS(300)) targets[count++] = RUNNER;
    if (time >= MS(450)) targets[count++] = ARCHER;
    return count;
}

static bool opponent(void* user, uint64_t* target) {
    (void)user;
    *target = OPPONENT;
    return true;
}

static void affect(void* user, int64_t now, const CwChange* change) {
    (void)now;
    Arena* arena = user;
    REQUIRE(arena->affected_count < 8);
    arena->affected[arena->affected_count++] = change->target;
}

static CwHost host_of(Arena* arena) {
    CwHost host = {.size = sizeof(CwHost), .user = arena, .in_reach = in_reach, .opponent = opponent, .affect = affect};
    return host;
}

static CwLibrary* load(const char* bundle) {
    CwLibrary* library = NULL;
    OK(cw_library_load((const uint8_t*)bundle, strlen(bundle), &library));
    return library;
}

static CwActor* spawn(const CwLibrary* library) {
    CwActor* actor = NULL;
    OK(cw_actor_spawn(library, "hero", 0, 0, &actor));
    return actor;
}

// Reads on to the next event of a kind. It is null if there is none.
static const CwEvent* next_event_named(CwActor* actor, const char* name) {
    const CwEvent* event = NULL;
    do {
        OK(cw_actor_next_event(actor, &event));
    } while (event && strcmp(cw_event_text(event, "event"), name) != 0);
    return event;
}

static void a_target_that_arrives_is_hit_once(const CwLibrary* library, int rate, bool moves_once_a_frame) {
    Arena arena = {.frame_time = -1};
    CwHost host = host_of(&arena);
    CwActor* actor = spawn(library);
    Hit hits[8];
    size_t count = 0;
    OK(cw_actor_button(actor, 0, "A", true));

    for (int frame = 1; frame <= 5 * rate; frame++) {
        int64_t end = frame * CW_SECOND / rate;
        if (moves_once_a_frame) arena.frame_time = end;
        OK(cw_actor_advance(actor, end, &host));
        for (const CwEvent* event; count < 8 && (event = next_event_named(actor, "hit")); count++) {
            REQUIRE(cw_event_id(event, "target", &hits[count].target));
            hits[count].time = cw_event_time(event);
        }
        bool has_runner_arrived = moves_once_a_frame ? end >= MS(300) : end > MS(300);
        REQUIRE((count == 2) == has_runner_arrived);
    }

    REQUIRE(hits[0].target == OPPONENT && hits[0].time == MS(200));
    REQUIRE(hits[1].target == RUNNER && (moves_once_a_frame || hits[1].time == MS(300)));
    cw_actor_free(actor);
}

static void a_parry_acts_on_whoever_struck(const CwLibrary* library, int rate) {
    Arena arena = {.frame_time = -1};
    CwHost host = host_of(&arena);
    CwActor* actor = spawn(library);
    const uint64_t attackers[] = {ARCHER, RUNNER};
    OK(cw_actor_push(actor, 0, "{\"add_tag\": \"Parrying\"}"));
    for (size_t index = 0; index < 2; index++) {
        char hit[96];
        snprintf(hit, sizeof hit, "{\"take_hit\": {\"damage\": 5, \"attacker\": %" PRIu64 "}}", attackers[index]);
        OK(cw_actor_push(actor, MS(100), hit));
    }
    OK(cw_actor_push(actor, MS(200), "{\"take_hit\": {\"damage\": 5}}"));

    for (int frame = 1; frame <= rate; frame++) OK(cw_actor_advance(actor, frame * CW_SECOND / rate, &host));

    REQUIRE(arena.affected_count == 3);
    REQUIRE(arena.affected[0] == ARCHER && arena.affected[1] == RUNNER && arena.affected[2] == OPPONENT);
    uint64_t attacker = 0;
    REQUIRE(cw_event_id(next_event_named(actor, "hit_taken"), "attacker", &attacker) && attacker == ARCHER);
    REQUIRE(cw_event_id(next_event_named(actor, "hit_taken"), "attacker", &attacker) && attacker == RUNNER);
    REQUIRE(!cw_event_id(next_event_named(actor, "hit_taken"), "attacker", &attacker));
    cw_actor_free(actor);
}

static void a_new_bundle_starts_its_passives_and_effects(const CwLibrary* library) {
    CwLibrary* newer = load(BUNDLE("{\"ability\": \"aura\"}, ", "\"effects\": [\"ward\"], "));
    CwActor* actor = spawn(library);
    bool is_so = false;
    OK(cw_actor_advance(actor, 5 * CW_SECOND, NULL));

    REQUIRE(cw_actor_swap_library(actor, newer, &is_so) == CW_STATUS_OK && is_so);
    OK(cw_actor_advance(actor, 6 * CW_SECOND, NULL));

    REQUIRE(cw_event_time(next_event_named(actor, "ability_activated")) == INT64_C(3528000000));
    REQUIRE(cw_actor_has_tag(actor, "Glow", &is_so) == CW_STATUS_OK && is_so);
    REQUIRE(cw_actor_has_tag(actor, "Warded", &is_so) == CW_STATUS_OK && is_so);
    cw_actor_free(actor);
    cw_library_free(newer);
}

static void a_host_may_be_larger_but_must_have_a_size(const CwLibrary* library) {
    struct {
        CwHost known;
        void* from_a_later_header;
    } larger = {.known = {.size = sizeof larger}};
    CwHost unsized = {.size = 0};
    CwActor* actor = spawn(library);

    OK(cw_actor_advance(actor, CW_SECOND, &larger.known));
    REQUIRE(cw_actor_advance(actor, CW_SECOND, &unsized) == CW_STATUS_INVALID_ARGUMENT);
    cw_actor_free(actor);
}

int main(void) {
    const int rates[] = {30, 60, 144};
    CwLibrary* library = load(BUNDLE("", ""));
    for (size_t index = 0; index < 3; index++) {
        a_target_that_arrives_is_hit_once(library, rates[index], false);
        a_target_that_arrives_is_hit_once(library, rates[index], true);
        a_parry_acts_on_whoever_struck(library, rates[index]);
    }
    a_new_bundle_starts_its_passives_and_effects(library);
    a_host_may_be_larger_but_must_have_a_size(library);
    cw_library_free(library);
    puts("the arena plays alike at 30, 60 and 144 Hz");
    return 0;
}
