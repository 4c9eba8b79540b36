//! The project's settings, compiled.

use super::effect::ApplicationDef;
use super::names::Names;
use crate::assets::{Clock, Settings};
use crate::{InputId, TagId, Time};

#[derive(Debug)]
pub(crate) struct SettingsDef {
    pub buffer: Time,
    pub chord_grace: Time,
    pub clock: Clock,
    pub combat_events: bool,
    /// The inputs, by id: the catalog is interned before anything else that names an input.
    pub inputs: Vec<InputDef>,
    pub defences: Vec<DefenceDef>,
}

#[derive(Debug)]
pub(crate) struct InputDef {
    pub tag: TagId,
    pub native: bool,
}

#[derive(Debug)]
pub(crate) struct DefenceDef {
    pub tag: TagId,
    pub damage: f64,
    pub flinch: bool,
    pub applies: Vec<ApplicationDef>,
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
                inputs.push(InputDef { tag: names.intern(&input.tag), native: input.native });
            }
        }
        let defences = settings.defences.iter().map(|defence| DefenceDef {
            tag: names.intern(&defence.tag),
            damage: defence.damage,
            flinch: defence.flinch,
            applies: ApplicationDef::compile_all(&defence.applies, names),
        });
        Self {
            buffer: settings.buffer_ttl.max(Time::ZERO),
            chord_grace: settings.chord_grace.max(Time::ZERO),
            clock: settings.clock,
            combat_events: settings.combat_events,
            inputs,
            defences: defences.collect(),
        }
    }

    pub fn input_tag(&self, input: InputId) -> Option<TagId> {
        self.inputs.get(input.index()).map(|input| input.tag)
    }
}
