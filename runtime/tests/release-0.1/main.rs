//! A game written against release 0.1.0, which uses as much of that release's public interface as it can.
//!
//! This file is frozen. If it stops compiling or passing, a released program has been broken: fix the runtime.
#![deny(deprecated)]
#![allow(clippy::unwrap_used, reason = "a failure here is the test failing")]

use std::collections::HashSet;
use std::sync::Arc;

use combowright_runtime::assets::{
    Ability, Augment, Bindable, Bundle, BundleError, Cue, CueAction, DEFER_BUFFER, Direction, FORMAT, Fire, InputKind,
    Lifetime, Milestone, Moment, Operation, Pool, Recording, SetEntry, StageChange, Target, Transition,
};
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{
    AbilityId, AbilityLevel, AbilityName, AbilityView, Actor, Affliction, AttributeId, AttributeValue, BoundTo,
    Broadcast, BufferSource, BufferedPress, Charging, ComboGrant, Command, Context, Contribution, CustomCondition,
    EffectCall, Equip, EquippedAugment, Error, Event, EventKind, Explanation, GrantHandle, Host, Id, IncomingHit,
    Input, Kind, Library, Memory, Modifier, Montage, Name, Origin, Phase, Playback, PlaybackError, Reason,
    RemovalReason, ResetReason, SavedGrants, Stage, Strike, TagId, TargetId, Time, TooltipToken, TransitionRef,
    Unequip, Use, Window, builtin, kind,
};

const BUNDLE: &str = include_str!("bundle.json");
const ENEMY: TargetId = TargetId(7);

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

fn spawn(library: &Arc<Library>) -> Actor {
    Actor::spawn(library.clone(), "hero", 0, Time::ZERO).unwrap()
}

fn stage(library: &Library) -> Stage {
    Stage::new(library, &Target::default())
}

/// Holds once the observed ability has dealt 5 damage.
struct Hurt;

impl CustomCondition for Hurt {
    fn on_begin(&self, _: Context<'_>, memory: &mut Memory, _: AbilityId) {
        *memory = [0.0; 8];
    }

    fn on_effect_applied(&self, _: Context<'_>, memory: &mut Memory, _: TargetId, damage: f64) {
        memory[0] += damage;
    }

    fn on_attribute_changed(&self, _: Context<'_>, memory: &mut Memory, _: AttributeId, from: f64, to: f64) {
        memory[1] += to - from;
    }

    fn on_augment_event(&self, _: Context<'_>, memory: &mut Memory, _: TagId, magnitude: f64) {
        memory[2] += magnitude;
    }

    fn on_end(&self, _: Context<'_>, memory: &mut Memory, cancelled: bool) {
        memory[3] = f64::from(cancelled);
    }

    fn holds(&self, _: Context<'_>, memory: &Memory) -> bool {
        memory[0] >= 5.0
    }
}

/// A host with every method that the release has.
#[derive(Default)]
struct Game {
    strikes: Vec<Strike>,
    tags: Vec<TagId>,
    searches: Vec<f64>,
    caught_up_to: Time,
}

impl Host for Game {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        assert_eq!(hit, Some(0));
        found.push(ENEMY);
    }

    fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
        self.strikes.push(*strike);
        strike.damage_against(100.0)
    }

    fn near(&mut self, _: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.searches.push(radius);
        found.push(ENEMY);
    }

    fn opponent(&self) -> Option<TargetId> {
        Some(ENEMY)
    }

    fn has_tag(&self, context: Context<'_>, _: TargetId, wanted: TagId) -> bool {
        self.tags.iter().any(|&tag| context.library.tag_is(tag, wanted))
    }

    fn affect(&mut self, _: Context<'_>, _: TargetId, change: Affliction) {
        use Affliction::{Attribute, Effect, Tag};
        match change {
            Tag { tag, duration, .. } if duration == ms(1000) => self.tags.push(tag),
            Effect { effect: _, duration: _, magnitude: _, .. } | Attribute { attribute: _, amount: _, .. } => {}
            other => panic!("{other:?}"),
        }
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        (name == "Hurt").then_some(&Hurt)
    }

    fn next_change(&self) -> Time {
        Time::NEVER
    }

    fn catch_up(&mut self, context: Context<'_>) {
        self.caught_up_to = context.now;
    }
}

/// A host with only the method that must be written.
struct EmptyRoom;

impl Host for EmptyRoom {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, _: &mut Vec<TargetId>) {}
}

fn describe(event: &Event, library: &Library) -> Option<String> {
    Some(match event.kind {
        EventKind::AbilityActivated { ability, play_rate, beside, .. } => {
            format!("{} at {play_rate}, beside {beside}", library.name(ability))
        }
        EventKind::PressUsed { used_for: Use::Transition { transition, into_window, .. }, .. } => {
            let TransitionRef { from, index, to, .. } = transition;
            assert_eq!((from, index), (Origin::Entry, 0));
            format!("to {} after {}", library.name(to), into_window.seconds())
        }
        EventKind::PressExpired {
            reason: Reason::Busy { playing, .. }, buffer_from: BufferSource::Project, ..
        } => {
            format!("busy with {}", library.name(playing))
        }
        EventKind::Hit { damage, target: TargetId(id), critical: false, .. } => format!("{damage} to {id}"),
        EventKind::ComboReset { reason: reason @ ResetReason::WindowClosed, .. } => reason.word().into(),
        _ => return None,
    })
}

fn a_combo_against_the_games_own_host(library: &Arc<Library>) {
    let mut actor = spawn(library);
    let mut game = Game::default();
    let mut events = Vec::new();
    for millis in [0, 500, 600] {
        actor.push(ms(millis), Input::Press("A".into())).unwrap();
    }

    actor.advance(ms(300), &mut game, &mut events);
    let Montage { ability, position, play_rate, .. } = actor.playing().unwrap();
    assert_eq!((library.name(ability), position + Time::FLICK, play_rate), ("jab", ms(300), 1.0));
    assert_eq!(actor.phase(), Some(Phase::Active));
    assert_eq!(actor.tags(), [builtin::ACTIVE, "Glow"]);
    assert_eq!(actor.cooldown("jab"), Ok(ms(1700)));
    assert_eq!(actor.next_instant(&game), ms(400));
    let Window { transition, input, closes, .. } = actor.windows().next().unwrap();
    assert_eq!((library.name(transition.combo), input, closes), ("string", library.id("A"), ms(1000)));

    actor.advance(ms(650), &mut game, &mut events);
    let BufferedPress { pressed_at, expires, .. } = actor.buffer().next().unwrap();
    assert_eq!((pressed_at, expires), (ms(600), ms(700)));
    assert_eq!(actor.step(), library.id("string").zip(library.id("two")));
    assert_eq!(actor.queued(), None);

    actor.advance(ms(3000), &mut game, &mut events);
    let described: Vec<_> = events.iter().filter_map(|event| describe(event, library)).collect();
    let expected = [
        "aura at 1, beside true",
        "jab at 1, beside false",
        "6 to 7",
        "to two after 0.3",
        "cross at 1, beside false",
        "busy with cross",
        "6 to 7",
        "window_closed",
    ];
    assert_eq!(described, expected);
    assert!(actor.is_idle());
    let Strike { augment, poise, armor_penetration, hitstop, hitstun, .. } = game.strikes[0];
    assert_eq!((augment, poise, armor_penetration, hitstop, hitstun), (None, 0.0, 0.0, Time::ZERO, Time::ZERO));
    assert_eq!(game.searches, [3.0]);
    assert!(game.caught_up_to >= ms(1500));
    let hit = events.iter().find(|event| matches!(event.kind, EventKind::Hit { .. })).unwrap();
    assert_eq!(
        hit.to_json(library).to_string(),
        r#"{"t":0.2,"event":"hit","ability":"jab","damage":6.0,"poise":0.0,"critical":false,"target":7,"index":0}"#
    );
}

fn the_games_inputs(library: &Arc<Library>) {
    let mut hit = IncomingHit::default();
    (hit.damage, hit.hitstun, hit.tags) = (30.0, ms(500), vec!["Marked".into()]);
    let mut stamina = AttributeValue::default();
    (stamina.attribute, stamina.value) = ("Stamina".into(), 9.0);
    let mut ward = EffectCall::default();
    (ward.effect, ward.seconds, ward.magnitude) = ("ward".into(), None, 2.0);
    let mut unequip = Unequip::default();
    (unequip.ability, unequip.augment) = ("jab".into(), "heavy".into());
    let mut equip = Equip::default();
    (equip.ability, equip.augment, equip.lifetime) = ("jab".into(), "heavy".into(), Lifetime::Permanent);
    let mut level = AbilityLevel::default();
    (level.ability, level.level) = ("jab".into(), 3);
    let mut broadcast = Broadcast::default();
    (broadcast.event, broadcast.ability) = ("Augment.Event.Roar".into(), None);
    let inputs = [
        Input::TakeHit(hit),
        Input::SetAttribute(stamina),
        Input::ApplyEffect(ward),
        Input::Unequip(unequip),
        Input::Equip(equip),
        Input::SetLevel(level),
        Input::Broadcast(broadcast),
        Input::AddTag("Wet".into()),
        Input::RemoveTag("Dry".into()),
        Input::Direction(Direction::Back),
        Input::Hitstop(ms(10)),
        Input::Dilation(1.0),
        Input::Hand("Hand.Right".into()),
        Input::Weapon("club".into()),
        Input::StartCombo("string".into()),
        Input::Command(Command::Recheck),
        Input::Press("B".into()),
    ];
    let mut actor = spawn(library);
    let mut events = Vec::new();
    for input in inputs {
        assert_eq!(input.check(library), Ok(()));
        actor.push(Time::ZERO, input).unwrap();
    }

    actor.advance(ms(400), &mut EmptyRoom, &mut events);

    assert_eq!(actor.attribute(builtin::HEALTH), Some(70.0));
    assert_eq!(actor.attributes().map(|(_, value)| value).collect::<Vec<_>>(), [70.0, 9.0]);
    assert!(["Wet", "Warded", "Marked", builtin::HITSTUN].iter().all(|tag| actor.has_tag(tag)));
    assert_eq!(actor.effects().next(), library.id("ward"));
    assert_eq!(actor.weapon(), (library.id("club"), library.id("Hand.Right")));
    assert_eq!(actor.ability("jab").unwrap().level(), 3);
    let EquippedAugment { pool, stacks, level, .. } = actor.augments().next().unwrap();
    assert_eq!((pool, stacks, level), (Pool::Fixed, 1, 1));
    let Charging { level, ceiling, held, .. } = actor.charging().unwrap();
    assert_eq!((level, ceiling, held + Time::FLICK), (1, ms(300), ms(400)));
    let has = |is_it: fn(&EventKind) -> bool| events.iter().any(|event| is_it(&event.kind));
    assert!(has(|kind| matches!(kind, EventKind::HitTaken { damage: 30.0, flinched: true, defence: None, .. })));
    assert!(has(|kind| matches!(kind, EventKind::AugmentRemoved { reason: RemovalReason::Unequipped, .. })));
    assert!(has(|kind| matches!(kind, EventKind::RequestRefused { reason: Reason::PlayerControlled { .. }, .. })));
    assert!(matches!(actor.push(Time::ZERO, Input::Release("B".into())), Err(Error::InThePast { .. })));
    assert!(matches!(actor.push(ms(400), Input::Activate("kick".into())), Err(Error::Unknown { kind: "ability", .. })));
}

fn augments_and_tooltips(library: &Library) {
    let mut view = AbilityView::new(library, "jab", 1).unwrap();
    assert_eq!(view.equip("heavy", Pool::Fixed), Ok(true));

    assert_eq!(view.property(builtin::DAMAGE_SCALE), Some(1.5));
    assert_eq!(view.modifier(builtin::ATTACK_POWER), Modifier::default());
    assert_eq!(Modifier::default().apply(2.0), 2.0);
    assert_eq!((view.augments().count(), view.attribute_mutations().len()), (1, 0));
    let Explanation { base, value, ref mutations, declared_by, integer, .. } = view.explain()[0];
    assert_eq!((base, value, declared_by, integer), (1.0, 1.5, None, false));
    let Contribution { op, magnitude, bound_to, .. } = mutations[0];
    assert_eq!((op, magnitude, bound_to), (Operation::Multiplicative, 0.5, BoundTo::Nothing));
    assert_eq!(view.tooltip("heavy").unwrap(), "+50% damage scale\nOn hit: find up to 1 within 3");
    let TooltipToken { ref name, value, .. } = view.tooltip_tokens("heavy").unwrap()[2];
    assert_eq!((name.as_str(), value), ("Magnitude", 0.5));
    let heavy: &Augment = &library.bundle().augments["heavy"];
    assert_eq!(Augment::tokens_in(&heavy.generated_tooltip()).count(), heavy.tooltip_tokens().len() - 2);
}

fn grants_saves_and_a_new_bundle(library: &Arc<Library>) {
    let mut actor = spawn(library);
    let grant = ComboGrant::new("cross", "string");
    let handle: GrantHandle = actor.grant_combo(&grant).unwrap();
    let saved: SavedGrants = serde_json::from_str(&serde_json::to_string(&actor.saved_grants()).unwrap()).unwrap();
    assert!(actor.revoke_combo(handle) && !actor.is_granted(&grant));
    assert!(actor.restore_grants(&saved).is_empty() && actor.is_granted(&grant));
    assert_eq!((saved.granted.len(), saved.locked.len()), (1, 0));

    let mut bundle = library.bundle().clone();
    Arc::make_mut(bundle.abilities.get_mut("jab").unwrap()).multiplier = 2.0;
    let mut newer = Library::clone(library);
    assert_eq!(newer.update(bundle), 1);
    let newer = Arc::new(newer);
    let bytes: Vec<u8> = actor.save();
    assert!(Actor::restore(library.clone(), &bytes).unwrap().is_granted(&grant));
    assert_eq!(Actor::restore(newer.clone(), &bytes).err(), Some(Error::OtherBundle));
    assert_eq!(Actor::restore(library.clone(), &bytes[..20]).err(), Some(Error::Damaged));
    assert_eq!(actor.swap_library(&newer), Ok(true));
    assert!(Arc::ptr_eq(actor.library(), &newer));
}

fn a_recording(library: &Arc<Library>) {
    let mut recording: Recording =
        serde_json::from_str(r#"{"character": "hero", "target": {"attributes": {"Health": 40}}}"#).unwrap();
    recording.inputs.push(Cue::new(Time::ZERO, CueAction::Stage(StageChange::AnswerYes("Hurt".into()))));
    recording.inputs.push(Cue::new(Time::ZERO, CueAction::Input(Input::Press("A".into()))));
    let mut playback = Playback::new(library.clone(), &recording).unwrap();
    let mut events = Vec::new();

    assert_eq!(playback.step(&mut events), Some(Time::ZERO));
    assert_eq!(playback.next_instant(), Some(ms(200)));
    playback.run_through(ms(250), &mut events).unwrap();

    let target = playback.stage().targets().next().unwrap();
    assert_eq!(playback.stage().attributes(target).next().map(|(_, health)| health), Some(28.0));
    assert_eq!(playback.stage().tags(playback.actor().library(), target), ["Marked"]);
    events.extend(playback.finish().unwrap());
    let mut moments = events.iter().filter_map(|event| Moment::of(event, library));
    let hit = moments.find(|moment| moment.event == Milestone::Hit).unwrap();
    assert_eq!((hit.t, hit.damage), (ms(200), Some(12.0)));
    recording.inputs.push(Cue::new(ms(1), CueAction::Input(Input::Press("Z".into()))));
    assert!(matches!(Playback::new(library.clone(), &recording), Err(PlaybackError::Cue { index: 2, .. })));

    let mut out_of_reach = stage(library);
    out_of_reach.schedule(ms(5), StageChange::InReach(false));
    assert_eq!(out_of_reach.next_change(), ms(5));
}

fn the_network(library: &Arc<Library>) {
    let mut client = Client::new(spawn(library));
    let mut server = Server::new(spawn(library));
    let mut proxy = Proxy::new(library.clone());
    let mut host = stage(library);
    let mut events = Vec::new();
    server.set_ping(ms(60));
    server.push(ms(50), Input::AddTag("Wet".into())).unwrap();
    client.push(Time::ZERO, Input::Press("A".into())).unwrap();

    client.advance(ms(100), &mut host, &mut events);
    for message in client.messages() {
        server.receive(Time::ZERO, Message::from_bytes(&message.to_bytes()).unwrap()).unwrap();
    }
    server.advance(ms(100), &mut host, &mut events);
    for message in server.messages() {
        client.receive(message, &mut host, &mut events).unwrap();
    }
    for message in server.proxy_messages() {
        proxy.receive(ms(100), message, &mut events).unwrap();
    }

    assert_eq!(client.actor().playing(), server.actor().playing());
    assert!(client.actor().has_tag("Wet") && !server.is_idle());
    assert_eq!(server.next_instant(&host), ms(200));
    assert_eq!((proxy.playing(), proxy.step(), proxy.charge_level()), (library.id("jab"), None, None));
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::RequestAccepted { key: 1, late: None, .. })));
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::RolledBack { key: None, .. })));
    assert_eq!(server.receive(ms(100), server.present_view()), Err(Error::Misdirected));
}

fn assets_names_and_times(library: &Library) {
    fn word<K: Kind>(_: Id<K>) -> &'static str {
        K::WORD
    }
    fn can_be_shared<T: Send + Sync + Clone + std::fmt::Debug>() {}

    let name: Name<kind::Ability> = AbilityName::from("jab");
    let id = library.id::<kind::Ability>(name.as_str()).unwrap();
    assert_eq!((word(id), name.to_string(), HashSet::from([id, id]).len()), ("ability", "jab".into(), 1));
    let jab: &Ability = &library.bundle().abilities[&name];
    assert_eq!(jab.window_bounds(&jab.combo.window), (ms(200), ms(1000)));
    assert_eq!(jab.phases.boundaries(), [200, 200, 400, 1000].map(ms));
    assert_eq!((jab.combo.buffer_ttl, jab.custom["sound"].as_str()), (DEFER_BUFFER, Some("whoosh")));
    let entry: &SetEntry = &library.bundle().characters["hero"].abilities[0];
    assert_eq!((entry.kind, Transition::default().fire), (InputKind::Press, Fire::Immediate));
    assert_eq!(Bindable::from(2.0).0.value, 2.0);
    assert!(Direction::Forward.accepts(Direction::ForwardLeft));
    assert_eq!(Bundle::from_json(r#"{"format": 999}"#), Err(BundleError::NewerFormat(999)));
    assert_eq!(FORMAT.min(1), 1);
    assert!(builtin::TAGS.contains(&builtin::ON_ACTIVATE) && builtin::ATTRIBUTES.contains(&builtin::ARMOR));
    assert_eq!(Time::from_seconds(1.0).flicks(), 705_600_000);
    assert_eq!(Time::from_flicks(100).at_rate(2.0).scaled(4.0) - Time::FLICK, Time::from_flicks(199));
    assert_eq!(Time::LIMIT.seconds(), 86_400.0);
    assert_eq!(<Ability as schemars::JsonSchema>::schema_name(), "Ability");
    assert_eq!(<Moment as schemars::JsonSchema>::schema_name(), "Moment");
    can_be_shared::<(Library, Actor, Client, Server, Proxy, Message, Playback, Stage, Event, Input, Error)>();
}

fn main() {
    let library = Arc::new(Library::new(&Bundle::from_json(BUNDLE).unwrap()));
    a_combo_against_the_games_own_host(&library);
    the_games_inputs(&library);
    augments_and_tooltips(&library);
    grants_saves_and_a_new_bundle(&library);
    a_recording(&library);
    the_network(&library);
    assets_names_and_times(&library);
    println!("a Rust program written against 0.1.0 still works");
}
