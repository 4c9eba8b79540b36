//! A hit's verdict, in a designer's words.

use combowright_runtime::assets::{Ability, Hit};
use combowright_runtime::{AbilityId, Cast, MissReason, Time};

use super::mends::rounded_up;
use super::{Gap, HitLog, HitOutcome, HitReport, PlayingMove};
use crate::wording::{is_under, metres, number};
use crate::{AssetKind, Fix, Place, Timebase};

/// What one hit did, and what would change that.
#[derive(Clone, Debug, PartialEq)]
pub struct HitVerdict {
    pub headline: String,
    pub detail: String,
    /// The field that would change it.
    pub place: Place,
    /// Each is enough by itself.
    pub mends: Vec<Fix>,
}

/// A verdict as it is being written.
pub(super) struct Draft<'a> {
    pub log: &'a HitLog,
    pub report: &'a HitReport,
    pub timebase: Timebase,
    pub sentences: Vec<String>,
    /// The field of the first mend, or of the first sentence that has one.
    pub place: Option<Place>,
    pub mends: Vec<Fix>,
}

fn amount(value: f64) -> String {
    number((value * 10.0).round() / 10.0)
}

impl HitLog {
    /// The verdict on the hit that has this place in the log.
    pub fn verdict(&self, place: usize, timebase: Timebase) -> HitVerdict {
        let report = &self.reports[place];
        let mut draft = Draft { log: self, report, timebase, sentences: Vec::new(), place: None, mends: Vec::new() };
        let (headline, field) = match report.outcome {
            HitOutcome::Landed => (draft.landed(place), "damage"),
            HitOutcome::Traded => (draft.traded(), "at"),
            HitOutcome::Blocked => (draft.blocked(), "blockstun"),
            HitOutcome::Parried => (draft.stopped("was parried by"), "at"),
            HitOutcome::Evaded => (draft.stopped("passed through"), "at"),
            HitOutcome::Missed(Some(gap)) => (draft.missed(gap), "reach"),
            HitOutcome::Missed(None) => ("found nobody in reach".into(), "reach"),
        };
        HitVerdict {
            headline: format!("{} {headline}", self.subject(report)),
            detail: draft.sentences.join(" "),
            place: draft.place.unwrap_or_else(|| self.hit_place(report).at(field)),
            mends: draft.mends,
        }
    }

    /// "slash", "flurry (hit 2)" or "brute's swipe".
    fn subject(&self, report: &HitReport) -> String {
        let hit = self.hit_name(report);
        if report.attacker == Cast::PLAYER { hit } else { format!("{}'s {hit}", self.name(report.attacker)) }
    }

    pub(super) fn hit_name(&self, report: &HitReport) -> String {
        let name = self.library.name(report.ability);
        let has_several = self.ability(report.ability).is_some_and(|ability| ability.hits.len() > 1);
        if has_several { format!("{name} (hit {})", report.index + 1) } else { name.into() }
    }

    pub(super) fn ability(&self, ability: AbilityId) -> Option<&Ability> {
        self.library.bundle().abilities.get(self.library.name(ability)).map(|ability| &**ability)
    }

    pub(super) fn hit(&self, report: &HitReport) -> Option<&Hit> {
        self.ability(report.ability)?.hits.get(report.index)
    }

    pub fn hit_place(&self, report: &HitReport) -> Place {
        AssetKind::Ability.key(self.library.name(report.ability)).at("hits").at(report.index)
    }
}

/// Each of the first five gives the headline that follows the hit's name, and adds its sentences.
impl Draft<'_> {
    fn landed(&mut self, place: usize) -> String {
        let report = self.report;
        self.describe_opening();
        if let Some(tag) = report.defence {
            let flinch = if report.aftermath.flinched { "" } else { ", and did not flinch" };
            self.say(format!("{} had {}{flinch}.", self.target(), self.log.library.name(tag)));
        }
        self.describe_aftermath();
        self.mend_poise(place);
        let critical = if report.critical { ", critical" } else { "" };
        let damage = amount(report.damage);
        if report.aftermath.killed {
            format!("killed {} with {damage}{critical}", self.target())
        } else if report.aftermath.staggered {
            format!("staggered {} with {damage}{critical}", self.target())
        } else if report.attacker != Cast::PLAYER || self.log.names.len() > 2 {
            format!("hit {} for {damage}{critical}", self.target())
        } else {
            format!("landed for {damage}{critical}")
        }
    }

    fn traded(&mut self) -> String {
        let report = self.report;
        self.say("Both landed in the same instant. A frame sooner, and it would land first.");
        self.describe_aftermath();
        let other = report.target_move.map(|playing| format!("'s {}", self.log.library.name(playing.ability)));
        format!("traded with {}{}, for {}", self.target(), other.unwrap_or_default(), amount(report.damage))
    }

    fn blocked(&mut self) -> String {
        let report = self.report;
        self.describe_link();
        if let Some(advantage) = report.aftermath.advantage {
            let sign = if advantage > Time::ZERO { "+" } else { "" };
            self.say(format!("{sign}{} on block.", self.frames(advantage)));
        }
        self.describe_aftermath();
        let chip = if report.damage > 0.0 { format!(", for {} chip", amount(report.damage)) } else { String::new() };
        format!("was blocked by {}{chip}", self.target())
    }

    /// A parry, or invulnerability.
    fn stopped(&mut self, verb: &str) -> String {
        let report = self.report;
        if let Some(tag) = report.defence.map(|tag| self.log.library.name(tag)) {
            match report.target_move.and_then(|playing| self.time_left_of(tag, playing)) {
                Some(left) => self.say(format!("It would land {} later, once {tag} is over.", self.frames(left))),
                None => self.say(format!("{} had {tag}.", self.target())),
            }
        }
        format!("{verb} {}", self.target())
    }

    fn missed(&mut self, gap: Gap) -> String {
        if self.report.target.is_some() {
            self.mend_miss(gap);
        } else {
            self.say("The game measured this, so another reach shows only in a new capture.");
        }
        let by = metres(rounded_up(gap.metres));
        let of = if self.log.names.len() > 2 { format!(" of {}", self.target()) } else { String::new() };
        match gap.reason {
            MissReason::OutOfReach => format!("fell {by} short{of}"),
            _ => format!("passed {by} wide{of}"),
        }
    }

    /// Says why the target could be hit: in a combo, in its recovery, or in the start of its own attack.
    fn describe_opening(&mut self) {
        let report = self.report;
        self.describe_link();
        let Some((playing, ability)) = report.target_move.and_then(|it| Some((it, self.log.ability(it.ability)?)))
        else {
            return;
        };
        let name = self.log.library.name(playing.ability);
        let left = playing.until - report.t;
        let position = ability.montage.length - left.scaled(playing.play_rate);
        let next_hit = ability.hits.iter().map(|hit| hit.at).filter(|&at| at > position).min();
        let is_recovering =
            !ability.hits.is_empty() && ability.hits.iter().all(|hit| hit.until.unwrap_or(hit.at) <= position);
        if is_recovering {
            self.say(format!("A punish: {name} had {} of recovery left.", self.frames(left)));
            self.mend_punish(left);
            self.place.get_or_insert(AssetKind::Ability.key(name).at("montage").at("length"));
        } else if let Some(at) = next_hit.filter(|_| report.aftermath.interrupted) {
            let before = (at - position).at_rate(playing.play_rate);
            self.say(format!("It stopped {name} {} before its hit.", self.frames(before)));
        }
    }

    /// Says whether it follows the string's last hit while the target is still stunned.
    fn describe_link(&mut self) {
        match self.log.gap_before(self.report) {
            Some(gap) if gap < Time::ZERO => self.say(format!("A true combo, by {}.", self.frames(Time::ZERO - gap))),
            Some(gap) => {
                self.say(format!("{} was free for {} before it.", self.target(), self.frames(gap)));
                self.mend_gap();
            }
            None => {}
        }
    }

    fn describe_aftermath(&mut self) {
        let aftermath = self.report.aftermath;
        if let Some((from, to)) = aftermath.poise {
            self.say(format!("Poise {} to {}.", amount(from), amount(to)));
        }
        if aftermath.knockback != 0.0 {
            let verb = if aftermath.knockback > 0.0 { "Pushed" } else { "Pulled" };
            self.say(format!("{verb} {} {}.", self.target(), metres(aftermath.knockback.abs())));
        }
    }

    /// How much longer a montage window of the target's move gives a tag.
    fn time_left_of(&self, tag: &str, playing: PlayingMove) -> Option<Time> {
        let montage = &self.log.ability(playing.ability)?.montage;
        let position = montage.length - (playing.until - self.report.t).scaled(playing.play_rate);
        let mut windows = montage.windows.iter().filter(|window| is_under(&window.tag, tag));
        let open = windows.find(|window| (window.start..window.end).contains(&position))?;
        Some((open.end - position).at_rate(playing.play_rate))
    }

    pub fn say(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    pub fn target(&self) -> &str {
        self.report.target.map_or("the target", |target| self.log.name(target))
    }

    pub fn frames(&self, time: Time) -> String {
        self.timebase.words(time)
    }
}
