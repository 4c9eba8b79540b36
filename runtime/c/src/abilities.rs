//! One character's instance of an ability: its numbers, its augments and their tooltips.

use std::ffi::c_char;

use combowright_runtime::assets::{Operation, Pool};
use combowright_runtime::{AbilityName, AbilityView, AugmentId, AugmentName, Contribution, EquippedAugment, Library};
use serde::Serialize;

use crate::boundary::{
    CallResult, CwStatus, ListOut, catch_errors, name_of, read_id, read_ref, read_str, read_word, to_json,
    unknown_name, write_out, wrong_role,
};
use crate::character::Role;
use crate::handle::{CwActor, give_text, new_actor, with_character, with_view};
use crate::library::CwLibrary;

/// An ability's numbers, at its level and with its augments.
#[repr(C)]
pub struct CwAbilityStats {
    pub play_rate: f64,
    pub cooldown: i64,
    /// The factors on its hits' damage, on their poise damage, and on its cost.
    pub damage_scale: f64,
    pub poise_scale: f64,
    pub cost_scale: f64,
    pub level: u32,
}

/// An augment on an ability.
#[repr(C)]
pub struct CwAugment {
    pub ability: *const c_char,
    pub augment: *const c_char,
    /// "fixed", "temp" or "shared".
    pub pool: *const c_char,
    pub stacks: u32,
    /// Its level with the stacks counted in.
    pub level: u32,
}

/// What stands in the way of equipping an augment. A shop can offer those for which both are "".
#[repr(C)]
pub struct CwOffer {
    /// An equipped augment that cannot share an ability with it.
    pub excluded_by: *const c_char,
    /// An augment that it requires, and the ability lacks.
    pub missing: *const c_char,
}

/// An adjustment to a number: (value + additive) * (1 + multiplicative).
#[repr(C)]
pub struct CwModifier {
    pub additive: f64,
    pub multiplicative: f64,
}

/// A property of an ability.
#[repr(C)]
pub struct CwProperty {
    pub name: *const c_char,
    /// The augment that declares it, or "" if the ability does.
    pub declared_by: *const c_char,
    /// Its value before any mutation.
    pub base_value: f64,
    pub value: f64,
    /// Its value for a blow at which all of the conditional mutations count.
    pub conditional_value: f64,
}

/// What one mutation of an augment contributes.
#[repr(C)]
pub struct CwMutation {
    /// The property, or the attribute if it `is_of_attribute`.
    pub target: *const c_char,
    pub augment: *const c_char,
    /// "additive", "multiplicative" or "override".
    pub operation: *const c_char,
    pub magnitude: f64,
    pub is_of_attribute: bool,
    /// Whether it counts only for the blows at which its tag queries pass.
    pub is_conditional: bool,
}

/// Abilities with no character, and the augments that have been tried on them.
#[derive(Clone)]
pub(crate) struct Loadout {
    level: u32,
    equipped: Vec<(AbilityName, AugmentName, Pool)>,
}

impl Loadout {
    fn view<'a>(&self, library: &'a Library, ability: &str) -> CallResult<AbilityView<'a>> {
        let mut view = AbilityView::new(library, ability, self.level)?;
        for (_, augment, pool) in self.equipped.iter().filter(|(other, ..)| other.as_str() == ability) {
            view.equip(augment, *pool)?;
        }
        Ok(view)
    }
}

impl CwAugment {
    fn of(equipped: EquippedAugment, library: &Library) -> Self {
        let pool = match equipped.pool {
            Pool::Temp => c"temp",
            Pool::Shared => c"shared",
            _ => c"fixed",
        };
        Self {
            ability: name_of(library, equipped.ability),
            augment: name_of(library, equipped.augment),
            pool: pool.as_ptr(),
            stacks: equipped.stacks,
            level: equipped.level,
        }
    }
}

impl CwMutation {
    fn of(target: *const c_char, contribution: Contribution, library: &Library) -> Self {
        let operation = match contribution.op {
            Operation::Multiplicative => c"multiplicative",
            Operation::Override => c"override",
            _ => c"additive",
        };
        Self {
            target,
            augment: name_of(library, contribution.augment),
            operation: operation.as_ptr(),
            magnitude: contribution.magnitude,
            is_of_attribute: false,
            is_conditional: contribution.conditional,
        }
    }
}

/// Reads an ability of an actor or of a loadout.
unsafe fn read_ability<T>(
    actor: &CwActor,
    ability: *const c_char,
    read: impl FnOnce(&AbilityView<'_>, &Library) -> CallResult<T>,
) -> CallResult<T> {
    let ability = unsafe { read_str(ability) }?;
    if let Ok(character) = actor.resolve().0.character.try_borrow()
        && let Role::Loadout(loadout) = &character.role
    {
        return read(&loadout.view(&character.library, ability)?, &character.library);
    }
    actor.read(|actor| read(&actor.ability(ability)?, actor.library()))
}

unsafe fn with_ability(
    actor: *mut CwActor,
    ability: *const c_char,
    read: impl FnOnce(&AbilityView<'_>, &Library) -> CallResult,
) -> CwStatus {
    catch_errors(|| unsafe { read_ability(read_ref(actor)?, ability, read) })
}

/// Every ability at a level, with no augments and no character, to try augments on: for a shop. The functions that read
/// one ability of an actor read it too. Free it with cw_actor_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_loadout_new(library: *const CwLibrary, level: u32, out: *mut *mut CwActor) -> CwStatus {
    unsafe { new_actor(library, out, |_| Ok(Role::Loadout(Loadout { level, equipped: Vec::new() }.into()))) }
}

/// Puts an augment in the "fixed" or the "temp" pool, and says whether it found a slot and no augment excludes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_loadout_equip(
    loadout: *mut CwActor,
    ability: *const c_char,
    augment: *const c_char,
    pool: *const c_char,
    equipped: *mut bool,
) -> CwStatus {
    unsafe {
        with_character(loadout, |character| {
            write_out(equipped, || {
                let Role::Loadout(loadout) = &mut character.role else { return Err(wrong_role()) };
                let (ability, augment, pool) = (read_str(ability)?, read_str(augment)?, read_word(pool)?);
                let fits = loadout.view(&character.library, ability)?.equip(augment, pool)?;
                if fits {
                    loadout.equipped.push((ability.into(), augment.into(), pool));
                }
                Ok(fits)
            })
        })
    }
}

/// The numbers of one of its abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_ability_stats(
    actor: *mut CwActor,
    ability: *const c_char,
    out: *mut CwAbilityStats,
) -> CwStatus {
    unsafe {
        with_ability(actor, ability, |view, _| {
            let stats = view.stats();
            write_out(out, || {
                Ok(CwAbilityStats {
                    play_rate: stats.play_rate,
                    cooldown: stats.cooldown.flicks(),
                    damage_scale: stats.damage_scale,
                    poise_scale: stats.poise_scale,
                    cost_scale: stats.cost_scale,
                    level: view.level(),
                })
            })
        })
    }
}

/// A property of one of its abilities, with its augments applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_property(
    actor: *mut CwActor,
    ability: *const c_char,
    property: *const c_char,
    out: *mut f64,
) -> CwStatus {
    unsafe {
        with_ability(actor, ability, |view, _| {
            let name = read_str(property)?;
            write_out(out, || view.property(name).ok_or_else(|| unknown_name("property", name)))
        })
    }
}

/// How augments and effects adjust an attribute for one ability alone, with or without the conditional mutations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_modifier(
    actor: *mut CwActor,
    ability: *const c_char,
    attribute: *const c_char,
    with_conditional: bool,
    out: *mut CwModifier,
) -> CwStatus {
    unsafe {
        with_ability(actor, ability, |view, _| {
            let attribute = read_str(attribute)?;
            let modifier =
                if with_conditional { view.conditional_modifier(attribute) } else { view.modifier(attribute) };
            write_out(out, || Ok(CwModifier { additive: modifier.additive, multiplicative: modifier.multiplicative }))
        })
    }
}

/// Every property of one of its abilities. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_properties(
    actor: *mut CwActor,
    ability: *const c_char,
    out: *mut CwProperty,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_ability(actor, ability, |view, library| {
            list.write(view.explain().into_iter().map(|explanation| CwProperty {
                name: name_of(library, explanation.property),
                declared_by: name_of(library, explanation.declared_by),
                base_value: explanation.base,
                value: explanation.value,
                conditional_value: explanation.conditional_value.unwrap_or(explanation.value),
            }))
        })
    }
}

/// Every mutation that an ability's augments make: of its properties, and then of attributes. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_mutations(
    actor: *mut CwActor,
    ability: *const c_char,
    out: *mut CwMutation,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        with_ability(actor, ability, |view, library| {
            let mut mutations = Vec::new();
            for explanation in view.explain() {
                let property = name_of(library, explanation.property);
                mutations.extend(explanation.mutations.into_iter().map(|it| CwMutation::of(property, it, library)));
            }
            for (attribute, contribution) in view.attribute_mutations() {
                let mutation = CwMutation::of(name_of(library, attribute), contribution, library);
                mutations.push(CwMutation { is_of_attribute: true, ..mutation });
            }
            list.write(mutations)
        })
    }
}

/// The augments on one ability, oldest first. With a null ability, those on all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_augments(
    actor: *mut CwActor,
    ability: *const c_char,
    out: *mut CwAugment,
    capacity: usize,
    count: *mut usize,
) -> CwStatus {
    let list = ListOut { out, capacity, count };
    unsafe {
        if ability.is_null() {
            with_view(actor, |actor| list.write(actor.augments().map(|it| CwAugment::of(it, actor.library()))))
        } else {
            with_ability(actor, ability, |view, library| {
                list.write(view.augments().map(|it| CwAugment::of(it, library)))
            })
        }
    }
}

/// What stands in the way of equipping an augment on one of its abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_offer(
    actor: *mut CwActor,
    ability: *const c_char,
    augment: *const c_char,
    out: *mut CwOffer,
) -> CwStatus {
    unsafe {
        with_ability(actor, ability, |view, library| {
            let id: AugmentId = read_id(library, augment)?;
            let excluded_by = name_of(library, view.conflict_with(library.name(id)));
            let missing = name_of(library, view.missing_requirement(library.name(id)));
            write_out(out, || Ok(CwOffer { excluded_by, missing }))
        })
    }
}

/// An augment's tooltip with live values, equipped or not, or as it would be one level higher. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_tooltip(
    actor: *mut CwActor,
    ability: *const c_char,
    augment: *const c_char,
    of_next_level: bool,
    out: *mut *const c_char,
) -> CwStatus {
    unsafe {
        give_text(actor, out, |actor| {
            read_ability(actor, ability, |view, _| {
                let augment = read_str(augment)?;
                Ok(if of_next_level { view.next_level_tooltip(augment)? } else { view.tooltip(augment)? })
            })
        })
    }
}

/// The live value of one token of an augment's tooltip, for a game that words or translates its own. This allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_tooltip_value(
    actor: *mut CwActor,
    ability: *const c_char,
    augment: *const c_char,
    token: *const c_char,
    out: *mut f64,
) -> CwStatus {
    unsafe {
        with_ability(actor, ability, |view, _| {
            let name = read_str(token)?;
            let token = view.tooltip_tokens(read_str(augment)?)?.into_iter().find(|token| token.name == name);
            write_out(out, || token.map(|token| token.value).ok_or_else(|| unknown_name("token", name)))
        })
    }
}

/// An augment as a player reads it on one of its abilities, equipped or not. It is a JSON object: "name", "tooltip",
/// "next_level", and "excluded_by" and "requires", each an augment that stands in its way or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_actor_augment_card(
    actor: *mut CwActor,
    ability: *const c_char,
    augment: *const c_char,
    out: *mut *const c_char,
) -> CwStatus {
    unsafe {
        give_text(actor, out, |actor| {
            read_ability(actor, ability, |view, library| card_json(view, library, read_id(library, augment)?))
        })
    }
}

#[derive(Serialize)]
struct Card<'a> {
    name: String,
    tooltip: String,
    next_level: String,
    excluded_by: Option<&'a str>,
    requires: Option<&'a str>,
}

fn card_json(view: &AbilityView<'_>, library: &Library, id: AugmentId) -> CallResult<String> {
    let augment = library.name(id);
    to_json(&Card {
        name: library.display_name(id),
        tooltip: view.tooltip(augment)?,
        next_level: view.next_level_tooltip(augment)?,
        excluded_by: view.conflict_with(augment).map(|other| library.name(other)),
        requires: view.missing_requirement(augment).map(|other| library.name(other)),
    })
}
