// Combowright's runtime for C++17: combowright.h, with ownership. That header says what each call does.
//
// It throws nothing, needs no RTTI, and allocates nothing of its own. A call that can fail gives a Status or a Result.
#pragma once

#include <utility>

#include "combowright.h"

namespace combowright {

// A moment or a duration, CW_SECOND to a second.
using Flicks = int64_t;
// One of the game's targets, numbered as the game likes.
using TargetId = uint64_t;

// The nearest flick to a number of seconds.
constexpr Flicks from_seconds(double seconds) {
    return static_cast<Flicks>(seconds * CW_SECOND + (seconds < 0 ? -0.5 : 0.5));
}

constexpr double to_seconds(Flicks flicks) { return static_cast<double>(flicks) / CW_SECOND; }

// How a call ended.
struct [[nodiscard]] Status {
    CwStatus code = CW_STATUS_OK;

    bool ok() const { return code == CW_STATUS_OK; }
    // Why it failed, until the next call on this thread fails.
    const char* message() const { return ok() ? "" : cw_last_error(); }
};

// How a call ended, and what it gave. If it failed, `value` is empty: zeros, or null.
template <class T>
struct [[nodiscard]] Result : Status {
    T value{};
};

// A list that needs no allocation. It holds the first `Capacity` items of `total`.
template <class T, size_t Capacity>
struct [[nodiscard]] List : Status {
    T items[Capacity]{};
    size_t total = 0;

    size_t size() const { return total < Capacity ? total : Capacity; }
    const T* begin() const { return items; }
    const T* end() const { return items + size(); }
};

// Bytes that belong to someone else. Those that an actor hands out last until it hands out the next.
struct Bytes {
    const uint8_t* data = nullptr;
    size_t size = 0;
};

namespace detail {

// Calls a function whose last parameter takes its result.
template <class T, class Function, class... Arguments>
Result<T> get(Function function, Arguments... arguments) {
    Result<T> result;
    result.code = function(arguments..., &result.value);
    return result;
}

// The same for a function that makes a handle, which a T then owns.
template <class T, class Function, class... Arguments>
Result<T> make(Function function, Arguments... arguments) {
    decltype(T().raw()) made = nullptr;
    Result<T> result;
    result.code = function(arguments..., &made);
    result.value = T(made);
    return result;
}

template <class Function, class... Arguments>
Result<Bytes> get_bytes(Function function, Arguments... arguments) {
    Result<Bytes> result;
    result.code = function(arguments..., &result.value.data, &result.value.size);
    return result;
}

template <class T, size_t Capacity, class Function, class... Arguments>
List<T, Capacity> get_list(Function function, Arguments... arguments) {
    List<T, Capacity> list;
    list.code = function(arguments..., list.items, Capacity, &list.total);
    return list;
}

inline void destroy(CwLibrary* library) { cw_library_free(library); }
inline void destroy(CwActor* actor) { cw_actor_free(actor); }

// Owns a pointer of the C interface. It can be moved and not copied.
template <class Raw>
class Owner {
public:
    Owner() = default;
    explicit Owner(Raw* adopted) : pointer(adopted) {}
    Owner(Owner&& other) noexcept : pointer(other.detach()) {}
    Owner& operator=(Owner&& other) noexcept {
        destroy(std::exchange(pointer, other.detach()));
        return *this;
    }
    ~Owner() { destroy(pointer); }

    // Whether it holds anything. Calls on one that does not fail with CW_STATUS_INVALID_ARGUMENT.
    explicit operator bool() const { return pointer != nullptr; }
    // For calling the C interface.
    Raw* raw() const { return pointer; }
    // Gives the pointer up, for the caller to free.
    Raw* detach() { return std::exchange(pointer, nullptr); }

private:
    Raw* pointer = nullptr;
};

}  // namespace detail

// One value in a bundle. It lasts as long as its Library. One that is not there is empty, so lookups can be chained.
class Value {
public:
    explicit Value(const CwValue* found) : value(found) {}

    Value operator[](const char* name) const { return Value(cw_value_get(value, name)); }
    Value at(size_t index) const { return Value(cw_value_at(value, index)); }
    const char* key(size_t index) const { return cw_value_key(value, index); }
    size_t size() const { return cw_value_count(value); }
    CwValueKind kind() const { return cw_value_kind(value); }
    const char* text() const { return cw_value_text(value); }
    double number() const { return cw_value_number(value); }

private:
    const CwValue* value;
};

// A compiled bundle. Its actors go on working after it is destroyed.
class Library : public detail::Owner<CwLibrary> {
public:
    using Owner::Owner;

    static Result<Library> load(const void* json, size_t size) {
        return detail::make<Library>(cw_library_load, static_cast<const uint8_t*>(json), size);
    }

    Result<uint64_t> hash() const { return detail::get<uint64_t>(cw_library_hash, raw()); }
    Value bundle() const { return Value(cw_library_bundle(raw())); }
    // The engine's asset path of an ability's montage, or "".
    const char* montage_path(const char* ability) const {
        return bundle()["abilities"][ability]["montage"]["path"].text();
    }
    Result<const char*> display_name(const char* kind, const char* name) const {
        return detail::get<const char*>(cw_library_display_name, raw(), kind, name);
    }
    Result<bool> tag_is(const char* tag, const char* wanted) const {
        return detail::get<bool>(cw_library_tag_is, raw(), tag, wanted);
    }
    Result<CwDisplacement> displacement(const char* ability, Flicks position) const {
        return detail::get<CwDisplacement>(cw_library_displacement, raw(), ability, position);
    }
    Result<Flicks> target_free_at(const char* ability, uint32_t hit, Flicks struck_at) const {
        return detail::get<Flicks>(cw_library_target_free_at, raw(), ability, hit, struck_at);
    }
    Result<Flicks> buffer_lifetime(const char* character, const char* ability = nullptr, const char* combo = nullptr,
                                   const char* step = nullptr) const {
        return detail::get<Flicks>(cw_library_buffer_lifetime, raw(), character, ability, combo, step);
    }
    template <size_t Capacity = 32>
    List<CwResolvedTransition, Capacity> step_transitions(const char* combo, const char* step) const {
        return detail::get_list<CwResolvedTransition, Capacity>(cw_library_step_transitions, raw(), combo, step);
    }
    template <size_t Capacity = 32>
    List<CwResolvedTransition, Capacity> entry_transitions(const char* combo, const char* opener) const {
        return detail::get_list<CwResolvedTransition, Capacity>(cw_library_entry_transitions, raw(), combo, opener);
    }
    template <size_t Capacity = 32>
    List<CwCancel, Capacity> cancels(const char* character, const char* ability, const char* combo = nullptr,
                                     const char* step = nullptr) const {
        return detail::get_list<CwCancel, Capacity>(cw_library_cancels, raw(), character, ability, combo, step);
    }
};

// One thing that happened. It lasts until its actor gives the next.
class Event {
public:
    explicit Event(const CwEvent* taken = nullptr) : event(taken) {}

    explicit operator bool() const { return event != nullptr; }
    CwEventKind kind() const { return cw_event_kind(event); }
    Flicks time() const { return cw_event_time(event); }
    TargetId actor() const { return cw_event_actor(event); }
    const char* json() const { return cw_event_json(event); }
    bool has(const char* field) const { return cw_event_has(event, field); }
    const char* text(const char* field) const { return cw_event_text(event, field); }
    double number(const char* field) const { return cw_event_number(event, field); }
    bool flag(const char* field) const { return number(field) != 0; }
    Flicks flicks(const char* field) const { return cw_event_flicks(event, field); }
    uint64_t id(const char* field, uint64_t absent = 0) const {
        cw_event_id(event, field, &absent);
        return absent;
    }
    CwTransition transition(const char* field = "transition") const {
        CwTransition found{"", "", "", 0, ""};
        cw_event_transition(event, field, &found);
        return found;
    }

private:
    const CwEvent* event;
};

// The targets that a host has found. Any beyond CW_MOST_TARGETS are dropped.
class Targets {
public:
    explicit Targets(TargetId* room) : ids(room) {}

    void add(TargetId target) {
        if (count < CW_MOST_TARGETS) ids[count++] = target;
    }
    size_t size() const { return count; }
    TargetId* begin() { return ids; }
    TargetId* end() { return ids + count; }

private:
    TargetId* ids;
    size_t count = 0;
};

// The game, as a character sees it. Only `in_reach` must be written. CwHost says what each function is asked.
class Host {
public:
    virtual ~Host() = default;

    virtual void in_reach(Flicks now, const char* ability, int32_t hit, Targets& found) = 0;
    virtual double strike(Flicks /*now*/, const CwStrike& blow) { return cw_strike_damage_against(&blow, 0); }
    virtual void within(Flicks /*now*/, double /*radius*/, Targets& /*found*/) {}
    virtual bool opponent(TargetId& /*target*/) { return false; }
    virtual bool has_tag(Flicks /*now*/, TargetId /*target*/, const char* /*tag*/) { return false; }
    virtual bool is_dead(Flicks now, TargetId target) { return has_tag(now, target, "State.Dead"); }
    virtual void affect(Flicks /*now*/, const CwChange& /*change*/) {}
    virtual bool take_tick(Flicks /*now*/, CwTick& /*tick*/) { return false; }
    virtual void observe(Flicks /*now*/, const char* /*condition*/, const CwChange& /*change*/, double* /*memory*/) {}
    virtual bool holds(Flicks /*now*/, const char* /*condition*/, const double* /*memory*/) { return false; }
    virtual int32_t defence(Flicks /*now*/, TargetId /*target*/) { return -1; }
    virtual void aim(Flicks /*now*/, const char* /*ability*/) {}
    virtual bool miss(Flicks /*now*/, const char* /*ability*/, int32_t /*hit*/, CwMiss& /*how*/) { return false; }
    virtual bool launch(Flicks /*now*/, const CwProjectile& /*projectile*/) { return false; }
    virtual Flicks next_change() { return CW_NEVER; }
    virtual void catch_up(Flicks /*now*/) {}
    virtual bool announces_changes() { return false; }

    // Only a Group asks these.
    virtual void select(TargetId /*actor*/) {}
    virtual double bearing(Flicks /*now*/, TargetId /*target*/) { return 0; }
    virtual double damage(Flicks /*now*/, const CwStrike& blow, double armor) {
        return cw_strike_damage_against(&blow, armor);
    }
};

namespace detail {

inline Host& host_of(void* user) { return *static_cast<Host*>(user); }

// A Host as the C interface takes it, for the length of one call.
class Callbacks {
public:
    explicit Callbacks(Host* host) {
        table.size = sizeof table;
        table.user = host;
        table.in_reach = [](void* user, Flicks now, const char* ability, int32_t hit, TargetId* room) {
            Targets found(room);
            host_of(user).in_reach(now, ability, hit, found);
            return found.size();
        };
        table.within = [](void* user, Flicks now, double radius, TargetId* room) {
            Targets found(room);
            host_of(user).within(now, radius, found);
            return found.size();
        };
        table.strike = [](void* user, Flicks now, const CwStrike* blow) { return host_of(user).strike(now, *blow); };
        table.opponent = [](void* user, TargetId* target) { return host_of(user).opponent(*target); };
        table.has_tag = [](void* user, Flicks now, TargetId target, const char* tag) {
            return host_of(user).has_tag(now, target, tag);
        };
        table.is_dead = [](void* user, Flicks now, TargetId target) { return host_of(user).is_dead(now, target); };
        table.affect = [](void* user, Flicks now, const CwChange* change) { host_of(user).affect(now, *change); };
        table.take_tick = [](void* user, Flicks now, CwTick* tick) { return host_of(user).take_tick(now, *tick); };
        table.observe = [](void* user, Flicks now, const char* condition, const CwChange* change, double* memory) {
            host_of(user).observe(now, condition, *change, memory);
        };
        table.holds = [](void* user, Flicks now, const char* condition, const double* memory) {
            return host_of(user).holds(now, condition, memory);
        };
        table.defence = [](void* user, Flicks now, TargetId target) { return host_of(user).defence(now, target); };
        table.aim = [](void* user, Flicks now, const char* ability) { host_of(user).aim(now, ability); };
        table.miss = [](void* user, Flicks now, const char* ability, int32_t hit, CwMiss* how) {
            return host_of(user).miss(now, ability, hit, *how);
        };
        table.launch = [](void* user, Flicks now, const CwProjectile* projectile) {
            return host_of(user).launch(now, *projectile);
        };
        table.next_change = [](void* user) { return host_of(user).next_change(); };
        table.catch_up = [](void* user, Flicks now) { host_of(user).catch_up(now); };
        table.announces_changes = [](void* user) { return host_of(user).announces_changes(); };
        table.select = [](void* user, TargetId actor) { host_of(user).select(actor); };
        table.bearing = [](void* user, Flicks now, TargetId target) { return host_of(user).bearing(now, target); };
        table.damage = [](void* user, Flicks now, const CwStrike* blow, double armor) {
            return host_of(user).damage(now, *blow, armor);
        };
    }

    // It is null for no host.
    const CwHost* raw() const { return table.user ? &table : nullptr; }

private:
    CwHost table{};
};

}  // namespace detail

// One ability of an Actor or a Loadout. It must outlive neither that nor the text of the name.
class Ability {
public:
    Ability(CwActor* of, const char* id) : owner(of), name(id) {}

    Result<CwAbilityStats> stats() const { return detail::get<CwAbilityStats>(cw_actor_ability_stats, owner, name); }
    Result<double> property(const char* tag) const { return detail::get<double>(cw_actor_property, owner, name, tag); }
    Result<CwModifier> modifier(const char* attribute, bool with_conditional = false) const {
        return detail::get<CwModifier>(cw_actor_modifier, owner, name, attribute, with_conditional);
    }
    Result<CwOffer> offer(const char* augment) const {
        return detail::get<CwOffer>(cw_actor_offer, owner, name, augment);
    }
    Result<const char*> tooltip(const char* augment, bool of_next_level = false) const {
        return detail::get<const char*>(cw_actor_tooltip, owner, name, augment, of_next_level);
    }
    Result<double> tooltip_value(const char* augment, const char* token) const {
        return detail::get<double>(cw_actor_tooltip_value, owner, name, augment, token);
    }
    template <size_t Capacity = 32>
    List<CwAugment, Capacity> augments() const {
        return detail::get_list<CwAugment, Capacity>(cw_actor_augments, owner, name);
    }
    template <size_t Capacity = 32>
    List<CwProperty, Capacity> properties() const {
        return detail::get_list<CwProperty, Capacity>(cw_actor_properties, owner, name);
    }
    template <size_t Capacity = 32>
    List<CwMutation, Capacity> mutations() const {
        return detail::get_list<CwMutation, Capacity>(cw_actor_mutations, owner, name);
    }

private:
    CwActor* owner;
    const char* name;
};

// Abilities with no character, to try augments on.
class Loadout : public detail::Owner<CwActor> {
public:
    using Owner::Owner;

    static Result<Loadout> create(const Library& library, uint32_t level = 1) {
        return detail::make<Loadout>(cw_loadout_new, library.raw(), level);
    }

    Result<bool> equip(const char* name, const char* augment, const char* pool = "fixed") {
        return detail::get<bool>(cw_loadout_equip, raw(), name, augment, pool);
    }
    Ability ability(const char* name) const { return {raw(), name}; }
};

// Whatever time passes for: an Actor, a Fight or a Group.
class Simulation : public detail::Owner<CwActor> {
public:
    using Owner::Owner;

    // With no host, hits land on one stand-in.
    Status advance(Flicks to, Host* host = nullptr) {
        return {cw_actor_advance(raw(), to, detail::Callbacks(host).raw())};
    }
    // Takes the oldest event, or gives an empty one: `while (Event event = actor.next_event())`.
    Event next_event() { return Event(detail::get<const CwEvent*>(cw_actor_next_event, raw()).value); }
    Result<Flicks> next_instant(Host* host = nullptr) const {
        return detail::get<Flicks>(cw_actor_next_instant, raw(), detail::Callbacks(host).raw());
    }
    Result<bool> is_idle() const { return detail::get<bool>(cw_actor_is_idle, raw()); }
};

// One character.
class Actor : public Simulation {
public:
    using Simulation::Simulation;

    static Result<Actor> spawn(const Library& library, const char* character, uint64_t seed = 0, Flicks at = 0) {
        return detail::make<Actor>(cw_actor_spawn, library.raw(), character, seed, at);
    }
    static Result<Actor> spawn_recording(const Library& library, const char* recording) {
        return detail::make<Actor>(cw_actor_spawn_recording, library.raw(), recording);
    }
    static Result<Actor> spawn_proxy(const Library& library) {
        return detail::make<Actor>(cw_actor_spawn_proxy, library.raw());
    }
    static Result<Actor> restore(const Library& library, Bytes saved) {
        return detail::make<Actor>(cw_actor_restore, library.raw(), saved.data, saved.size);
    }

    // Inputs.
    Status press(Flicks stamp, const char* input) { return {cw_actor_button(raw(), stamp, input, true)}; }
    Status release(Flicks stamp, const char* input) { return {cw_actor_button(raw(), stamp, input, false)}; }
    Status direction(Flicks stamp, const char* word) { return {cw_actor_direction(raw(), stamp, word)}; }
    Status set_tag(Flicks stamp, const char* tag, bool is_on) { return {cw_actor_set_tag(raw(), stamp, tag, is_on)}; }
    Status take_hit(Flicks stamp, const CwHit& hit) { return {cw_actor_take_hit(raw(), stamp, &hit)}; }
    Status set_attribute(Flicks stamp, const char* name, double value) {
        return {cw_actor_set_attribute(raw(), stamp, name, value)};
    }
    Status apply_effect(Flicks stamp, const char* effect, Flicks duration = -1, double magnitude = 1) {
        return {cw_actor_apply_effect(raw(), stamp, effect, duration, magnitude)};
    }
    Status remove_effect(Flicks stamp, const char* effect) { return {cw_actor_remove_effect(raw(), stamp, effect)}; }
    Status equip(Flicks stamp, const char* name, const char* augment) {
        return {cw_actor_equip(raw(), stamp, name, augment)};
    }
    Status unequip(Flicks stamp, const char* name, const char* augment) {
        return {cw_actor_unequip(raw(), stamp, name, augment)};
    }
    Status set_level(Flicks stamp, const char* name, uint32_t level) {
        return {cw_actor_set_level(raw(), stamp, name, level)};
    }
    Status broadcast(Flicks stamp, const char* tag, const char* name = nullptr, double magnitude = 1,
                     const TargetId* target = nullptr) {
        return {cw_actor_broadcast(raw(), stamp, tag, name, magnitude, target)};
    }
    Status activate(Flicks stamp, const char* name) { return {cw_actor_activate(raw(), stamp, name)}; }
    Status start_combo(Flicks stamp, const char* combo) { return {cw_actor_start_combo(raw(), stamp, combo)}; }
    Status request_transition(Flicks stamp, const char* node) {
        return {cw_actor_request_transition(raw(), stamp, node)};
    }
    Status set_weapon(Flicks stamp, const char* name) { return {cw_actor_set_weapon(raw(), stamp, name)}; }
    Status set_hand(Flicks stamp, const char* hand) { return {cw_actor_set_hand(raw(), stamp, hand)}; }
    Status hitstop(Flicks stamp, Flicks duration) { return {cw_actor_hitstop(raw(), stamp, duration)}; }
    Status set_dilation(Flicks stamp, double rate) { return {cw_actor_set_dilation(raw(), stamp, rate)}; }
    Status command(Flicks stamp, const char* word) { return {cw_actor_command(raw(), stamp, word)}; }
    Status push(Flicks stamp, const char* json) { return {cw_actor_push(raw(), stamp, json)}; }
    // With a null target, it has come to the end of its range.
    Status end_flight(const CwProjectile& projectile, const TargetId* target, Host* host) {
        return {cw_actor_end_flight(raw(), &projectile, target, detail::Callbacks(host).raw())};
    }

    // Reading. All of these work from inside a Host too.
    Result<CwMontage> playing() const { return detail::get<CwMontage>(cw_actor_playing, raw()); }
    Result<CwStep> step() const { return detail::get<CwStep>(cw_actor_step, raw()); }
    Result<const char*> phase() const { return detail::get<const char*>(cw_actor_phase, raw()); }
    Result<CwCharge> charge() const { return detail::get<CwCharge>(cw_actor_charge, raw()); }
    Result<CwTransition> queued() const { return detail::get<CwTransition>(cw_actor_queued, raw()); }
    Result<CwWeapon> weapon() const { return detail::get<CwWeapon>(cw_actor_weapon, raw()); }
    Result<CwCooldown> cooldown(const char* name) const {
        return detail::get<CwCooldown>(cw_actor_cooldown, raw(), name);
    }
    Result<const char*> obstacle(const char* name) const {
        return detail::get<const char*>(cw_actor_obstacle, raw(), name);
    }
    Result<bool> has_tag(const char* tag) const { return detail::get<bool>(cw_actor_has_tag, raw(), tag); }
    Result<const char*> tags() const { return detail::get<const char*>(cw_actor_tags, raw()); }
    Result<double> attribute(const char* name) const { return detail::get<double>(cw_actor_attribute, raw(), name); }
    Result<int32_t> defence(double bearing) const { return detail::get<int32_t>(cw_actor_defence, raw(), bearing); }
    Result<bool> is_granted(const char* name, const char* combo) const {
        return detail::get<bool>(cw_actor_is_granted, raw(), name, combo);
    }
    Ability ability(const char* name) const { return {raw(), name}; }
    template <size_t Capacity = 32>
    List<CwWindow, Capacity> windows() const {
        return detail::get_list<CwWindow, Capacity>(cw_actor_windows, raw());
    }
    template <size_t Capacity = 32>
    List<CwBufferedPress, Capacity> buffer() const {
        return detail::get_list<CwBufferedPress, Capacity>(cw_actor_buffer, raw());
    }
    template <size_t Capacity = 32>
    List<CwAttribute, Capacity> attributes() const {
        return detail::get_list<CwAttribute, Capacity>(cw_actor_attributes, raw());
    }
    template <size_t Capacity = 32>
    List<const char*, Capacity> effects() const {
        return detail::get_list<const char*, Capacity>(cw_actor_effects, raw());
    }
    template <size_t Capacity = 64>
    List<CwAugment, Capacity> augments() const {
        return ability(nullptr).augments<Capacity>();
    }

    // Grants.
    Result<uint64_t> grant_combo(const char* name, const char* combo) {
        return detail::get<uint64_t>(cw_actor_grant_combo, raw(), name, combo);
    }
    Result<bool> revoke_combo(uint64_t handle) { return detail::get<bool>(cw_actor_revoke_combo, raw(), handle); }
    Status lock_combo(Flicks stamp, const char* name, const char* combo, bool is_locked) {
        return {cw_actor_lock_combo(raw(), stamp, name, combo, is_locked)};
    }
    Result<const char*> save_grants() const { return detail::get<const char*>(cw_actor_save_grants, raw()); }
    Status restore_grants(const char* json) { return {cw_actor_restore_grants(raw(), json)}; }

    // Saving, swapping and capturing.
    Result<Actor> clone() const { return detail::make<Actor>(cw_actor_clone, raw()); }
    Result<Bytes> save() const { return detail::get_bytes(cw_actor_save, raw()); }
    Result<bool> swap_library(const Library& library) {
        return detail::get<bool>(cw_actor_swap_library, raw(), library.raw());
    }
    Status explain() { return {cw_actor_explain(raw())}; }
    Status start_capture() { return {cw_actor_start_capture(raw())}; }
    Status start_capture_for(Flicks length) { return {cw_actor_start_capture_for(raw(), length)}; }
    Status stop_capture() { return {cw_actor_stop_capture(raw())}; }
    Result<bool> is_capturing() const { return detail::get<bool>(cw_actor_is_capturing, raw()); }
    Result<const char*> capture() const { return detail::get<const char*>(cw_actor_capture, raw()); }

    // Playing online.
    Status become_client() { return {cw_actor_become_client(raw())}; }
    Status become_server() { return {cw_actor_become_server(raw())}; }
    Status set_ping(Flicks ping) { return {cw_actor_set_ping(raw(), ping)}; }
    // The bytes are null if there is no message.
    Result<Bytes> next_message(bool for_proxies = false) {
        return detail::get_bytes(cw_actor_next_message, raw(), for_proxies);
    }
    Result<Bytes> late_join_message() const { return detail::get_bytes(cw_actor_present_view, raw()); }
    Status receive(Flicks arrived, Bytes message, Host* host = nullptr) {
        return {cw_actor_receive(raw(), arrived, message.data, message.size, detail::Callbacks(host).raw())};
    }
};

// Characters who fight on the runtime's own ground plane. As an Actor, it is its player.
class Fight : public Actor {
public:
    using Actor::Actor;

    static Result<Fight> create(const Library& library, const char* setup) {
        return detail::make<Fight>(cw_fight_new, library.raw(), setup);
    }
    static Result<Fight> restore(const Library& library, Bytes saved) {
        return detail::make<Fight>(cw_fight_restore, library.raw(), saved.data, saved.size);
    }

    Result<Fight> clone() const { return detail::make<Fight>(cw_actor_clone, raw()); }
    Result<Actor> actor(const char* name) { return detail::make<Actor>(cw_fight_actor, raw(), name); }
    Status push_cue(const char* name, const char* cue) { return {cw_fight_push_cue(raw(), name, cue)}; }
    Result<size_t> count() const { return detail::get<size_t>(cw_fight_count, raw()); }
    Result<const char*> name_of(TargetId id) const { return detail::get<const char*>(cw_fight_name, raw(), id); }
    Result<CwBody> body(const char* name) const { return detail::get<CwBody>(cw_fight_body, raw(), name); }
    Result<int64_t> opponent(const char* name) const { return detail::get<int64_t>(cw_fight_opponent, raw(), name); }
    template <size_t Capacity = 64>
    List<CwFlying, Capacity> projectiles() const {
        return detail::get_list<CwFlying, Capacity>(cw_fight_projectiles, raw());
    }
};

// Characters who are advanced together in the game's own world, so that a blow reaches its victim at its own instant.
class Group : public Simulation {
public:
    using Simulation::Simulation;

    static Result<Group> create(const Library& library) { return detail::make<Group>(cw_group_new, library.raw()); }

    // Puts a copy of an actor in the group, and gives the member.
    Result<Actor> insert(TargetId id, const Actor& original) {
        Result<Actor> failed;
        failed.code = cw_group_insert(raw(), id, original.raw());
        return failed.ok() ? actor(id) : std::move(failed);
    }
    // Takes a member out, and gives it as an actor on its own.
    Result<Actor> remove(TargetId id) { return detail::make<Actor>(cw_group_remove, raw(), id); }
    // A member, to give inputs to and to read. Destroying this leaves the member in the group.
    Result<Actor> actor(TargetId id) { return detail::make<Actor>(cw_group_actor, raw(), id); }
    Result<Group> clone() const { return detail::make<Group>(cw_actor_clone, raw()); }
    template <size_t Capacity = 256>
    List<TargetId, Capacity> members() const {
        return detail::get_list<TargetId, Capacity>(cw_group_members, raw());
    }
};

}  // namespace combowright
