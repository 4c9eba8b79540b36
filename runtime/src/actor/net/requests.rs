//! Requests: how a client notes what it has matched, and how a server checks and takes it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::actor::controls::{Fit, Pass};
use crate::actor::instant::Run;
use crate::actor::plain::Scope;
use crate::actor::state::{Queued, State};
use crate::assets::Pool;
use crate::augments::Term;
use crate::{AbilityId, ComboId, EventKind, Reason, ResetReason, Time};

/// By how much a claimed hold may exceed the server's own measurement.
const SKEW: Time = Time::from_millis(300);
const UNAVAILABLE: Reason = Reason::Unavailable {};
const NO_INPUT: Reason = Reason::NoInput {};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::actor) struct Request {
    key: u32,
    /// How many things that need no request the client had done in that instant. It only puts the two in order.
    after: u32,
    /// The press or release that it used, by its count among those forwarded.
    stroke: Option<u32>,
    action: Action,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::actor) enum Action {
    /// `entry` is the place in the ability set.
    Activate {
        entry: usize,
        ability: AbilityId,
    },
    /// `timing` is how long after the window opened the input came.
    Transition {
        combo: ComboId,
        edge: usize,
        from: AbilityId,
        timing: Time,
    },
    WindUp {
        ordinary: Option<AbilityId>,
    },
    Release {
        held: Time,
    },
}

/// Who makes the matches of an instant.
pub(in crate::actor) enum Role<'a> {
    Alone,
    Client(&'a mut Predictions),
    Server(&'a mut Desk),
}

#[derive(Clone, Debug, Default)]
pub(in crate::actor) struct Predictions {
    pub requests: Vec<Request>,
    keys: u32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::actor) struct Desk {
    pub leniency: Time,
    /// The requests of one turn, which wait until the deadline to become valid.
    pub requests: VecDeque<Request>,
    pub deadline: Time,
    /// The states since the last request that was taken, each with when it ended. So none is ever used twice.
    pub past: VecDeque<(State, Time)>,
    pub rejected: Vec<(u32, Reason)>,
}

impl Run<'_> {
    /// Point 4 of an instant. Says whether anything came of it.
    pub(in crate::actor) fn choose(&mut self) -> bool {
        let noted = |run: &Self| if let Role::Client(predictions) = &run.role { predictions.keys } else { 0 };
        if matches!(self.role, Role::Server(_)) {
            return self.serve();
        }
        let before = noted(self);
        let acted = self.match_once() || self.cancel_by_movement();
        self.unrequested += u32::from(acted && noted(self) == before);
        acted
    }

    /// On a client, makes a request of what is about to be done with a buffered entry.
    pub(in crate::actor) fn predict(&mut self, entry: Option<usize>, action: Action) {
        let Role::Client(predictions) = &mut self.role else { return };
        predictions.keys = predictions.keys.wrapping_add(1);
        let stroke = entry
            .map(|index| &self.state.controls.buffer[index])
            .filter(|entry| !entry.is_charged())
            .map(|entry| entry.serial);
        let key = predictions
            .requests
            .push_mut(Request { key: predictions.keys, after: self.unrequested, stroke, action })
            .key;
        self.emit(EventKind::Predicted { key });
    }

    pub(in crate::actor) fn leniency(&self) -> Time {
        if let Role::Server(desk) = &self.role { desk.leniency } else { Time::ZERO }
    }

    fn desk(&mut self) -> Option<&mut Desk> {
        if let Role::Server(desk) = &mut self.role { Some(desk) } else { None }
    }

    /// What a server does with no request: what is authored to happen by itself.
    fn act_unrequested(&mut self) -> bool {
        let acted = (!self.state.is_dead()
            && (self.release_at_top()
                || (!self.state.is_winding_weapon() && self.match_transition_with(Pass::All, |_| false))))
            || self.cancel_by_movement();
        self.unrequested += u32::from(acted);
        acted
    }

    fn serve(&mut self) -> bool {
        let Some((request, deadline)) = self.desk().and_then(|desk| Some((*desk.requests.front()?, desk.deadline)))
        else {
            return self.act_unrequested();
        };
        if self.unrequested < request.after && self.act_unrequested() {
            return true;
        }
        let Err(reason) = self.take_request(request) else { return true };
        let is_final = self.state.now >= deadline || matches!(reason, Reason::Claim { .. });
        if !is_final {
            return self.act_unrequested();
        }
        self.desk().into_iter().for_each(|desk| {
            desk.requests.pop_front();
            desk.rejected.push((request.key, reason))
        });
        self.emit(EventKind::RequestRejected { key: request.key, reason });
        if matches!(request.action, Action::Release { .. }) {
            self.cancel_wind_up();
        }
        true
    }

    fn accept(&mut self, key: u32, late: Option<Time>) {
        self.desk().into_iter().for_each(|desk| {
            desk.requests.pop_front();
            desk.past.clear()
        });
        self.emit(EventKind::RequestAccepted { key, late });
    }

    /// Passes a check now, or else in the latest state that did, which is returned with how long ago it ended.
    fn now_or_lately<T>(
        &mut self,
        check: impl Fn(&Run<'_>) -> Result<T, Reason>,
    ) -> Result<(T, Option<(State, Time)>), Reason> {
        let reason = match check(self) {
            Ok(found) => return Ok((found, None)),
            Err(reason) => reason,
        };
        let Role::Server(desk) = &mut self.role else { return Err(reason) };
        desk.past
            .iter_mut()
            .rev()
            .filter(|_| !self.state.is_dead())
            .find_map(|(state, until)| {
                let found = check(&Run::new(self.library, state, self.host, &mut Vec::new(), Role::Alone)).ok()?;
                Some((found, Some((state.clone(), self.state.now - *until))))
            })
            .ok_or(reason)
    }

    fn take_request(&mut self, Request { key, stroke, action, .. }: Request) -> Result<(), Reason> {
        if self.state.is_dead() {
            return Err(Reason::Dead {});
        }
        let library = self.library;
        let named =
            self.state.controls.buffer.iter().position(|entry| Some(entry.serial) == stroke && !entry.is_charged());
        let is_named = |fit: Fit| stroke.is_none() || fit.entry.is_none() || fit.entry == named;
        match action {
            Action::Activate { entry, ability } => {
                let set_entry = self
                    .state
                    .set(library)
                    .nth(entry)
                    .filter(|entry| {
                        entry.ability == ability && entry.input.is_some() && !library.abilities[ability].runs_beside()
                    })
                    .ok_or(UNAVAILABLE)?;
                let ((), past) = self.now_or_lately(|run| run.qualifies(ability))?;
                let fit = self.fit_of_entry(set_entry, Scope::Any, Pass::All, is_named).ok_or(NO_INPUT)?;
                // The charge's input winds up first, and cannot be made to swing at once.
                if self.state.playing().is_none()
                    && set_entry.trigger.is_bare_press()
                    && self.state.charge(library).is_some_and(|charge| charge.input == fit.input)
                {
                    return Err(UNAVAILABLE);
                }
                self.accept(key, past.map(|(_, late)| late));
                self.activate_entry(set_entry, fit);
            }
            Action::Transition { combo, edge, from, timing } => {
                self.take_transition(key, (combo, edge, from), timing, is_named)?
            }
            Action::WindUp { ordinary } => {
                let charge = self
                    .state
                    .charge(library)
                    .filter(|charge| {
                        ordinary.is_none_or(|ordinary| self.ordinary(charge.input).any(|known| known == ordinary))
                    })
                    .ok_or(UNAVAILABLE)?;
                self.is_free_for(None)?;
                let entry = named
                    .map(|index| &self.state.controls.buffer[index])
                    .filter(|entry| entry.is_press() && entry.input == charge.input);
                entry.and_then(|entry| entry.barred).map_or(Ok(()), |tag| Err(Reason::ChargeBlocked { tag }))?;
                let press = entry.and(named).ok_or(NO_INPUT)?;
                self.accept(key, None);
                self.wind_up_weapon(charge, press, ordinary);
            }
            Action::Release { held } => {
                let wind_up = self.state.wind_up.as_ref().ok_or(UNAVAILABLE)?;
                let (claimed, measured) = (held.clamp(Time::ZERO, Time::LIMIT), self.state.now - wind_up.began);
                if !wind_up.released {
                    return Err(NO_INPUT);
                }
                if claimed > measured + SKEW {
                    return Err(Reason::Claim { claimed, measured });
                }
                self.accept(key, None);
                self.release_after(claimed);
            }
        }
        Ok(())
    }

    fn take_transition(
        &mut self,
        key: u32,
        named: (ComboId, usize, AbilityId),
        timing: Time,
        is_named: impl Fn(Fit) -> bool,
    ) -> Result<(), Reason> {
        let (library, leniency) = (self.library, self.leniency());
        let edge = library.combos[named.0].edges.get(named.1).filter(|edge| edge.input.is_some()).ok_or(UNAVAILABLE)?;
        if let Some(reservation) = self.due_reservation()
            && let link = reservation.matched.link
            && (link.combo, link.edge, link.from) == named
            && is_named(reservation.input)
        {
            self.recheck_reservation(&reservation)?;
            self.accept(key, None);
            self.take_match(reservation.matched, Some(reservation.input));
            return Ok(());
        }
        let fit = self.state.controls.fit(&edge.trigger, Pass::All, self.state.now, library.rules.chord_grace, |fit| {
            Some(fit.input) == edge.input && is_named(fit)
        });
        let (beat, rung) = self.made_with(edge, fit.and_then(|fit| fit.entry));
        let (queued, past) = self.now_or_lately(|run| {
            let link =
                *run.state.links.iter().find(|link| (link.combo, link.edge, link.from) == named).ok_or(UNAVAILABLE)?;
            // The client's own timing counts, as far as the link could have changed it.
            let queued =
                Queued { link, timing: timing.clamp(beat - link.open - leniency, beat - link.open + leniency), rung };
            run.outranks_queued(edge)?;
            run.is_live(&link).and_then(|()| run.admit(&queued)).map(|()| queued)
        })?;
        let (fit, root) = (
            fit.ok_or(NO_INPUT)?,
            past.as_ref().and_then(|(past, _)| past.chain).filter(|_| !edge.is_entry()).map(|chain| chain.root),
        );
        let has_moved_on = !self
            .state
            .links
            .iter()
            .any(|link| (link.combo, link.edge, link.open) == (named.0, named.1, queued.link.open));
        let is_over = !edge.is_entry() && self.state.chain.is_none_or(|chain| chain.combo != named.0);
        if (has_moved_on || is_over) && self.due(&queued.link) > self.state.beat {
            return Err(Reason::Interrupted {});
        }
        self.accept(key, past.as_ref().map(|&(_, late)| late));
        if let Some((past, _)) = past {
            if is_over && !self.resume(&past, &queued) {
                self.state.controls.buffer.retain(|entry| entry.input != fit.input);
                return Ok(());
            }
            self.state.observation = past.observation;
        }
        self.take_match(queued, Some(fit));
        self.state.chain.iter_mut().zip(root).for_each(|(chain, root)| chain.root = root);
        Ok(())
    }

    /// Makes ready to go on with a combo that ended while a request was on its way. An end node needs nothing more.
    fn resume(&mut self, past: &State, queued: &Queued) -> bool {
        let Some(target) = queued.link.target(self.library) else { return false };
        self.reset_combo(ResetReason::Interrupted);
        for traveller in past
            .instance(queued.link.from)
            .iter()
            .flat_map(|instance| &instance.augments)
            .filter(|equipped| equipped.term == Term::Combo)
        {
            if self.state.instance_or_resting(self.library, target).has_room_for(self.library, traveller) {
                let stacks = self.state.instance_mut(self.library, target).receive(self.library, traveller.clone());
                self.emit(EventKind::AugmentEquipped {
                    ability: target,
                    augment: traveller.augment,
                    pool: Pool::Temp,
                    stacks,
                });
            }
        }
        true
    }
}
