//! What a character reports: plain data, in the order in which it happened.

mod cast;
mod fields;
mod reason;
mod verdict;

use serde::{Deserialize, Serialize};

pub use cast::Cast;
pub use fields::FieldValue;
pub use reason::*;
pub use verdict::AugmentVerdict;

use self::fields::{TraceField, trace_enum};
use crate::assets::{Direction, Pool};
use crate::{
    AbilityId, AttributeId, AugmentId, ComboId, EffectId, InputId, LabelId, Library, NodeId, TagId, TargetId, Time,
    WeaponId,
};

/// One thing that happened to a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub t: Time,
    /// What.
    pub kind: EventKind,
    /// To whom, in a [`Group`](crate::Group) or a [`Fight`](crate::Fight). A fight's [`Cast`](crate::Cast) has the names.
    pub actor: Option<TargetId>,
}

impl Event {
    #[inline]
    pub(crate) fn new(t: Time, kind: EventKind) -> Self {
        Self { t, kind, actor: None }
    }

    /// Whether it happened to a recording's own character, and not to one of the others.
    pub fn is_players(&self) -> bool {
        self.actor.is_none_or(|actor| actor == Cast::PLAYER)
    }

    /// Writes the event as one line of a trace, without the line break: a JSON object with `t`, `event`, and its fields
    /// with names in place of ids. The bytes are the same whichever features are on.
    pub fn to_trace_line(&self, library: &Library) -> String {
        Cast::default().trace_line(self, library)
    }

    /// The same as a JSON value. Its keys are in the trace's order only with the `preserve_order` feature.
    pub fn to_json(&self, library: &Library) -> serde_json::Value {
        Cast::default().to_json(self, library)
    }

    /// Calls `visit` with the name and the value of each field of that line, in order. It allocates nothing.
    pub fn visit_fields<'a>(&self, library: &'a Library, mut visit: impl FnMut(&'static str, FieldValue<'a>)) {
        self.t.visit("t", library, &mut visit);
        self.actor.visit("actor", library, &mut visit);
        self.kind.visit("event", library, &mut visit);
    }
}

impl EventKind {
    pub(crate) fn ability_activated(ability: AbilityId, play_rate: f64, in_background: bool) -> Self {
        Self::AbilityActivated { ability, play_rate, in_background, beside: in_background }
    }
}

/// Names one authored transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TransitionRef {
    /// Its combo.
    pub combo: ComboId,
    /// The list that it stands in.
    pub from: TransitionSource,
    /// Its place in that list.
    pub index: usize,
    /// The node that it leads to.
    pub to: NodeId,
}

/// A list of transitions in a combo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TransitionSource {
    /// The starting handshake.
    Entry,
    /// Those that every step has.
    AnyStep,
    /// One step's own.
    Step(NodeId),
}

trace_enum! {
    /// What happened. A `target` that is absent means the character itself.
    EventKind {
        /// A press did something. Every press ends in this or in `PressExpired`.
        PressUsed = "press_used" { input: InputId, pressed_at: Time, used_for: PressUse },
        /// A press did nothing before its `buffer`, which `buffer_from` set, ran out. `transition` or `ability` is
        /// what it came nearest to.
        PressExpired = "press_expired" {
            input: InputId, pressed_at: Time, reason: Reason, transition: Option<TransitionRef>,
            ability: Option<AbilityId>, buffer: Time, buffer_from: BufferSource,
        },
        /// A native input went down or up, for the game to handle.
        NativeInput = "native_input" { input: InputId, pressed: bool },
        /// The playing ability's own input went down or up.
        AbilityInput = "ability_input" { ability: AbilityId, input: InputId, pressed: bool },
        /// An ability started: play its montage at `play_rate`. A passive or on-spawn one runs `in_background`, and
        /// does not count as playing. A trace calls that field `beside`.
        AbilityActivated = "ability_activated" {
            ability: AbilityId, play_rate: f64, #[doc(hidden)] beside: bool,
        } untraced { in_background: bool },
        /// An ability reached its length, or was cancelled.
        AbilityEnded = "ability_ended" { ability: AbilityId, cancelled: bool },
        /// A montage window put its tag on the character.
        MontageWindowOpened = "montage_window_opened" { ability: AbilityId, tag: TagId },
        /// A montage window took its tag off.
        MontageWindowClosed = "montage_window_closed" { ability: AbilityId, tag: TagId },
        /// Push the character for `duration`, at this play rate. The strength curve is in the ability's asset.
        RootMotionStarted = "root_motion_started" {
            ability: AbilityId, strength: f64, duration: Time, direction: Direction, gravity: bool,
        },
        /// Stop pushing.
        RootMotionStopped = "root_motion_stopped" { ability: AbilityId, cancelled: bool },
        /// The ability's hit of this `index` reached a target. `defence` is the tag that met it, if the host said.
        Hit = "hit" {
            ability: AbilityId, damage: f64, poise: f64, critical: bool, target: TargetId, index: usize,
            defence: Option<TagId>,
        },
        /// The ability's hit of this `index` found nobody in reach. A host that knows where bodies are says why: the
        /// nearest `target` was `short_by` metres from it, and an arc of `arc_needed` degrees would have touched it.
        HitMissed = "hit_missed" {
            ability: AbilityId, index: usize, reason: Option<MissReason>, short_by: Option<f64>,
            arc_needed: Option<f64>, target: Option<TargetId>,
        },
        /// A projectile left: the ability's hit of this `index`, or else an augment's.
        ProjectileLaunched = "projectile_launched" {
            ability: AbilityId, index: Option<usize>, augment: Option<AugmentId>, speed: f64, range: f64,
        },
        /// An augment's projectile came to the end of its range.
        ProjectileSpent = "projectile_spent" { ability: AbilityId, augment: AugmentId },
        /// The character's montage is frozen for `duration`.
        Hitstop = "hitstop" { duration: Time },
        /// A transition matched, and waits for its fire time.
        TransitionQueued = "transition_queued" { transition: TransitionRef },
        /// A queued transition will not fire.
        TransitionDropped = "transition_dropped" { transition: TransitionRef, reason: Reason },
        /// A transition fires; what that does follows.
        TransitionFired = "transition_fired" { transition: TransitionRef },
        /// A combo began.
        ComboStarted = "combo_started" { combo: ComboId },
        /// A combo reached an end node.
        ComboCompleted = "combo_completed" { combo: ComboId },
        /// A combo ended short of an end node.
        ComboReset = "combo_reset" { combo: ComboId, reason: ResetReason },
        /// The combo keeps its place through a movement cancel or a dodge.
        ChainKept = "chain_kept" {},
        /// A step became the current one.
        StepEntered = "step_entered" { combo: ComboId, step: NodeId },
        /// The current step was left.
        StepExited = "step_exited" { combo: ComboId, step: NodeId },
        /// A step announced one of its tags.
        StepEvent = "step_event" { combo: ComboId, step: NodeId, tag: TagId },
        /// A phase began. Its tag is already on the character.
        PhaseEntered = "phase_entered" { phase: Phase },
        /// A phase ended. Its tag is already off.
        PhaseExited = "phase_exited" { phase: Phase },
        /// A wind-up began.
        ChargeStarted = "charge_started" { input: InputId },
        /// A progress update found a new level: play its cues at the socket.
        ChargeLevel = "charge_level" {
            level: usize, previous: usize, effect: Option<TagId>, audio: Option<TagId>, socket: Option<LabelId>,
        },
        /// A wind-up was let go. It is `charged` unless it was a tap.
        ChargeReleased = "charge_released" { held: Time, charged: bool, level: usize },
        /// A wind-up was abandoned.
        ChargeCancelled = "charge_cancelled" {},
        /// A released wind-up swung nothing, since this ability's gates failed.
        SwingRefused = "swing_refused" { ability: AbilityId, reason: Reason },
        /// An augment was equipped, restacked, refreshed or brought along by the combo.
        AugmentEquipped = "augment_equipped" { ability: AbilityId, augment: AugmentId, pool: Pool, stacks: u32 },
        /// An augment found no free slot, or is `excluded_by` one that is there.
        AugmentRefused = "augment_refused" {
            ability: AbilityId, augment: AugmentId, pool: Pool, excluded_by: Option<AugmentId>,
        },
        /// An augment came off.
        AugmentRemoved = "augment_removed" { ability: AbilityId, augment: AugmentId, pool: Pool, reason: RemovalReason },
        /// A grant's condition did not hold, so its augments were not granted. `grant` is its place in the list.
        GrantWithheld = "grant_withheld" { transition: TransitionRef, grant: usize },
        /// An event group passed its gates, or a listener reached its threshold, on the event `tag`.
        AugmentTriggered = "augment_triggered" { ability: AbilityId, augment: AugmentId, tag: TagId },
        /// An augment damaged a target.
        AugmentDamage = "augment_damage" {
            ability: AbilityId, augment: AugmentId, damage: f64, poise: f64, critical: bool, target: TargetId,
        },
        /// A target lost Health to a tick of an `effect`, or else to an augment's change of that attribute. `ability`
        /// and `augment` are what caused it. It is reported only with combat events on, or while explaining.
        EffectDamage = "effect_damage" {
            ability: Option<AbilityId>, augment: Option<AugmentId>, effect: Option<EffectId>, damage: f64,
            target: TargetId,
        },
        /// What one part of an augment did, and why. It is reported only after [`Actor::explain`](crate::Actor::explain).
        AugmentVerdict = "augment_verdict" { ability: AbilityId, augment: AugmentId, verdict: AugmentVerdict },
        /// An augment asks the game to do something of its own, once for each of its targets.
        AugmentAction = "augment_action" {
            ability: AbilityId, augment: AugmentId, name: LabelId, magnitude: f64, target: Option<TargetId>,
        },
        /// Augments kept broadcasting to each other, and were stopped at the event `tag`.
        BroadcastLoop = "broadcast_loop" { ability: AbilityId, tag: TagId },
        /// An effect was applied or restarted.
        EffectApplied = "effect_applied" { effect: EffectId, target: Option<TargetId> },
        /// An effect on the character ran out or was removed.
        EffectEnded = "effect_ended" { effect: EffectId },
        /// A timed tag was applied.
        TagApplied = "tag_applied" { tag: TagId, duration: Time, target: Option<TargetId> },
        /// One of the character's attributes changed.
        AttributeChanged = "attribute_changed" { attribute: AttributeId, from: f64, to: f64 },
        /// The character was hit. `defence` is the tag that changed the hit, and `attacker` is there if the game said.
        /// `poise` and `knockback` are what got through, if any did.
        HitTaken = "hit_taken" {
            damage: f64, flinched: bool, defence: Option<TagId>, attacker: Option<TargetId>, poise: Option<f64>,
            knockback: Option<f64>,
        },
        /// Push the character `distance` metres away from the attacker. It starts `after` this long, which is the
        /// hitstop, and takes `duration`.
        KnockedBack = "knocked_back" { distance: f64, after: Time, duration: Time, attacker: Option<TargetId> },
        /// The character's Poise reached 0, and it is staggered for `duration`. `ability` is the attacker's.
        PoiseBroken = "poise_broken" { duration: Time, attacker: Option<TargetId>, ability: Option<AbilityId> },
        /// In a fight, an effect that the attacker's `ability` or `augment` put on the character took Health from it.
        TickTaken = "tick_taken" {
            effect: EffectId, damage: f64, killed: bool, ability: Option<AbilityId>, augment: Option<AugmentId>,
            attacker: TargetId,
        },
        /// The character's Health reached 0.
        Died = "died" {},
        /// The character came back.
        Respawned = "respawned" {},
        /// The character changed weapon or hand.
        WeaponChanged = "weapon_changed" { weapon: Option<WeaponId>, hand: Option<TagId> },
        /// The game asked for an activation, a combo or a transition that the rules do not allow now.
        RequestRefused = "request_refused" { reason: Reason },
        /// A client asks its server, under this prediction key, for what follows.
        Predicted = "predicted" { key: u32 },
        /// A server takes a client's request, which had stopped being valid this much earlier if it is `late`.
        RequestAccepted = "request_accepted" { key: u32, late: Option<Time> },
        /// A server refuses a client's request. The client reports it too, when it hears.
        RequestRejected = "request_rejected" { key: u32, reason: Reason },
        /// A client takes the server's character, because of the rejection of `key` or else of a difference. The
        /// events that follow close and open what differs; read the montage's position from the character.
        RolledBack = "rolled_back" { key: Option<u32> },
    }
}
