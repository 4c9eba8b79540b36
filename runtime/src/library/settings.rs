//! The project's settings, compiled.

use super::effect::ApplicationDef;
use super::names::Names;
use super::query::TagFilter;
use crate::assets::{Clock, Defence, DefenceKind, Settings};
use crate::geometry::{Wedge, metres};
use crate::{InputId, TagId, Time};

#[derive(Debug)]
pub(crate) struct SettingsDef {
    pub buffer: Time,
    pub chord_grace: Time,
    pub clock: Clock,
    pub combat_events: bool,
    /// How many metres a second one unit of root motion is.
    pub metres_a_unit: f64,
    /// The inputs, by id: the catalog is interned before anything else that names an input.
    pub inputs: Vec<InputDef>,
    pub defences: Vec<DefenceDef>,
}

#[derive(Debug)]
pub(crate) struct InputDef {
    pub tag: TagId,
    /// The same as a filter.
    pub filter: TagFilter,
    pub native: bool,
}

#[derive(Debug)]
pub(crate) struct DefenceDef {
    pub tag: TagId,
    pub kind: DefenceKind,
    pub wedge: Wedge,
    /// These three are the shares that get through.
    pub damage: f64,
    pub poise: f64,
    pub knockback: f64,
    pub flinch: bool,
    pub applies: Vec<ApplicationDef>,
}

impl DefenceDef {
    fn compile(defence: &Defence, names: &mut Names) -> Self {
        let kind = defence.kind();
        let flinch = defence.flinch && !defence.block;
        Self {
            tag: names.intern(&defence.tag),
            kind,
            wedge: Wedge::of_degrees(defence.arc),
            damage: defence.damage,
            poise: defence.poise.unwrap_or(if kind.stops_blow() { 0.0 } else { 1.0 }),
            knockback: defence.knockback.unwrap_or(if flinch { 1.0 } else { 0.0 }),
            flinch,
            applies: ApplicationDef::compile_all(&defence.applies, names),
        }
    }
}

impl SettingsDef {
    pub(super) fn compile(settings: &Settings, names: &mut Names) -> Self {
        // The catalog's spelling of a tag is the one that events show.
        for declaration in &settings.tags {
            names.intern(&declaration.tag);
        }
        names.intern_all(&settings.attributes);
        let mut inputs = Vec::new();
        for input in &settings.inputs {
            if names.intern(&input.id).index() == inputs.len() {
                let tag = names.intern(&input.tag);
                inputs.push(InputDef { tag, filter: TagFilter::of(tag), native: input.native });
            }
        }
        let defences = settings.defences.iter().map(|defence| DefenceDef::compile(defence, names));
        let units = settings.root_motion_units;
        Self {
            buffer: settings.buffer_ttl.max(Time::ZERO),
            chord_grace: settings.chord_grace.max(Time::ZERO),
            clock: settings.clock,
            combat_events: settings.combat_events,
            metres_a_unit: if units > 0.0 { metres(1.0 / units) } else { 0.0 },
            inputs,
            defences: defences.collect(),
        }
    }

    #[inline]
    pub fn input_tag(&self, input: InputId) -> Option<TagId> {
        self.inputs.get(input.index()).map(|input| input.tag)
    }
}
