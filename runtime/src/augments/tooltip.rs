//! Tooltips: finding the `{Token}`s of a template, and filling in their live values.

use std::ops::Range;

use super::generated_tooltip::{TemplateWriter, ValueSource};
use super::{AbilityView, BoundTo, Properties};
use crate::Error;
use crate::assets::{Augment, Pool};
use crate::library::augment::{NO_BLOW, at_level};
use crate::number::finite;

/// One number that an augment's tooltip can show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TooltipToken {
    /// What stands between the braces.
    pub name: String,
    /// Its live value.
    pub value: f64,
    /// Where that came from.
    pub bound_to: BoundTo,
}

const LEVEL: &str = "Level";
const STACKS: &str = "Stacks";

impl Augment {
    /// The tooltip's template as it is generated, with any lines that the designer overrode. The augment's own
    /// `description` replaces it.
    pub fn generated_tooltip(&self) -> String {
        TemplateWriter::describe(self, None).lines.join("\n")
    }

    /// The tokens that its tooltip may use, beside the tags of properties. A repeated name is numbered from 2.
    pub fn tooltip_tokens(&self) -> Vec<String> {
        let numbers = TemplateWriter::describe(self, None).numbers.into_iter().map(|number| number.token);
        [LEVEL, STACKS].map(String::from).into_iter().chain(numbers).collect()
    }

    /// Where each token's name lies in a template. `{Name}` is a number, `{Name%}` a percentage, and `{+Name}` and
    /// `{+Name%}` always show a sign.
    pub fn tokens_in(template: &str) -> impl Iterator<Item = Range<usize>> {
        placeholders(template).map(|placeholder| placeholder.name)
    }
}

/// One `{Token}` in a template.
struct Placeholder {
    whole: Range<usize>,
    name: Range<usize>,
    signed: bool,
    percent: bool,
}

impl Placeholder {
    /// Reads the placeholder whose opening brace is at `start`, unless another brace opens before it closes.
    fn at(template: &str, start: usize) -> Option<Self> {
        let inner_start = start + 1;
        let inner_end = inner_start + template[inner_start..].find(['{', '}'])?;
        if !template[inner_end..].starts_with('}') {
            return None;
        }
        let inner = &template[inner_start..inner_end];
        let signed = inner.starts_with('+');
        let percent = inner.ends_with('%');
        let name = inner_start + usize::from(signed)..inner_end - usize::from(percent);
        Some(Self { whole: start..inner_end + 1, name, signed, percent })
    }

    /// Writes a value to two decimals.
    fn format(&self, value: f64) -> String {
        let hundredths = finite(value * if self.percent { 10_000.0 } else { 100.0 }).round();
        // Adding 0 turns a negative zero into a plain one.
        let shown = hundredths / 100.0 + 0.0;
        let sign = if self.signed && shown >= 0.0 { "+" } else { "" };
        let unit = if self.percent { "%" } else { "" };
        format!("{sign}{shown}{unit}")
    }
}

fn placeholders(template: &str) -> impl Iterator<Item = Placeholder> {
    template.match_indices('{').filter_map(|(start, _)| Placeholder::at(template, start))
}

impl AbilityView<'_> {
    /// The live value of each token of an augment's tooltip. One that is not equipped is shown with one stack.
    pub fn tooltip_tokens(&self, augment: &str) -> Result<Vec<TooltipToken>, Error> {
        let library = self.library;
        let instance = &*self.instance;
        let id = library.require(augment)?;
        let asset = &library.bundle().augments[augment];
        let equipped = self.augments().filter(|equipped| equipped.augment == id).max_by_key(|equipped| equipped.stacks);
        let level = equipped.map_or(asset.level, |equipped| equipped.level);
        let stacks = equipped.map_or(1, |equipped| equipped.stacks);
        let declared = &library.abilities[instance.ability].properties;
        let first_pass =
            Properties::pass(declared, instance.cached_level, &instance.ranked_augments(library), NO_BLOW, None);

        let counts = [(LEVEL, level), (STACKS, stacks)].map(|(name, count)| TooltipToken {
            name: name.into(),
            value: count.into(),
            bound_to: BoundTo::Nothing,
        });
        let numbers = TemplateWriter::describe(asset, None).numbers.into_iter().map(|number| {
            let binding = &number.bindable.0;
            let properties = if number.source == ValueSource::FirstPass { &first_pass } else { &instance.properties };
            let bind = binding.bind.as_ref().and_then(|tag| library.id(tag));
            TooltipToken {
                name: number.token,
                value: bind
                    .and_then(|tag| properties.get(tag))
                    .unwrap_or_else(|| finite(at_level(binding.value, binding.per_level, level))),
                bound_to: match bind {
                    Some(key) if number.source == ValueSource::Blackboard => BoundTo::Blackboard(key),
                    _ => BoundTo::among(bind, properties),
                },
            }
        });
        Ok(counts.into_iter().chain(numbers).collect())
    }

    /// An augment's tooltip with live values. A token that names nothing is left as it stands.
    pub fn tooltip(&self, augment: &str) -> Result<String, Error> {
        let tokens = self.tooltip_tokens(augment)?;
        let asset = &self.library.bundle().augments[augment];
        let generated = TemplateWriter::describe(asset, Some(self.library));
        let template =
            if asset.description.is_empty() { generated.lines.join("\n") } else { asset.description.clone() };
        let value_of = |name: &str| {
            let token = tokens.iter().find(|token| token.name.eq_ignore_ascii_case(name));
            token.map(|token| token.value).or_else(|| self.property(name)).or_else(|| self.declared_base(name))
        };
        let mut text = String::new();
        let mut copied_to = 0;
        for placeholder in placeholders(&template) {
            let name = &template[placeholder.name.clone()];
            let display_name = generated.names.iter().find(|(token, _)| token == name).map(|&(_, name)| name.into());
            let Some(filling) = display_name.or_else(|| Some(placeholder.format(value_of(name)?))) else { continue };
            text += &template[copied_to..placeholder.whole.start];
            text += &filling;
            copied_to = placeholder.whole.end;
        }
        Ok(text + &template[copied_to..])
    }

    /// An augment's tooltip as it would be one level higher, or with one more stack.
    pub fn next_level_tooltip(&self, augment: &str) -> Result<String, Error> {
        let id = self.library.require(augment)?;
        let mut raised = self.clone();
        if self.augments().all(|equipped| equipped.augment != id) {
            raised.equip(augment, Pool::Shared)?;
        }
        let instance = raised.instance.to_mut();
        for equipped in instance.augments.iter_mut().filter(|equipped| equipped.augment == id) {
            equipped.stacks = equipped.stacks.saturating_add(1);
        }
        instance.rebuild_properties(self.library);
        raised.tooltip(augment)
    }

    /// The base of a property that this ability lacks for now, as the first augment to declare it has it.
    fn declared_base(&self, property: &str) -> Option<f64> {
        let mut declarations = self.library.bundle().augments.values().flat_map(|augment| &augment.properties);
        declarations.find(|(tag, _)| tag.eq_ignore_ascii_case(property)).map(|(_, declared)| declared.base)
    }
}
