//! The events that tell a game how a rollback has changed its character.

use crate::actor::in_progress::ActiveAbility;
use crate::actor::montage::root_motion_started;
use crate::actor::state::State;
use crate::effects::Effects;
use crate::{EquippedAugment, EventKind, Library, RemovalReason, ResetReason};

/// Something that is in progress on a character, as the event that opens it and the one that closes it.
struct Span {
    opening: EventKind,
    closing: EventKind,
}

/// Reports the differences, closing from the inside out and opening from the outside in.
pub(super) fn emit_differences(library: &Library, old: &State, new: &State, emit: &mut impl FnMut(EventKind)) {
    // Every field is named, so that a new one does not compile until it is reported or is said to need no event.
    let State {
        effects,
        attributes,
        weapon,
        hand,
        // `open_spans` reads these.
        active_abilities: _,
        active_combo: _,
        phases: _,
        wind_up: _,
        // These are read through `equipped_augments` and `is_dead`.
        instances: _,
        life: _,
        // No event tells of these, or none that a game must undo.
        character: _,
        seed: _,
        now: _,
        local_time: _,
        combo_time: _,
        clock: _,
        is_idle: _,
        controls: _,
        game_tags: _,
        grants: _,
        reeling: _,
        shared: _,
        explains: _,
        opener: _,
        candidates: _,
        queued: _,
        kept_until: _,
        observation: _,
        activation_count: _,
        roll_count: _,
        last_ability_finished: _,
        ignores_window_overrides: _,
        swap_changes: _,
        plan: _,
        turn: _,
        target_buffer: _,
        recorder: _,
    } = new;
    let old_spans = open_spans(library, old);
    let new_spans = open_spans(library, new);
    let shared = old_spans.iter().zip(&new_spans).take_while(|(old, new)| old.closing == new.closing).count();

    for span in old_spans[shared..].iter().rev() {
        emit(span.closing);
    }
    emit_augment_differences(library, old, new, emit);
    emit_effect_differences(&old.effects, effects, emit);
    for (attribute, to) in attributes.iter() {
        let from = old.attributes.get(attribute).unwrap_or(0.0);
        if from != to {
            emit(EventKind::AttributeChanged { attribute, from, to });
        }
    }
    if old.weapon != *weapon || old.hand != *hand {
        emit(EventKind::WeaponChanged { weapon: *weapon, hand: *hand });
    }
    if old.is_dead() != new.is_dead() {
        emit(if new.is_dead() { EventKind::Died {} } else { EventKind::Respawned {} });
    }
    for span in &new_spans[shared..] {
        emit(span.opening);
    }
}

fn emit_augment_differences(library: &Library, old: &State, new: &State, emit: &mut impl FnMut(EventKind)) {
    let before: Vec<_> = old.equipped_augments(library).collect();
    let after: Vec<_> = new.equipped_augments(library).collect();
    for &EquippedAugment { ability, augment, pool, .. } in &before {
        let is_kept = after.iter().any(|kept| kept.ability == ability && kept.augment == augment && kept.pool == pool);
        if !is_kept {
            emit(EventKind::AugmentRemoved { ability, augment, pool, reason: RemovalReason::RolledBack });
        }
    }
    for &EquippedAugment { ability, augment, pool, stacks, .. } in after.iter().filter(|it| !before.contains(it)) {
        emit(EventKind::AugmentEquipped { ability, augment, pool, stacks });
    }
}

fn emit_effect_differences(old: &Effects, new: &Effects, emit: &mut impl FnMut(EventKind)) {
    for effect in old.distinct().filter(|&effect| !new.contains(effect)) {
        emit(EventKind::EffectEnded { effect });
    }
    for effect in new.distinct().filter(|&effect| !old.contains(effect)) {
        emit(EventKind::EffectApplied { effect, target: None });
    }
}

/// What is in progress on a character, from the outside in.
fn open_spans(library: &Library, state: &State) -> Vec<Span> {
    let mut spans = Vec::new();
    for active in state.active_abilities.iter().filter(|active| active.in_background) {
        push_ability_spans(library, state, active, &mut spans);
    }
    if let Some(combo) = state.active_combo.map(|active| active.combo) {
        let closing = EventKind::ComboReset { combo, reason: ResetReason::RolledBack };
        spans.push(Span { opening: EventKind::ComboStarted { combo }, closing });
    }
    if let Some(playing) = state.playing() {
        push_ability_spans(library, state, playing, &mut spans);
    }
    if let Some(active) = state.active_combo {
        let combo = active.combo;
        let step = active.step(library).node;
        spans.push(Span {
            opening: EventKind::StepEntered { combo, step },
            closing: EventKind::StepExited { combo, step },
        });
    }
    if let Some(phase) = state.phases.and_then(|phases| phases.current) {
        spans.push(Span { opening: EventKind::PhaseEntered { phase }, closing: EventKind::PhaseExited { phase } });
    }
    if let Some(wind_up) = &state.wind_up {
        let opening = EventKind::ChargeStarted { input: wind_up.input };
        spans.push(Span { opening, closing: EventKind::ChargeCancelled {} });
    }
    spans
}

fn push_ability_spans(library: &Library, state: &State, active: &ActiveAbility, spans: &mut Vec<Span>) {
    let ability = active.ability;
    let def = &library.abilities[ability];
    spans.push(Span {
        opening: EventKind::ability_activated(ability, active.rate, active.in_background),
        closing: EventKind::AbilityEnded { ability, cancelled: true },
    });
    for &window in &active.open_windows {
        let tag = def.window_tags[window as usize];
        spans.push(Span {
            opening: EventKind::MontageWindowOpened { ability, tag },
            closing: EventKind::MontageWindowClosed { ability, tag },
        });
    }
    if let Some(motion) = def.root_motion.as_ref().filter(|_| active.has_root_motion) {
        let time_left = active.time_of(motion.at + motion.duration) - state.local_time;
        spans.push(Span {
            opening: root_motion_started(ability, motion, time_left),
            closing: EventKind::RootMotionStopped { ability, cancelled: true },
        });
    }
}
