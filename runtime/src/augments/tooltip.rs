//! Tooltips: a template generated from an augment, and the live values of its `{Token}`s.

use std::ops::Range;

use super::{AbilityView, BoundTo};
use crate::assets::{Action, Augment, Bindable, Gate, ListenerKind, Mutation, Operation, Recipient};
use crate::library::augment::at_level;
use crate::number::finite;
use crate::{Error, builtin};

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
        Writer::describe(self).lines.join("\n")
    }

    /// The tokens that its tooltip may use, beside the tags of properties. A repeated name is numbered from 2.
    pub fn tooltip_tokens(&self) -> Vec<String> {
        let numbers = Writer::describe(self).numbers.into_iter().map(|number| number.token);
        [LEVEL, STACKS].map(String::from).into_iter().chain(numbers).collect()
    }

    /// Where each token's name lies in a template. `{Name}` is a number, `{Name%}` a percentage, and `{+Name}` and
    /// `{+Name%}` always show a sign.
    pub fn tokens_in(template: &str) -> impl Iterator<Item = Range<usize>> {
        placeholders(template).map(|placeholder| placeholder.name)
    }
}

struct Placeholder {
    whole: Range<usize>,
    name: Range<usize>,
    signed: bool,
    percent: bool,
}

fn placeholders(template: &str) -> impl Iterator<Item = Placeholder> {
    template.match_indices('{').filter_map(|(start, _)| {
        let rest = &template[start + 1..];
        let inner = &rest[..rest.find(['{', '}']).filter(|&end| rest[end..].starts_with('}'))?];
        let (signed, percent) = (inner.starts_with('+'), inner.ends_with('%'));
        let end = start + 1 + inner.len();
        Some(Placeholder {
            whole: start..end + 1,
            name: start + 1 + usize::from(signed)..end - usize::from(percent),
            signed,
            percent,
        })
    })
}

impl AbilityView<'_> {
    /// The live value of each token of an augment's tooltip. One that is not equipped is shown with one stack.
    pub fn tooltip_tokens(&self, augment: &str) -> Result<Vec<TooltipToken>, Error> {
        let (library, instance) = (self.library, &*self.instance);
        let id = library.require(augment)?;
        let asset = &library.bundle().augments[augment];
        let equipped = self.augments().filter(|equipped| equipped.augment == id).max_by_key(|equipped| equipped.stacks);
        let (level, stacks) = equipped.map_or((asset.level, 1), |equipped| (equipped.level, equipped.stacks));
        let own = &library.abilities[instance.ability].properties;
        let first = super::Properties::pass(own, instance.cached_level, &instance.sources(library), None);

        let counts = [(LEVEL, level), (STACKS, stacks)].map(|(name, count)| TooltipToken {
            name: name.into(),
            value: count.into(),
            bound_to: BoundTo::Nothing,
        });
        let numbers = Writer::describe(asset).numbers.into_iter().map(|number| {
            let binding = &number.bindable.0;
            let properties = if number.reads == Reads::FirstPass { &first } else { &instance.properties };
            let bind = binding.bind.as_ref().and_then(|tag| library.id(tag));
            TooltipToken {
                name: number.token,
                value: bind
                    .and_then(|tag| properties.get(tag))
                    .unwrap_or_else(|| finite(at_level(binding.value, binding.per_level, level))),
                bound_to: match bind {
                    Some(key) if number.reads == Reads::Blackboard => BoundTo::Blackboard(key),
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
        let template = if asset.description.is_empty() { asset.generated_tooltip() } else { asset.description.clone() };
        let (mut text, mut done) = (String::new(), 0);
        for Placeholder { whole, name, signed, percent } in placeholders(&template) {
            let name = &template[name];
            let token = tokens.iter().find(|token| token.name.eq_ignore_ascii_case(name));
            let Some(value) = token.map(|token| token.value).or_else(|| self.property(name)) else { continue };
            // Adding 0 turns a negative zero into a plain one.
            let shown = finite(value * if percent { 10_000.0 } else { 100.0 }).round() / 100.0 + 0.0;
            text += &template[done..whole.start];
            text +=
                &format!("{}{shown}{}", if signed && shown >= 0.0 { "+" } else { "" }, if percent { "%" } else { "" });
            done = whole.end;
        }
        Ok(text + &template[done..])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reads {
    FirstPass,
    Cache,
    Blackboard,
}

struct NamedNumber<'a> {
    word: &'static str,
    token: String,
    bindable: &'a Bindable,
    reads: Reads,
}

#[derive(Default)]
struct Writer<'a> {
    lines: Vec<String>,
    numbers: Vec<NamedNumber<'a>>,
    /// The keys on the blackboard at this point of a group.
    blackboard: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    fn describe(augment: &'a Augment) -> Self {
        let mut writer = Self::default();
        for mutation in &augment.mutations {
            let (target, op, magnitude, description) = match mutation {
                Mutation::Property { target, op, magnitude, description, .. } => {
                    (target.as_str(), op, magnitude, description)
                }
                Mutation::Attribute { target, op, magnitude, description, .. } => {
                    (target.as_str(), op, magnitude, description)
                }
            };
            let (token, target) = (writer.token("Magnitude", magnitude, Reads::FirstPass), words(target));
            let line = match op {
                Operation::Additive => format!("{{+{token}}} {target}"),
                Operation::Multiplicative => format!("{{+{token}%}} {target}"),
                Operation::Override => format!("Sets {target} to {{{token}}}"),
            };
            writer.line(description, line);
        }
        for group in &augment.events {
            writer.blackboard = vec![builtin::MAGNITUDE];
            let gates: String = group.gates.iter().map(|gate| format!(", {}", writer.gate(gate))).collect();
            let actions = writer.actions(&group.actions, true);
            writer.line(&group.description, format!("On {}{gates}: {actions}", occasion(&group.on)));
        }
        writer.blackboard.clear();
        for listener in &augment.listeners {
            let (threshold, occasion) = (writer.number("Threshold", &listener.threshold), occasion(&listener.on));
            let actions = writer.actions(&listener.actions, false);
            let line = match listener.kind {
                ListenerKind::EveryNth => format!("On {occasion}, once in {threshold} times: {actions}"),
                ListenerKind::Accumulate => format!("On {occasion}, for every {threshold} in total: {actions}"),
            };
            writer.line(&listener.description, line);
        }
        writer
    }

    fn line(&mut self, authored: &str, generated: String) {
        self.lines.push(if authored.is_empty() { generated } else { authored.into() });
    }

    fn token(&mut self, word: &'static str, bindable: &'a Bindable, reads: Reads) -> String {
        let earlier = self.numbers.iter().filter(|number| number.word == word).count();
        let token = if earlier == 0 { word.into() } else { format!("{word}{}", earlier + 1) };
        let written = bindable
            .0
            .bind
            .as_ref()
            .is_some_and(|bind| self.blackboard.iter().any(|key| key.to_lowercase() == bind.to_lowercase()));
        self.numbers.push(NamedNumber {
            word,
            token: token.clone(),
            bindable,
            reads: if written { Reads::Blackboard } else { reads },
        });
        token
    }

    /// The number's place in a line: its token, or words for one that is known only when the group runs.
    fn number(&mut self, word: &'static str, bindable: &'a Bindable) -> String {
        let token = self.token(word, bindable, Reads::Cache);
        match (&bindable.0.bind, self.numbers.last()) {
            (Some(key), Some(NamedNumber { reads: Reads::Blackboard, .. })) => format!("({})", words(key)),
            _ => format!("{{{token}}}"),
        }
    }

    fn gate(&mut self, gate: &'a Gate) -> String {
        match gate {
            Gate::Chance { chance, .. } => format!("with a {{{}%}} chance", self.token("Chance", chance, Reads::Cache)),
            Gate::Tags { of: Recipient::Character, .. } => "in the right state".into(),
            Gate::Tags { of: Recipient::Target, .. } => "against a target in the right state".into(),
            Gate::Threshold { attribute, below, threshold, .. } => {
                let subject = attribute.as_ref().map_or("it".into(), |attribute| words(attribute));
                format!(
                    "if {subject} is {} {}",
                    if *below { "below" } else { "at least" },
                    self.number("Threshold", threshold)
                )
            }
            Gate::Cooldown { seconds, .. } => format!("at most every {} s", self.number("Cooldown", seconds)),
        }
    }

    fn actions(&mut self, actions: &'a [Action], has_blackboard: bool) -> String {
        let whose = |on: &Recipient| if *on == Recipient::Target { " on the target" } else { "" };
        let mut parts = Vec::new();
        for action in actions {
            let mut writes = None;
            match action {
                Action::FindTargets { max_targets, radius, .. } => {
                    parts.push(format!(
                        "find up to {} within {}",
                        self.number("MaxTargets", max_targets),
                        self.number("Radius", radius)
                    ));
                    writes = Some(builtin::TARGET_COUNT);
                }
                Action::DealDamage { damage, poise, .. } => {
                    parts.push(format!("deal {} damage", self.number("Damage", damage)));
                    self.number("Poise", poise);
                    writes = Some(builtin::DAMAGE_DEALT);
                }
                Action::ChangeAttribute { on, attribute, amount, .. } => {
                    parts.push(format!(
                        "{} {}{}",
                        self.number("Amount", amount).replace('{', "{+"),
                        words(attribute),
                        whose(on)
                    ));
                }
                Action::ApplyEffect { on, effect, magnitude, seconds, .. } => {
                    parts.push(format!("apply {}{}", words(effect), whose(on)));
                    self.number("Magnitude", magnitude);
                    self.number("Seconds", seconds);
                }
                Action::Write { key, value, times, .. } => {
                    self.number("Value", value);
                    self.number("Times", times);
                    writes = Some(key.as_str());
                }
                Action::Broadcast { event, magnitude, .. } => {
                    parts.push(format!("trigger {}", occasion(event)));
                    self.number("Magnitude", magnitude);
                }
                Action::Custom { name, magnitude, .. } => {
                    parts.push(words(name));
                    self.number("Magnitude", magnitude);
                }
            }
            self.blackboard.extend(writes.filter(|_| has_blackboard));
        }
        if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
    }
}

fn occasion(event: &str) -> String {
    match words(event).as_str() {
        "on effect applying" => "hit".into(),
        "on activate" => "use".into(),
        "on granted" => "equip".into(),
        "on removed" => "removal".into(),
        other => other.trim_start_matches("on ").into(),
    }
}

/// The last part of a name, as lower-case words: `Ability.Property.ChainTargets` is "chain targets".
fn words(name: &str) -> String {
    let mut text = String::new();
    let mut after_lower_case = false;
    for letter in name.rsplit('.').next().unwrap_or(name).replace('_', " ").chars() {
        if letter.is_uppercase() && after_lower_case {
            text.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        text.extend(letter.to_lowercase());
    }
    text
}
