//! Characters that are advanced together, in a game with its own world.

use combowright_runtime::assets::Recording;
use combowright_runtime::{
    AbilityId, Actor, ConditionState, Context, CustomCondition, Error, Event, EventKind, Fight, Group, Host, Input,
    Projectile, Strike, TargetId, Time,
};
use fastrand::Rng;
use serde_json::json;

use crate::fight::duel;
use crate::fixture::{Fixture, Trace};
use crate::random::{PLAYER, project, script};

const END: Time = Time::from_millis(8000);
const PAIR: [TargetId; 2] = [TargetId(0), TargetId(1)];

/// Members 0 and 1 face each other. Each is in the other's reach from a time on.
#[derive(Default)]
struct Ring {
    asking: u64,
    in_reach_from: [Time; 2],
    bearing: f64,
    damage_factor: Option<f64>,
    flies_projectiles: bool,
    projectiles: Vec<Projectile>,
}

impl Host for Ring {
    fn select(&mut self, actor: TargetId) {
        self.asking = actor.0;
    }

    fn in_reach(&mut self, context: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        if self.in_reach_from[self.asking as usize] <= context.now {
            found.extend(PAIR);
        }
    }

    fn opponent(&self) -> Option<TargetId> {
        Some(TargetId(1 - self.asking))
    }

    fn bearing(&mut self, _: Context<'_>, _: TargetId) -> f64 {
        self.bearing
    }

    fn damage(&mut self, _: Context<'_>, strike: &Strike, armor: f64) -> f64 {
        self.damage_factor.map_or(strike.damage_against(armor), |factor| strike.damage * factor)
    }

    fn launch(&mut self, _: Context<'_>, projectile: &Projectile) -> bool {
        self.projectiles.push(*projectile);
        self.flies_projectiles
    }
}

/// A target of the game's own that is in reach for 130 ms in every 370.
struct Passing;

impl Host for Passing {
    fn in_reach(&mut self, context: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        if context.now.flicks() % Time::from_millis(370).flicks() < Time::from_millis(130).flicks() {
            found.push(TargetId(u64::MAX));
        }
    }
}

/// Everyone faces member 1, and nobody is in reach. Its condition holds while that member plays an ability.
struct Watching;

impl Host for Watching {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, _: &mut Vec<TargetId>) {}

    fn opponent(&self) -> Option<TargetId> {
        Some(PAIR[1])
    }

    fn condition(&self, _: &str) -> Option<&dyn CustomCondition> {
        Some(self)
    }
}

impl CustomCondition for Watching {
    fn holds(&self, context: Context<'_>, _: &ConditionState) -> bool {
        context.member(PAIR[1]).is_some_and(|member| member.playing().is_some())
    }
}

fn pair(fixture: &Fixture, scripts: [&str; 2]) -> Group {
    let mut group = Group::new();
    for (id, script) in PAIR.into_iter().zip(scripts) {
        group.insert(id, fixture.actor(script));
    }
    group
}

fn played(fixture: &Fixture, scripts: [&str; 2], mut ring: Ring) -> Trace {
    let mut events = Vec::new();
    pair(fixture, scripts).advance(END, &mut ring, &mut events);
    Trace::new(&events, &fixture.library())
}

fn in_slices(group: &mut Group, host: &mut dyn Host, random: &mut Rng) -> Vec<Event> {
    let mut events = Vec::new();
    while group.reached() < END {
        let longest = Time::from_millis(*random.choice(&[3, 20, 400]).unwrap());
        let slice = Time::from_flicks(random.i64(1..=longest.flicks()));
        group.advance((group.reached() + slice).min(END), host, &mut events);
    }
    events
}

#[test]
fn a_blow_reaches_its_victim_at_its_own_instant_and_interrupts_it() {
    let trace = played(&duel().hit("jab", json!({ "hitstun": 0.3 })), ["0 L", "0.001 L"], Ring::default());

    assert_eq!(trace.of("hit actor"), "0.2 0");
    assert_eq!(trace.of("hit_taken actor attacker"), "0.2 1 0");
    assert_eq!(trace.of("ability_ended actor cancelled"), "0.2 1 true; 1 0 false");
}

#[test]
fn two_blows_that_cross_both_land() {
    let trace = played(&duel().hit("jab", json!({ "hitstun": 0.3 })), ["0 L", "0 L"], Ring::default());

    assert_eq!(trace.of("hit_taken actor"), "0.2 0; 0.2 1");
}

#[test]
fn the_game_says_where_a_blow_comes_from_and_what_it_is_worth() {
    let taken = |bearing, damage_factor| {
        played(&duel(), ["0 L", "0 H"], Ring { bearing, damage_factor, ..Ring::default() }).of("hit_taken damage")
    };

    assert_eq!(taken(0.0, None), "0.2 1");
    assert_eq!(taken(180.0, None), "0.2 10");
    assert_eq!(taken(0.0, Some(3.0)), "0.2 3");
}

#[test]
fn a_target_that_is_seen_coming_is_not_struck_early_when_a_blow_comes_first() {
    let ring = Ring { in_reach_from: [Time::from_millis(450), Time::ZERO], ..Ring::default() };
    let trace = played(&duel().hit("jab", json!({ "until": 0.6 })), ["0 L", "0.1 L"], ring);

    assert_eq!(trace.of("hit actor"), "0.3 1; 0.45 0");
}

#[test]
fn a_transition_that_waits_for_a_members_tag_fires_as_that_member_gains_it() {
    let fixture = duel().entry(json!({ "kind": "auto", "target_tags": { "all": ["Blocking"] } }));

    assert_eq!(played(&fixture, ["0 L", "0.5371 H"], Ring::default()).steps(), "0.5371 two");
}

#[test]
fn members_who_begin_and_stop_waiting_for_a_tag_allocate_nothing() {
    let fixture = duel().entry(json!({ "kind": "auto", "target_tags": { "all": ["Blocking"] } }));
    let mut group = pair(&fixture, ["", "0.5 H; 4.5 H"]);
    for id in 2..42 {
        group.insert(TargetId(id), fixture.actor("0 L; 4 L"));
    }
    let mut events = Vec::with_capacity(4000);
    group.advance(Time::from_millis(4000), &mut Watching, &mut events);
    events.clear();

    let allocations = allocation_counter::measure(|| group.advance(END, &mut Watching, &mut events));

    assert_eq!(events.iter().filter(|event| matches!(event.kind, EventKind::StepEntered { .. })).count(), 40);
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn the_games_own_condition_reads_the_other_members() {
    let fixture = duel().entry(json!({ "requires": { "kind": "custom", "name": "mine" } }));
    let steps = |script| {
        let mut events = Vec::new();
        pair(&fixture, ["0 L; 0.5 L", script]).advance(END, &mut Watching, &mut events);
        Trace::new(&events, &fixture.library()).steps()
    };

    assert_eq!(steps("0.45 L"), "0.5 two");
    assert_eq!(steps(""), "");
}

#[test]
fn a_projectile_that_the_game_flies_strikes_a_member() {
    let fixture = duel().hit("jab", json!({ "projectile": { "speed": 5, "range": 5 } }));
    let mut ring = Ring { flies_projectiles: true, ..Ring::default() };
    let mut group = pair(&fixture, ["0 L", ""]);
    let mut events = Vec::new();

    group.advance(Time::from_millis(500), &mut ring, &mut events);
    let projectile = ring.projectiles[0];
    group.end_flight(PAIR[0], &projectile, Some(PAIR[1]), &mut ring, &mut events).unwrap();

    assert_eq!(Trace::new(&events, &fixture.library()).of("hit_taken actor damage"), "0.5 1 10");
}

#[test]
fn what_passes_between_two_libraries_goes_by_name() {
    let marks = json!({ "applies": [{ "on": "target", "tags": ["Marked"], "seconds": 1 }] });
    let old = duel().hit("jab", marks);
    let new = old.clone().ability("axe", json!({ "tags": { "owned": ["Aardvark", "Abacus"] } }));
    let mut group = Group::new();
    group.insert(PAIR[0], old.actor("0 L"));
    group.insert(PAIR[1], new.actor(""));
    let mut events = Vec::new();

    group.advance(END, &mut Ring::default(), &mut events);

    events.retain(|event| event.actor == Some(PAIR[1]));
    assert_eq!(Trace::new(&events, &new.library()).of("tag_applied tag"), "0.2 Marked");
}

#[test]
fn a_member_that_had_nothing_to_do_is_seen_at_the_groups_time() {
    let mut group = pair(&duel(), ["0 L", ""]);
    group.advance(Time::from_millis(250), &mut Ring::default(), &mut Vec::new());
    group.advance(Time::from_millis(300), &mut Ring::default(), &mut Vec::new());

    let position = group.actor(PAIR[0]).unwrap().playing().unwrap().position;
    let late = group.push(PAIR[1], Time::from_millis(299), Input::Press("L".into()));

    assert_eq!(position, Time::from_millis(300) - Time::FLICK);
    assert!(matches!(late, Err(Error::InThePast { .. })));
}

#[test]
fn members_come_and_go_and_can_be_changed_between_advances() {
    let fixture = duel();
    let mut group = Group::new();
    let mut events = Vec::new();
    for (id, script) in [(7, "1 D"), (8, ""), (9, "2 D")] {
        group.insert(TargetId(id), fixture.actor(script));
    }
    group.insert(TargetId(10), Actor::spawn(fixture.library(), "hero", 0, Time::from_millis(3000)).unwrap());
    group.advance(Time::from_millis(500), &mut Passing, &mut events);

    assert!(group.remove(TargetId(7)).is_some());
    group.actor_mut(TargetId(8)).unwrap().push(Time::from_millis(600), Input::Press("D".into())).unwrap();
    group.push(TargetId(10), Time::from_millis(3000), Input::Press("D".into())).unwrap();
    group.advance(END, &mut Passing, &mut events);

    assert_eq!(Trace::new(&events, &fixture.library()).of("ability_activated actor"), "0.6 8; 2 9; 3 10");
    assert_eq!(group.iter().len(), 3);
    assert!(matches!(group.push(TargetId(7), END, Input::Press("D".into())), Err(Error::Unknown { .. })));
}

fn assert_members_play_as_they_do_alone(seed: u64, count: usize) {
    let random = &mut Rng::with_seed(seed);
    let fixture = project(random);
    let mut actors: Vec<_> = (0..count).map(|_| fixture.actor(&script(random, &PLAYER, 40))).collect();
    let mut group = Group::new();
    for (id, actor) in (0..).zip(&actors) {
        group.insert(TargetId(id), actor.clone());
    }

    let together = in_slices(&mut group, &mut Passing, random);

    assert!(together.is_sorted_by_key(|event| event.t), "seed {seed}");
    for (id, actor) in (0..).zip(&mut actors) {
        let mut alone = Vec::new();
        actor.advance(END, &mut Passing, &mut alone);
        let own = together.iter().filter(|event| event.actor == Some(TargetId(id)));
        let own: Vec<_> = own.map(|event| (event.t, event.kind)).collect();
        assert_eq!(own, alone.iter().map(|event| (event.t, event.kind)).collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn members_who_never_meet_play_as_they_do_alone_however_time_is_sliced() {
    for seed in 0..60 {
        assert_members_play_as_they_do_alone(seed, 4);
    }
}

#[test]
fn so_do_the_members_of_a_crowd() {
    for seed in 0..4 {
        assert_members_play_as_they_do_alone(seed, 150);
    }
}

#[test]
fn a_member_that_has_yet_to_spawn_takes_no_blow() {
    let fixture = duel();
    let mut group = pair(&fixture, ["0 L; 2 L", ""]);
    group.insert(PAIR[1], Actor::spawn(fixture.library(), "hero", 0, Time::from_millis(1000)).unwrap());
    let mut events = Vec::new();

    group.advance(END, &mut Ring::default(), &mut events);

    assert_eq!(Trace::new(&events, &fixture.library()).of("hit_taken actor"), "2.2 1");
}

#[test]
fn two_members_trade_blows_as_they_do_in_a_fight() {
    let mut blows = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let staggers = json!([{ "on": "target", "tags": ["State.Staggered"], "seconds": 0.3 }]);
        let mut fixture = project(random)
            .settings(json!({ "defences": [{ "tag": "Armour", "damage": random.f64().round(), "applies": staggers }] }))
            .hero(json!({ "attributes": { "Poise": 30, "Health": 9000, "MaxHealth": 9000, "CritChance": 0 } }));
        for ability in ["jab", "cross", "hook"] {
            fixture = fixture.hit(ability, json!({ "hitstun": 0.2, "poise": 12 }));
        }
        let scripts = [script(random, &PLAYER, 40), script(random, &PLAYER, 40)];
        let recording: Recording = fixture.clone().against("foe", [1.5, 0.0], &scripts[1]).recording(&scripts[0]);
        let mut of_fight = Vec::new();
        Fight::new(fixture.library(), &recording).unwrap().advance(END, &mut of_fight);

        let of_group = in_slices(&mut pair(&fixture, [&scripts[0], &scripts[1]]), &mut Ring::default(), random);

        assert_eq!(of_group, of_fight, "seed {seed}");
        blows += Trace::new(&of_group, &fixture.library()).0.iter().filter(|line| line["event"] == "hit_taken").count();
    }
    assert!(blows > 100, "{blows}");
}
