//! The fight at the playhead, as the arena draws it.

use combowright_project::analysis::preview::hits::HitReport;
use combowright_project::analysis::preview::{FightLanes, FighterLanes, Replay, Stun};
use combowright_project::{AssetKind, Key};
use combowright_runtime::assets::{Ability, Hit};
use combowright_runtime::{AbilityId, Actor, Cast, Fight, TargetId, Time};
use egui::Color32;

use super::ground::Footing;
use crate::state::Cx;
use crate::theme;

/// How long a hit of one instant is shown as landing.
pub const FLASH: Time = Time::from_millis(120);

/// Everyone, at one time.
pub struct Moment<'a> {
    pub now: Time,
    pub replay: &'a Replay,
    pub lanes: &'a FightLanes,
    pub fight: &'a Fight,
    pub fighters: Vec<Fighter<'a>>,
}

/// One character at that time.
pub struct Fighter<'a> {
    pub lanes: &'a FighterLanes,
    pub actor: &'a Actor,
    pub name: &'a str,
    pub footing: Footing,
    pub radius: f32,
    pub stun: Option<Stun>,
    pub swing: Option<Swing<'a>>,
}

/// The move that a character is making.
pub struct Swing<'a> {
    pub key: Key,
    pub ability: &'a Ability,
    /// The hit that is landing or is to come, or else the last, with its place in the ability.
    pub hit: Option<(usize, &'a Hit)>,
    pub is_landing: bool,
    /// Where the move began. It is known for those whose marks can be dragged.
    pub began: Option<Footing>,
}

impl<'a> Moment<'a> {
    pub fn of(cx: &Cx<'a>) -> Option<Self> {
        let replay = cx.preview.replay()?;
        let fight = cx.preview.playback()?.fight()?;
        let lanes = replay.fight.as_ref()?;
        let mut moment = Self { now: cx.preview.playhead(), replay, lanes, fight, fighters: Vec::new() };
        moment.fighters = lanes.fighters.iter().filter_map(|fighter| moment.fighter(fighter)).collect();
        Some(moment)
    }

    fn fighter(&self, lanes: &'a FighterLanes) -> Option<Fighter<'a>> {
        let (actor, body) = self.fight.actor(lanes.actor).zip(self.fight.body(lanes.actor))?;
        let begun = &lanes.stuns[..lanes.stuns.partition_point(|span| span.start <= self.now)];
        let stuns = begun.iter().rev().take(4).filter(|span| self.now < span.end || span.end == self.replay.end);
        Some(Fighter {
            lanes,
            actor,
            name: self.replay.hits.name(lanes.actor),
            footing: Footing::of(body),
            radius: body.radius as f32,
            stun: stuns.filter(|span| self.now <= span.end).map(|span| span.what).max(),
            swing: self.swing(lanes.actor, actor),
        })
    }

    /// A move that was cut short as it struck, as in a trade, is shown for a moment more.
    fn swing(&self, id: TargetId, actor: &Actor) -> Option<Swing<'a>> {
        let Some(playing) = actor.playing() else {
            let report = self.hits_within(FLASH).iter().rfind(|report| report.attacker == id)?;
            let (key, ability) = self.ability(report.ability)?;
            let hit = ability.hits.get(report.index).filter(|hit| hit.projectile.is_none())?;
            return Some(Swing { key, ability, hit: Some((report.index, hit)), is_landing: true, began: None });
        };
        let (key, ability) = self.ability(playing.ability)?;
        let ends = |hit: &Hit| hit.until.unwrap_or(hit.at + FLASH);
        let hits = || ability.hits.iter().enumerate();
        let next = hits().filter(|(_, hit)| playing.position < ends(hit)).min_by_key(|(_, hit)| hit.at);
        let begun = hits().filter(|(_, hit)| hit.at <= playing.position + Time::FLICK).max_by_key(|(_, hit)| hit.at);
        let landing = begun.filter(|(_, hit)| playing.position <= ends(hit));
        Some(Swing { key, ability, hit: landing.or(next).or(begun), is_landing: landing.is_some(), began: None })
    }

    fn ability(&self, ability: AbilityId) -> Option<(Key, &'a Ability)> {
        let library = &self.replay.library;
        let name = library.name(ability);
        Some((AssetKind::Ability.key(name), library.bundle().abilities.get(name)?))
    }

    /// Finds where a character's move began, from which its travel is measured.
    pub fn find_beginning(&mut self, index: usize) {
        let fighter = &mut self.fighters[index];
        let Some(swing) = fighter.swing.as_mut().filter(|_| fighter.actor.playing().is_some()) else { return };
        let began = self.replay.lanes_of(fighter.lanes).abilities.iter().rfind(|span| span.start <= self.now);
        let body = began.and_then(|span| self.replay.at(span.start).fight()?.body(fighter.lanes.actor));
        swing.began = body.map(Footing::of);
    }

    /// Whether there are too many to show everything of each.
    pub fn is_crowd(&self) -> bool {
        const FEW: usize = 4;
        self.fighters.len() > FEW
    }

    /// The hits of the last while.
    pub fn hits_within(&self, time: Time) -> &'a [HitReport] {
        self.replay.hits.between(self.now - time, self.now)
    }

    pub fn find(&self, actor: TargetId) -> Option<&Fighter<'a>> {
        self.fighters.iter().find(|fighter| fighter.lanes.actor == actor)
    }
}

impl Fighter<'_> {
    /// The colour of what its hits cover.
    pub fn hit_color(&self) -> Color32 {
        if self.lanes.actor == Cast::PLAYER { theme::ACTIVE } else { theme::WARNING }
    }

    pub fn color(&self) -> Color32 {
        match self.stun {
            Some(Stun::Dead) => theme::FAINT,
            _ if self.lanes.actor == Cast::PLAYER => theme::PLAYER,
            _ => theme::OPPONENT,
        }
    }
}
