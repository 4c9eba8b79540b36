//! The changes that would mend a hit: one that missed, left a gap, was punished, or fell short of a stagger.

use combowright_runtime::{MissReason, Time};
use serde::Serialize;

use super::words::Draft;
use super::{Gap, HitOutcome, HitReport};
use crate::wording::{metres, number};
use crate::{Edit, Fix, Place};

/// A number rounded up to two decimals, as a distance is to the centimetre. Rounding error alone does not raise it.
pub(super) fn rounded_up(value: f64) -> f64 {
    (value * 100.0 - 1e-8).ceil() / 100.0
}

impl<'a> Draft<'a> {
    fn offer(&mut self, label: String, place: Place, value: impl Serialize) {
        self.place.get_or_insert_with(|| place.clone());
        self.mends.push(Fix { label, edit: Edit::set(place, value) });
    }

    /// The string's earlier hits on the same target, latest first.
    fn earlier(&self) -> impl Iterator<Item = &'a HitReport> + use<'a> {
        let reports = &self.log.reports;
        let before = |report: &HitReport| report.previous.map(|place| &reports[place]);
        std::iter::successors(before(self.report), move |report| before(report))
    }

    /// The first whole number of frames that is longer than a time.
    fn frames_beyond(&self, time: Time) -> Time {
        self.timebase.time((self.timebase.frames(time) + 1e-6).floor() + 1.0)
    }

    pub fn mend_miss(&mut self, gap: Gap) {
        let Some(hit) = self.log.hit(self.report) else { return };
        let place = self.log.hit_place(self.report);
        let is_short = gap.reason == MissReason::OutOfReach;
        let (field, place, value) = match (&hit.projectile, hit.reach, gap.arc_needed) {
            (Some(flight), ..) if is_short => ("range", place.at("projectile").at("range"), flight.range),
            (Some(flight), ..) => ("radius", place.at("projectile").at("radius"), flight.radius),
            (None, _, Some(arc)) => {
                let arc = (arc - 1e-6).ceil();
                self.say(format!("It would land with an arc of {}°.", number(arc)));
                return self.offer(format!("Set the arc to {}°", number(arc)), place.at("arc"), arc);
            }
            (None, Some(reach), None) => ("reach", place.at("reach"), reach),
            (None, None, None) => return,
        };
        let needed = rounded_up(value + gap.metres);
        self.offer(format!("Set the {field} to {}", metres(needed)), place, needed);
        let or_less_knockback = if is_short { self.mend_knockback(gap.metres) } else { None };
        self.say(format!(
            "It would land with a {field} of {}{}.",
            metres(needed),
            or_less_knockback.unwrap_or_default()
        ));
    }

    /// Offers less knockback on the hit before, if that pushed the target further than the gap. Returns words for it.
    fn mend_knockback(&mut self, gap: f64) -> Option<String> {
        let previous = self.earlier().next()?;
        let authored = self.log.hit(previous)?.knockback;
        let pushed = previous.aftermath.knockback;
        // A defence lets through only a share of the knockback.
        let less = rounded_up(gap * authored / pushed);
        if pushed <= 0.0 || less > authored {
            return None;
        }
        let name = self.log.hit_name(previous);
        let knockback = ((authored - less) * 1e6).round() / 1e6;
        let place = self.log.hit_place(previous).at("knockback");
        self.offer(format!("Set {name}'s knockback to {}", metres(knockback)), place, knockback);
        Some(format!(", or {} less knockback on {name}", metres(less)))
    }

    /// Offers the hitstun with which the hit before would last until this one.
    pub fn mend_gap(&mut self) {
        let Some(previous) = self.earlier().next().filter(|previous| previous.aftermath.flinched) else { return };
        let Some(hit) = self.log.hit(previous) else { return };
        let hitstun = self.frames_beyond(self.report.t - previous.t - hit.hitstop);
        let label = format!("Set {}'s hitstun to {}", self.log.hit_name(previous), self.frames(hitstun));
        self.offer(label, self.log.hit_place(previous).at("hitstun"), hitstun);
    }

    /// Offers the stun with which the punished move would be over before the answer to it lands.
    pub fn mend_punish(&mut self, recovery_left: Time) {
        let Some(answered) = self.report.answers.map(|place| &self.log.reports[place]) else { return };
        let is_the_punished = self.report.target_move.is_some_and(|playing| playing.ability == answered.ability);
        let Some(hit) = self.log.hit(answered).filter(|_| is_the_punished && !answered.aftermath.staggered) else {
            return;
        };
        let (field, stun) = if answered.outcome == HitOutcome::Blocked {
            ("blockstun", hit.blockstun)
        } else {
            ("hitstun", hit.hitstun)
        };
        let safe = self.frames_beyond(stun + recovery_left);
        let label = format!("Set {}'s {field} to {}", self.log.hit_name(answered), self.frames(safe));
        self.offer(label, self.log.hit_place(answered).at(field), safe);
    }

    /// On the last hit of a string that staggers nobody, says how much more poise damage would.
    pub fn mend_poise(&mut self, place: usize) {
        let report = self.report;
        let Some((_, left)) = report.aftermath.poise.filter(|_| !report.aftermath.killed) else { return };
        let later = self.log.reports[place + 1..].iter().filter(|later| later.attacker == report.attacker);
        let goes_on = later.take(self.log.names.len()).any(|it| it.previous == Some(place) && it.outcome.has_landed());
        let has_staggered = report.aftermath.staggered || self.earlier().any(|earlier| earlier.aftermath.staggered);
        if goes_on || has_staggered || report.previous.is_none() {
            return;
        }
        self.say(format!("The string ends {} poise short of a stagger.", number(rounded_up(left))));
        if let Some(hit) = self.log.hit(report).filter(|_| report.poise > 0.0) {
            let needed = rounded_up(hit.poise * (report.poise + left) / report.poise);
            self.offer(format!("Set its poise to {}", number(needed)), self.log.hit_place(report).at("poise"), needed);
        }
    }
}
