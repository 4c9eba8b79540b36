//! A game whose targets wander, burn and die. It announces nothing, and so is polled.

use combowright_runtime::{
    AbilityId, ConditionState, Context, CustomCondition, EffectTick, Host, Miss, MissReason, Projectile, Strike, TagId,
    TargetChange, TargetId, Time,
};
use fastrand::Rng;

const REACH: f64 = 1.5;

#[derive(Clone)]
pub struct World {
    random: Rng,
    /// Whether it answers for the very time that it is asked about, and not for the whole frame.
    interpolates: bool,
    frame_end: Time,
    targets: Vec<Target>,
    opponent: Option<TargetId>,
    asking: TargetId,
    /// Each with when it is due.
    ticks: Vec<(Time, EffectTick)>,
    flying: Vec<Flight>,
}

#[derive(Clone)]
struct Target {
    id: TargetId,
    /// At the end of the frame.
    distance: f64,
    speed: f64,
    health: f64,
    has_tags: bool,
}

#[derive(Clone)]
struct Flight {
    owner: TargetId,
    projectile: Projectile,
    ends: Time,
}

impl World {
    pub fn new(mut random: Rng, ids: [TargetId; 3]) -> Self {
        let target = |id| Target { id, distance: 1.5, speed: 0.0, health: 60.0, has_tags: false };
        Self {
            interpolates: random.bool(),
            random,
            frame_end: Time::ZERO,
            targets: ids.map(target).into(),
            opponent: None,
            asking: TargetId(0),
            ticks: Vec::new(),
            flying: Vec::new(),
        }
    }

    pub fn begin_frame(&mut self, end: Time) {
        let seconds = (end - self.frame_end).seconds();
        self.frame_end = end;
        for target in &mut self.targets {
            if self.random.u8(..10) == 0 {
                target.speed = (self.random.f64() - 0.5) * 12.0;
            }
            target.distance = (target.distance + target.speed * seconds).clamp(0.5, 3.5);
            target.has_tags ^= self.random.u8(..25) == 0;
            if target.health <= 0.0 && self.random.u8(..40) == 0 {
                target.health = 60.0;
            }
        }
    }

    /// The flights that end in this frame: whose, and on whom.
    pub fn landings(&mut self) -> Vec<(TargetId, Projectile, Option<TargetId>)> {
        let ended = self.flying.extract_if(.., |flight| flight.ends <= self.frame_end);
        let mut victim = || self.targets.get(self.random.usize(..4)).map(|target| target.id);
        ended.map(|flight| (flight.owner, flight.projectile, victim())).collect()
    }

    fn within(&self, radius: f64, now: Time) -> impl Iterator<Item = TargetId> {
        let early = if self.interpolates { (self.frame_end - now).seconds() } else { 0.0 };
        self.targets.iter().filter(move |it| it.distance - it.speed * early <= radius).map(|it| it.id)
    }

    fn target(&self, id: TargetId) -> &Target {
        self.targets.iter().find(|target| target.id == id).unwrap()
    }

    fn target_mut(&mut self, id: TargetId) -> &mut Target {
        self.targets.iter_mut().find(|target| target.id == id).unwrap()
    }
}

impl Host for World {
    fn select(&mut self, actor: TargetId) {
        self.asking = actor;
    }

    fn in_reach(&mut self, context: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.extend(self.within(REACH, context.now));
    }

    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        found.extend(self.within(radius, context.now));
    }

    fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
        let damage = strike.damage * (0.5 + self.random.f64());
        let target = self.target_mut(strike.target);
        target.health -= damage;
        target.has_tags = !target.has_tags;
        damage
    }

    fn opponent(&self) -> Option<TargetId> {
        self.opponent
    }

    fn aim(&mut self, context: Context<'_>, _: AbilityId) {
        let nearest = self.within(2.5, context.now).next();
        self.opponent = nearest;
    }

    fn has_tag(&self, _: Context<'_>, target: TargetId, _: TagId) -> bool {
        self.target(target).has_tags
    }

    fn is_dead(&self, _: Context<'_>, target: TargetId) -> bool {
        self.target(target).health <= 0.0
    }

    fn affect(&mut self, context: Context<'_>, target: TargetId, change: TargetChange) {
        if let TargetChange::Effect { effect, source, .. } = change {
            let due = context.now + Time::from_millis(self.random.i64(0..3) * 400);
            self.ticks.push((due, EffectTick::new(target, effect, source, self.random.f64())));
        }
    }

    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        ticks.extend(self.ticks.extract_if(.., |(due, _)| *due <= context.now).map(|(_, tick)| tick));
    }

    fn defence(&mut self, _: Context<'_>, _: TargetId) -> Option<usize> {
        Some(self.random.usize(..8)).filter(|&index| index < 2)
    }

    fn bearing(&mut self, _: Context<'_>, _: TargetId) -> f64 {
        self.random.f64() * 180.0
    }

    fn miss(&mut self, _: Context<'_>, _: AbilityId, _: usize) -> Option<Miss> {
        let target = self.target(self.opponent?);
        Some(Miss::new(target.id, MissReason::OutOfReach, target.distance - REACH))
    }

    fn launch(&mut self, context: Context<'_>, projectile: &Projectile) -> bool {
        let ends = context.now + Time::from_millis(self.random.i64(0..3000));
        let is_launched = self.random.u8(..4) > 0;
        self.flying.extend(is_launched.then_some(Flight { owner: self.asking, projectile: *projectile, ends }));
        is_launched
    }

    fn condition(&self, _: &str) -> Option<&dyn CustomCondition> {
        Some(self)
    }
}

/// It holds once the ability has dealt damage, or while the first target is near.
impl CustomCondition for World {
    fn on_effect_applied(&self, _: Context<'_>, state: &mut ConditionState, _: TargetId, damage: f64) {
        state[0] += damage;
    }

    fn holds(&self, _: Context<'_>, state: &ConditionState) -> bool {
        state[0] > 0.0 || self.targets[0].distance < 1.0
    }
}
