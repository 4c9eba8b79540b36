//! Abilities and effects.

use combowright_runtime::assets::{
    Ability, Activation, Application, Effect, Hit, MontageWindow, NumberType, Operation, Window,
};
use combowright_runtime::{AbilityView, Time, builtin};

use super::{Checker, Code};
use crate::wording::same_tag;
use crate::{Asset, Edit, Key, Place};

impl Checker<'_> {
    pub(super) fn abilities(&mut self) {
        for (key, document) in self.assets() {
            match &document.asset {
                Asset::Ability(ability) => self.ability(key, ability),
                Asset::Effect(effect) => self.effect(key, effect),
                _ => {}
            }
        }
    }

    fn effect(&mut self, key: &Key, effect: &Effect) {
        if !effect.ticks.is_empty() && effect.duration != Some(Time::ZERO) && effect.period == Time::ZERO {
            self.positive(key.at("period"), "The time between ticks", 0.0);
        }
        for (index, _) in effect.modifiers.iter().enumerate().filter(|(_, modifier)| modifier.op == Operation::Override)
        {
            self.report(
                Code::AttributeMutation,
                key.at("modifiers").at(index).at("op"),
                "An attribute cannot be overridden: add to it or multiply it.",
            );
        }
    }

    fn ability(&mut self, key: &Key, ability: &Ability) {
        let length = ability.montage.length;
        // A negative length has been reported as a negative time, and a passive ability never ends.
        if length == Time::ZERO && !matches!(ability.activation, Activation::Passive | Activation::OnSpawn) {
            self.positive(key.at("montage").at("length"), "The montage's length", 0.0);
        }
        self.play_rate(key, ability);
        self.phases(&key.at("phases"), &ability.phases, Some(ability));
        if !ability.combo.defaults.is_empty() || ability.combo.window != Window::default() {
            self.window(&key.at("combo").at("window"), ability.effective_window(&ability.combo.window));
        }
        for (index, window) in ability.montage.windows.iter().enumerate() {
            self.montage_window(&key.at("montage").at("windows").at(index), window, length);
        }
        for (index, hit) in ability.hits.iter().enumerate() {
            self.hit(key, index, hit, length);
        }
        self.applications(&key.at("applies"), &ability.applies);
        self.travel(key, ability);
        for (index, cancel) in ability.cancels.iter().enumerate() {
            let place = key.at("cancels").at(index);
            self.within_montage(place.at("from"), "The cancel opens", cancel.from, length);
            if let Some(until) = cancel.until {
                self.opens_before_closing(place.at("until"), "The cancel", cancel.from..until);
            }
        }
        if let Some(cancel) = &ability.move_cancel {
            self.within_montage(key.at("move_cancel").at("from"), "The movement cancel begins", cancel.from, length);
        }
        if let Some(motion) = &ability.root_motion {
            self.within_montage(key.at("root_motion").at("at"), "The root motion starts", motion.at, length);
        }
        if let Some(swap) = &ability.swap {
            self.within_montage(key.at("swap").at("at"), "The weapon swap happens", swap.at, length);
        }
    }

    fn montage_window(&mut self, place: &Place, window: &MontageWindow, length: Time) {
        self.opens_before_closing(place.at("end"), "The montage window", window.start..window.end);
        if let Some(problem) = self.within_montage(place.at("end"), "The montage window ends", window.end, length)
            && window.start >= length
        {
            problem.fix("Remove the window", Edit::Remove(place.clone()));
        }
    }

    fn hit(&mut self, key: &Key, index: usize, hit: &Hit, length: Time) {
        let place = key.at("hits").at(index);
        if let Some(problem) = self.within_montage(place.at("at"), &format!("Hit {} lands", index + 1), hit.at, length)
        {
            let moved = vec![Edit::set(place.at("at"), length), Edit::Remove(place.at("until"))];
            problem.fix("Move it to the montage's end", Edit::Many(moved));
        } else if let Some(until) = hit.until.filter(|&until| until != hit.at) {
            self.opens_before_closing(place.at("until"), "The hit's window", hit.at..until);
            self.within_montage(place.at("until"), "The hit's window ends", until, length);
        }
        self.applications(&place.at("applies"), &hit.applies);
        self.reach(&place, hit);
    }

    fn play_rate(&mut self, key: &Key, ability: &Ability) {
        self.positive(key.at("play_rate"), "The play rate", ability.play_rate);
        let declared = ability.properties.iter().rfind(|(tag, _)| same_tag(tag, builtin::PLAY_RATE));
        let Some(id) = self.library.id(&key.id).filter(|_| declared.is_some() || ability.play_rate > 0.0) else {
            return;
        };
        let played = self.library.ability_stats(id).play_rate;
        let authored = match declared {
            Some(_) => {
                AbilityView::new(self.library, &key.id, 1).ok().and_then(|view| view.property(builtin::PLAY_RATE))
            }
            None => Some(ability.play_rate),
        };
        if let Some(authored) = authored.filter(|&authored| authored != played) {
            let place = declared.map_or(key.at("play_rate"), |(tag, _)| key.at("properties").at(tag).at("base"));
            let message =
                format!("The play rate is {authored}, which is past the runtime's limit, so it plays at {played}.");
            let problem = self.report(Code::ClampedPlayRate, place.clone(), message);
            // A whole-number property would round the limit of 0.01 back to zero.
            if declared.is_none_or(|(_, property)| property.number_type != NumberType::Integer || played >= 1.0) {
                problem.fix(format!("Set it to {played}"), Edit::set(place, played));
            }
        }
    }

    pub(super) fn applications(&mut self, place: &Place, applications: &[Application]) {
        for (index, application) in applications.iter().enumerate() {
            if !application.tags.is_empty() && application.seconds.is_none_or(|seconds| seconds == Time::ZERO) {
                let place = place.at(index).at("seconds");
                self.report(Code::NoDuration, place.clone(), "These tags have no time to last, so they do nothing.")
                    .fix("Give them 1 s", Edit::set(place, 1));
            }
        }
    }
}
