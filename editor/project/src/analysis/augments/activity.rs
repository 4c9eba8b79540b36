//! What an augment did in a replay: a verdict for each event that reached it, and a tally for each of its parts.

use std::collections::BTreeMap;

use combowright_runtime::assets::{Action, Augment, ListenerKind, Recipient};
use combowright_runtime::{
    AbilityId, AugmentId, AugmentVerdict, EffectId, Event, EventKind, Library, Reason, TagId, Time,
};

use crate::analysis::preview::Replay;
use crate::editing::augment::{Reaction, event_title};
use crate::wording::{counted, leaf, number};
use crate::{AssetKind, Key, Place, Timebase};

/// One event that reached one reaction, or one hit at which a conditional mutation was tested.
#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    pub t: Time,
    pub worked: bool,
    /// What happened: "A hit lands".
    pub headline: String,
    /// What came of it: "Nothing followed: the 60% chance rolled 0.81."
    pub detail: String,
    /// The part that decided it.
    pub place: Place,
}

/// How one trigger, gate, action or mutation fared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// How often it was heard, passed or ran.
    pub passed: usize,
    pub stopped: usize,
    /// Why it last stopped something.
    pub last_stop: Option<String>,
    /// For an action, how many targets it had each time.
    pub targets: Vec<usize>,
    /// For an action, the sum of its main number.
    pub amount: f64,
    /// For an action, the damage that it and its effect dealt.
    pub damage: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// The first ability that activated while it had the augment, and when.
    pub first_use: Option<(AbilityId, Time)>,
    pub heard: Vec<Heard>,
    pub tallies: BTreeMap<Place, Tally>,
}

impl Activity {
    pub fn of(replay: &Replay, augment: &str) -> Self {
        let library = &*replay.library;
        let Some((id, asset)) = library.id(augment).zip(library.bundle().augments.get(augment)) else {
            return Self::default();
        };
        let mut reader = Reader {
            library,
            key: AssetKind::Augment.key(augment),
            id,
            asset,
            equipped_on: Vec::new(),
            running: Vec::new(),
            projectile_damage: 0.0,
            activity: Self::default(),
        };
        for event in replay.events.iter().filter(|event| event.is_players()) {
            reader.read(event);
        }
        reader.finish()
    }
}

struct Reader<'a> {
    library: &'a Library,
    key: Key,
    id: AugmentId,
    asset: &'a Augment,
    equipped_on: Vec<AbilityId>,
    /// The reactions whose actions are still to be reported, innermost last, each with its place in `heard`.
    running: Vec<(Reaction, usize)>,
    /// The damage of its blows that no action has reported as its own. That is its projectiles', which land later.
    projectile_damage: f64,
    activity: Activity,
}

impl Reader<'_> {
    /// Puts its projectiles' damage down to the first action that launched any.
    fn finish(mut self) -> Activity {
        let launcher = self.first_to_act(|action| matches!(action, Action::LaunchProjectile { .. }));
        if let Some(place) = launcher {
            self.tally(place).damage += self.projectile_damage;
        }
        self.activity
    }

    fn read(&mut self, event: &Event) {
        match event.kind {
            EventKind::AugmentEquipped { ability, augment, .. } if augment == self.id => self.equipped_on.push(ability),
            EventKind::AugmentRemoved { ability, augment, .. } if augment == self.id => {
                self.equipped_on.retain(|&other| other != ability);
            }
            // A grant may come just after its ability has activated, so a hit counts as a use too.
            EventKind::AbilityActivated { ability, .. } | EventKind::Hit { ability, .. }
                if self.equipped_on.contains(&ability) =>
            {
                self.activity.first_use.get_or_insert((ability, event.t));
            }
            EventKind::AugmentVerdict { augment, verdict, .. } if augment == self.id => self.verdict(event.t, verdict),
            EventKind::AugmentDamage { augment, damage, .. } if augment == self.id => self.projectile_damage += damage,
            EventKind::EffectDamage { augment, effect: Some(effect), damage, .. } if augment == Some(self.id) => {
                if let Some(place) = self.action_that_applies(effect) {
                    self.tally(place).damage += damage;
                }
            }
            _ => {}
        }
    }

    fn tally(&mut self, place: Place) -> &mut Tally {
        self.activity.tallies.entry(place).or_default()
    }

    fn verdict(&mut self, t: Time, verdict: AugmentVerdict) {
        match verdict {
            AugmentVerdict::GroupRan { group, on, .. } => {
                self.pass_gates(group, self.asset.events[group].gates.len());
                self.begin(t, Reaction::Group(group), on, String::new());
            }
            AugmentVerdict::GroupStopped { group, on, gate, reason, .. } => {
                self.pass_gates(group, gate);
                let place = Reaction::Group(group).place(&self.key).at("gates").at(gate);
                self.stop(t, self.event_title(on), place, "Nothing followed", reason);
            }
            AugmentVerdict::ListenerCounted { listener, on, total, threshold, .. } => {
                self.count(t, listener, on, total, threshold);
            }
            AugmentVerdict::GroupActed { group, action, targets, amount, .. } => {
                self.act(Reaction::Group(group), action, targets, amount);
            }
            AugmentVerdict::ListenerActed { listener, action, targets, amount, .. } => {
                self.act(Reaction::Listener(listener), action, targets, amount);
            }
            AugmentVerdict::MutationCounted { mutation, .. } => {
                let place = self.key.at("mutations").at(mutation);
                self.tally(place.clone()).passed += 1;
                let detail = "Its condition passed, so its number counted.".into();
                self.activity.heard.push(Heard { t, worked: true, headline: "A hit lands".into(), detail, place });
            }
            AugmentVerdict::MutationSkipped { mutation, reason, .. } => {
                let place = self.key.at("mutations").at(mutation);
                self.stop(t, "A hit lands".into(), place, "Its number did not count", reason);
            }
            _ => {}
        }
    }

    fn event_title(&self, event: TagId) -> String {
        event_title(self.library.name(event))
    }

    /// Counts a group as heard, and its first gates as passed.
    fn pass_gates(&mut self, group: usize, passed: usize) {
        let place = Reaction::Group(group).place(&self.key);
        for gate in 0..passed {
            self.tally(place.at("gates").at(gate)).passed += 1;
        }
        self.tally(place).passed += 1;
    }

    fn stop(&mut self, t: Time, headline: String, place: Place, outcome: &str, reason: Reason) {
        let why = reason_words(self.library, reason);
        let detail = format!("{outcome}: {why}.");
        let tally = self.tally(place.clone());
        tally.stopped += 1;
        tally.last_stop = Some(why);
        self.activity.heard.push(Heard { t, worked: false, headline, detail, place });
    }

    fn count(&mut self, t: Time, listener: usize, on: TagId, total: f64, threshold: f64) {
        let reaction = Reaction::Listener(listener);
        let place = reaction.place(&self.key);
        let progress = match self.asset.listeners[listener].kind {
            ListenerKind::EveryNth => format!("That is {} of {}.", number(total), number(threshold)),
            _ => format!("That makes {} of {}.", number(total), number(threshold)),
        };
        if total >= threshold {
            self.tally(place).passed += 1;
            self.begin(t, reaction, on, progress);
        } else {
            self.tally(place.clone()).stopped += 1;
            let headline = self.event_title(on);
            self.activity.heard.push(Heard { t, worked: false, headline, detail: progress, place });
        }
    }

    /// Notes that a reaction's actions are about to run.
    fn begin(&mut self, t: Time, reaction: Reaction, on: TagId, mut detail: String) {
        if reaction.actions(self.asset).is_empty() {
            detail += " It has no actions.";
        } else {
            self.running.push((reaction, self.activity.heard.len()));
        }
        let place = reaction.place(&self.key);
        let detail = detail.trim_start().into();
        self.activity.heard.push(Heard { t, worked: true, headline: self.event_title(on), detail, place });
    }

    fn act(&mut self, reaction: Reaction, index: usize, targets: usize, amount: f64) {
        let actions = reaction.actions(self.asset);
        let tally = self.tally(reaction.place(&self.key).at("actions").at(index));
        tally.passed += 1;
        tally.targets.push(targets);
        tally.amount += amount;
        match &actions[index] {
            Action::DealDamage { .. } => {
                tally.damage += amount;
                self.projectile_damage -= amount;
            }
            Action::ChangeAttribute { on: Recipient::Target, attribute, .. }
                if **attribute == *combowright_runtime::builtin::HEALTH && amount < 0.0 =>
            {
                tally.damage -= amount * targets as f64;
            }
            _ => {}
        }
        let Some(&(_, heard)) = self.running.last().filter(|&&(running, _)| running == reaction) else { return };
        let detail = &mut self.activity.heard[heard].detail;
        *detail = format!("{detail} {}", action_words(&actions[index], targets, amount)).trim_start().into();
        if index + 1 == actions.len() {
            self.running.pop();
        }
    }

    /// The first action that has applied an effect, to which its ticks are put down.
    fn action_that_applies(&self, effect: EffectId) -> Option<Place> {
        let name = self.library.name(effect);
        self.first_to_act(|action| matches!(action, Action::ApplyEffect { effect, .. } if **effect == *name))
    }

    /// The first action of some sort that has run.
    fn first_to_act(&self, is_wanted: impl Fn(&Action) -> bool) -> Option<Place> {
        Reaction::all(self.asset).find_map(|reaction| {
            let index = reaction.actions(self.asset).iter().position(&is_wanted)?;
            Some(reaction.place(&self.key).at("actions").at(index))
                .filter(|place| self.activity.tallies.contains_key(place))
        })
    }
}

fn action_words(action: &Action, targets: usize, amount: f64) -> String {
    let amount = number((amount * 100.0).round() / 100.0);
    let them = counted(targets, "target");
    match action {
        Action::FindTargets { .. } => format!("Found {them}."),
        Action::DealDamage { .. } => format!("Dealt {amount} to {them}."),
        Action::LaunchProjectile { .. } if targets == 0 => format!("Launched a projectile of {amount} straight ahead."),
        Action::LaunchProjectile { .. } => format!("Launched a projectile of {amount} at {them}."),
        Action::ChangeAttribute { on: Recipient::Target, attribute, .. } => {
            format!("Added {amount} to {attribute} on {them}.")
        }
        Action::ChangeAttribute { attribute, .. } => format!("Added {amount} to {attribute}."),
        Action::ApplyEffect { on: Recipient::Target, effect, .. } => format!("Put {effect} on {them}."),
        Action::ApplyEffect { effect, .. } => format!("Put {effect} on the character."),
        Action::Write { key, .. } => format!("Wrote {amount} as {}.", leaf(key)),
        Action::Broadcast { event, .. } => format!("Broadcast {}.", leaf(event)),
        Action::Custom { name, .. } => format!("Asked the game for {name}."),
        _ => "It acted.".into(),
    }
}

/// Why a gate or a mutation's condition did not pass, to follow a colon.
fn reason_words(library: &Library, reason: Reason) -> String {
    match reason {
        Reason::Chance { chance, rolled, .. } => format!("the {}% chance rolled {rolled:.2}", number(chance * 100.0)),
        Reason::Cooldown { left, .. } => {
            let timebase = Timebase::of(&library.bundle().settings);
            // A hair over a whole frame is rounding, and not one frame more.
            let frames = (timebase.frames(left) - 1e-6).ceil() as usize;
            let left = if timebase.shows_frames() { counted(frames, "more frame") } else { timebase.words(left) };
            format!("on cooldown for {left}")
        }
        Reason::TagQuery { of, tag, present, .. } => {
            let who = if of == Recipient::Target { "target" } else { "character" };
            match tag.map(|tag| leaf(library.name(tag))) {
                Some(tag) if present => format!("the {who} was {tag}"),
                Some(tag) => format!("the {who} was not {tag}"),
                None => format!("the {who}'s tags did not pass"),
            }
        }
        Reason::Threshold { attribute, value, threshold, .. } => {
            let subject = attribute.map_or("the magnitude", |attribute| library.name(attribute));
            let side = if value < threshold { "below" } else { "not below" };
            format!("{subject} was {}, {side} {}", number(value), number(threshold))
        }
        _ => "it was refused".into(),
    }
}
