//! A fight on the ground plane: a host in which every character is an [`Actor`] with a body.
//!
//! `instant.rs` has the order of things, `host.rs` what a character is told, and `arena.rs` all that is not a character.

mod arena;
mod behaviour;
mod flight;
mod ground;
mod host;
mod instant;
mod motion;
mod reach;
mod saving;

use std::hash::Hasher;
use std::sync::Arc;

use self::arena::{Arena, Fighter, PLAYER, id_of};
use self::behaviour::Mind;
use self::ground::Disc;
use self::motion::Motion;
use crate::actor::in_fight::Stance;
use crate::assets::{Behaviour, Cue, CueAction, Other, PreviewChange, Recording};
use crate::exchange::Mail;
use crate::geometry::{Vec2, metres};
use crate::{AbilityId, Actor, Cast, Error, Event, Input, Library, PlaybackError, TargetId, Time};

/// Characters who fight on a ground plane, in metres. Clone it to save its whole state.
///
/// It gives the same events on every platform, and however time is sliced. A game with physics of its own needs none of
/// this: it implements [`Host`](crate::Host) instead.
#[derive(Clone, Debug)]
pub struct Fight {
    library: Arc<Library>,
    cast: Arc<Cast>,
    /// This and the other lists of characters are in the order of the cast.
    actors: Vec<Actor>,
    arena: Arena,
    /// The earliest stamp that is still accepted.
    reached: Time,
    next_tick: Time,
    /// When each character needs its next instant, and the earliest of those.
    due: Vec<Time>,
    earliest_due: Time,
    /// The last instant that each character ran.
    last_run: Vec<Option<Time>>,
    /// Those who ran in the last instant.
    active: Vec<TargetId>,
    /// An empty list, which keeps its allocation from one instant to the next.
    round_buffer: Vec<usize>,
}

/// Where a character stands. While it moves, this is at most 1/120 s old.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its centre, as x and y in metres. Seen from above, y is to the left of x.
    pub position: [f64; 2],
    /// The way that it faces, as a unit vector.
    pub facing: [f64; 2],
    /// Its radius.
    pub radius: f64,
    /// Whom it is fighting.
    pub opponent: Option<TargetId>,
}

/// A projectile in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flying {
    /// Who launched it.
    pub owner: TargetId,
    /// The ability that it comes from.
    pub ability: AbilityId,
    /// Its centre.
    pub position: [f64; 2],
    /// The way that it flies, as a unit vector.
    pub direction: [f64; 2],
    /// Its radius.
    pub radius: f64,
}

/// One character, before the fight begins.
struct Entrant {
    actor: Actor,
    mind: Mind,
    centre: Vec2,
}

impl Entrant {
    /// `seed` is the recording's. Each of the others rolls by that and by its own name.
    fn other(library: &Arc<Library>, other: &Other, seed: u64) -> Result<Self, Error> {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(other.name.as_bytes());
        let [x, y] = other.position.map(metres);
        Self::new(library, &other.character, &other.behaviour, seed ^ hasher.finish(), Vec2 { x, y })
    }

    fn new(
        library: &Arc<Library>,
        character: &str,
        behaviour: &Behaviour,
        seed: u64,
        centre: Vec2,
    ) -> Result<Self, Error> {
        let actor = Actor::spawn(library.clone(), character, seed, Time::ZERO)?;
        Ok(Self { actor, mind: Mind::new(library, behaviour, seed)?, centre })
    }
}

impl Fight {
    /// The most others that a fight can have.
    pub const MAX_OTHERS: usize = 1000;

    /// A recording's character and its others at time 0, with their inputs pushed. It runs for as long as it is
    /// advanced, whatever the recording's duration.
    pub fn new(library: Arc<Library>, recording: &Recording) -> Result<Self, PlaybackError> {
        let of_other = |index, error| PlaybackError::Other { index, error: Box::new(error) };
        if recording.others.len() > Self::MAX_OTHERS {
            return Err(of_other(Self::MAX_OTHERS, PlaybackError::Character(Error::Crowded)));
        }
        let mut others: Vec<_> = recording.others.iter().enumerate().collect();
        others.sort_by_key(|&(_, other)| &other.name);

        let player = Entrant::new(&library, &recording.character, &Behaviour::default(), recording.seed, Vec2::ZERO);
        let mut entrants = vec![player.map_err(PlaybackError::Character)?];
        let mut previous_name = "";
        for &(index, other) in &others {
            let name = other.name.as_str();
            let is_taken = name == Cast::PLAYER_NAME || name == std::mem::replace(&mut previous_name, name);
            let entrant = if is_taken {
                Err(Error::NameTaken(name.into()))
            } else {
                Entrant::other(&library, other, recording.seed)
            };
            entrants.push(entrant.map_err(|error| of_other(index, PlaybackError::Character(error)))?);
        }

        let mut fight = Self::of_entrants(library, Cast::with_player(recording), entrants, recording.friendly_fire);
        fight.push_cues(PLAYER, &recording.inputs)?;
        for (place, &(index, other)) in others.iter().enumerate() {
            fight.push_cues(place + 1, &other.inputs).map_err(|error| of_other(index, error))?;
        }
        Ok(fight)
    }

    fn of_entrants(library: Arc<Library>, cast: Cast, entrants: Vec<Entrant>, friendly_fire: bool) -> Self {
        let (mut actors, mut discs, mut fighters) = (Vec::new(), Vec::new(), Vec::new());
        let mut mail = Mail::default();
        for Entrant { actor, mind, centre } in entrants {
            mail.add_inbox();
            let facing = (Vec2::ZERO - centre).unit().unwrap_or(Vec2::X);
            discs.push(Disc { centre, radius: actor.def().radius, is_solid: true });
            fighters.push(Fighter::new(Motion::at_rest(facing, actor.def().walk_speed), mind));
            actors.push(actor);
        }
        let ground = discs.into();
        let arena = Arena { ground, fighters, shots: Vec::new(), friendly_fire, mail, is_stirring: false };
        let due = vec![Time::ZERO; actors.len()];
        Self::of_parts(library, cast, actors, arena, Time::ZERO, Time::NEVER, due)
    }

    fn of_parts(
        library: Arc<Library>,
        cast: Cast,
        actors: Vec<Actor>,
        arena: Arena,
        reached: Time,
        next_tick: Time,
        due: Vec<Time>,
    ) -> Self {
        Self {
            library,
            cast: Arc::new(cast),
            last_run: vec![None; actors.len()],
            actors,
            arena,
            reached,
            next_tick,
            earliest_due: due.iter().copied().min().unwrap_or(Time::NEVER),
            due,
            active: Vec::new(),
            round_buffer: Vec::new(),
        }
    }

    fn push_cues(&mut self, index: usize, cues: &[Cue]) -> Result<(), PlaybackError> {
        for (place, cue) in cues.iter().enumerate() {
            self.push_cue(id_of(index), cue).map_err(|error| PlaybackError::Cue { index: place, error })?;
        }
        Ok(())
    }

    /// Hands one character an input, as [`Actor::push`] does.
    pub fn push(&mut self, actor: TargetId, stamp: Time, input: Input) -> Result<(), Error> {
        let index = self.check_cue(actor, stamp)?;
        self.actors[index].push(stamp, input)?;
        self.expect_cue(index, stamp);
        Ok(())
    }

    /// Hands one character a cue. That can also answer one of the game's own conditions for it.
    ///
    /// A tag for the target goes to the player, or from the player to the first of the others. `add_target` does nothing.
    pub fn push_cue(&mut self, actor: TargetId, cue: &Cue) -> Result<(), Error> {
        let target = if actor == Cast::PLAYER { id_of(1) } else { Cast::PLAYER };
        match &cue.action {
            CueAction::Input(input) => self.push(actor, cue.t, input.clone()),
            CueAction::Stage(PreviewChange::AddTargetTag(tag)) => self.push(target, cue.t, Input::AddTag(tag.clone())),
            CueAction::Stage(PreviewChange::RemoveTargetTag(tag)) => {
                self.push(target, cue.t, Input::RemoveTag(tag.clone()))
            }
            CueAction::Stage(PreviewChange::AddTarget(_)) => Ok(()),
            CueAction::Stage(change) => {
                let index = self.check_cue(actor, cue.t)?;
                let changes = &mut self.arena.fighters[index].changes;
                changes.insert(changes.partition_point(|&(other, _)| other <= cue.t), (cue.t, change.clone()));
                self.expect_cue(index, cue.t);
                Ok(())
            }
        }
    }

    /// Checks whom a cue is for and when, and returns that character's index.
    fn check_cue(&self, actor: TargetId, stamp: Time) -> Result<usize, Error> {
        if stamp < self.reached {
            return Err(Error::InThePast { stamp, reached: self.reached });
        }
        self.arena.index_of(actor).ok_or_else(|| Error::Unknown { kind: "actor", name: actor.0.to_string() })
    }

    fn expect_cue(&mut self, index: usize, stamp: Time) {
        self.arena.fighters[index].is_idle = false;
        self.wake(index, stamp);
    }

    /// From now on, also reports why each augment did or did not act. See [`Actor::explain`].
    pub fn explain(&mut self) {
        self.actors.iter_mut().for_each(Actor::explain);
    }

    /// Has one of its characters [capture](Actor::start_capture) its play, and says whether there is such a one.
    pub fn start_capture(&mut self, actor: TargetId) -> bool {
        let Some(index) = self.arena.index_of(actor) else { return false };
        self.actors[index].start_capture();
        true
    }

    /// Runs every instant before `to`, and adds what happened to `events`. Each event has its `actor`.
    pub fn advance(&mut self, to: Time, events: &mut Vec<Event>) {
        while self.next_instant() < to {
            self.run_instant(self.next_instant(), events);
        }
        self.reached = self.reached.max(to);
        for actor in &self.actors {
            actor.reach(self.reached);
        }
    }

    /// The next moment at which anything can happen or move without a new input, or [`Time::NEVER`].
    pub fn next_instant(&self) -> Time {
        self.earliest_due.min(self.next_tick).max(self.reached)
    }

    /// Whether nothing is left to happen but what goes on for ever: walking, guarding, and attacking again.
    pub fn is_idle(&self) -> bool {
        let is_idle = |fighter: &Fighter| fighter.is_idle && !fighter.motion.is_knocked_back();
        self.arena.shots.is_empty() && self.arena.mail.is_empty() && self.arena.fighters.iter().all(is_idle)
    }

    /// Who is who.
    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    /// The recording's own character.
    pub fn player(&self) -> &Actor {
        &self.actors[PLAYER]
    }

    /// One of the characters.
    pub fn actor(&self, actor: TargetId) -> Option<&Actor> {
        self.actors.get(self.arena.index_of(actor)?)
    }

    /// Those who ran in the last instant. Nothing but the place of anyone else has changed in it.
    pub fn active(&self) -> &[TargetId] {
        &self.active
    }

    /// Where one of the characters stands.
    pub fn body(&self, actor: TargetId) -> Option<Body> {
        let index = self.arena.index_of(actor)?;
        let Fighter { motion, opponent, .. } = &self.arena.fighters[index];
        let is_free = matches!(motion.stance, Stance::Free(_)) && self.reached > Time::FLICK;
        let opponent = if is_free { self.arena.best_opponent(index) } else { *opponent };
        let turned = opponent.filter(|_| is_free).and_then(|opponent| self.arena.direction(index, opponent));
        let Disc { centre, radius, .. } = self.arena.ground.discs[index];
        let facing = turned.unwrap_or(motion.facing).into();
        Some(Body { position: centre.into(), facing, radius, opponent: opponent.map(id_of) })
    }

    /// The position of [`Fight::body`] alone.
    pub fn position(&self, actor: TargetId) -> Option<[f64; 2]> {
        Some(self.arena.centre(self.arena.index_of(actor)?).into())
    }

    /// The projectiles in the air, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = Flying> {
        self.arena.shots.iter().map(|shot| Flying {
            owner: id_of(shot.owner),
            ability: shot.projectile.ability,
            position: shot.position().into(),
            direction: shot.direction.into(),
            radius: shot.projectile.radius,
        })
    }
}
