//! Every sample's proofs give the editor's traces.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use combowright_bevy::runtime::assets::Recording;
use combowright_bevy::runtime::{
    self, AbilityId, Cast, Context, CustomCondition, EffectTick, Host, PreviewHost, Strike, TagId, TargetChange,
    TargetId,
};
use combowright_bevy::{Combat, CombatPlugin, Fighter, Replay, Target};

use crate::fixture::{Game, Sample, assert_same_trace, repository};

/// Frames of uneven length, since a trace must not depend on them.
const FRAMES: [Duration; 4] = [
    Duration::from_nanos(16_666_667),
    Duration::from_millis(7),
    Duration::from_millis(101),
    Duration::from_micros(33_333),
];

/// The targets that the proofs were played against, as a part of the game's world.
#[derive(Component)]
struct StandIns(PreviewHost);

#[derive(SystemParam)]
struct Stage<'w, 's>(Single<'w, 's, &'static mut StandIns>);

impl Host for Stage<'_, '_> {
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        self.0.0.in_reach(context, ability, hit, found);
    }

    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        self.0.0.strike(context, strike)
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        self.0.0.near(context, radius, found);
    }

    fn opponent(&self) -> Option<TargetId> {
        self.0.0.opponent()
    }

    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        self.0.0.has_tag(context, target, tag)
    }

    fn affect(&mut self, context: Context<'_>, target: TargetId, change: TargetChange) {
        self.0.0.affect(context, target, change);
    }

    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        self.0.0.is_dead(context, target)
    }

    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        self.0.0.take_ticks(context, ticks);
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.0.0.condition(name)
    }

    fn next_change(&self) -> runtime::Time {
        self.0.0.next_change()
    }

    fn catch_up(&mut self, context: Context<'_>) {
        self.0.0.catch_up(context);
    }
}

/// Plays a recording as a replay. Returns its trace, and the time of its last instant.
fn replay(game: &mut Game, recording: &Recording) -> (String, runtime::Time) {
    let replay = Replay::new(game.loaded().unwrap(), recording).unwrap();
    let mut playback = replay.playback().clone();
    let last = std::iter::from_fn(|| playback.step(&mut Vec::new())).last().unwrap();
    let entity = game.spawn(replay);
    for length in FRAMES.into_iter().cycle() {
        game.frame(length);
        if game.app.world().get::<Replay>(entity).unwrap().is_over() {
            break;
        }
    }
    let cast = Cast::of(recording);
    (game.events(entity).map(|message| cast.trace_line(&message.event, &message.library) + "\n").collect(), last)
}

/// Plays a recording's inputs on a fighter, and returns its trace up to a time.
fn fight(game: &mut Game, recording: &Recording, last: runtime::Time) -> String {
    let mut stand_ins = PreviewHost::new(game.loaded().unwrap().library(), &recording.target);
    let mut fighter = Fighter::new(game.bundle.clone(), recording.character.as_str()).with_seed(recording.seed);
    for cue in &recording.inputs {
        let push = |stamp, input| {
            fighter.push_at(stamp, input);
            Ok(())
        };
        cue.dispatch(&mut stand_ins, push).unwrap();
    }
    game.spawn(StandIns(stand_ins));
    // The stand-ins are numbered from 0.
    let entity = game.spawn((fighter, Target::with_id(TargetId(u64::MAX))));
    for length in FRAMES.into_iter().cycle() {
        game.frame(length);
        if game.app.world().resource::<Combat>().now() > last {
            break;
        }
    }
    let events = game.events(entity).filter(|message| message.event.t <= last);
    events.map(|message| message.event.to_trace_line(&message.library) + "\n").collect()
}

#[test]
fn every_proof_of_every_sample_gives_the_editors_trace() {
    let (mut replays, mut fighters) = (0, 0);
    for folder in std::fs::read_dir(repository().join("sample-projects")).unwrap() {
        let name = folder.unwrap().file_name().into_string().unwrap();
        let sample = Sample::new(&name);
        for file in std::fs::read_dir(sample.path("export/proofs")).unwrap() {
            let file = file.unwrap().file_name().into_string().unwrap();
            let Some(id) = file.strip_suffix(".recording.json") else { continue };
            let text = |file: &str| std::fs::read_to_string(sample.path("export/proofs").join(file)).unwrap();
            let recording: Recording = serde_json::from_str(&text(&file)).unwrap();
            let expected = text(&format!("{id}.trace.jsonl"));
            let mut game = Game::new(&sample, CombatPlugin::<Stage>::default());

            let (trace, last) = replay(&mut game, &recording);
            assert_same_trace(&trace, &expected, &format!("{name}/{id} as a replay"));
            replays += 1;

            // A fight and a capture bring worlds of their own.
            if recording.others.is_empty() && recording.capture.is_none() {
                assert_same_trace(&fight(&mut game, &recording, last), &expected, &format!("{name}/{id} on a fighter"));
                fighters += 1;
            }
        }
    }
    println!("{replays} proofs as replays, and {fighters} of them on a fighter");
    assert!(fighters > 50 && replays > fighters);
}
