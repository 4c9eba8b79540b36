//! The template that is generated for an augment's tooltip: a line for each mutation, event group and listener.

use crate::assets::{
    Action, Augment, Bindable, EventGroup, Gate, Listener, ListenerKind, Mutation, Operation, Recipient,
};
use crate::builtin;

/// Where a bound number is read from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueSource {
    FirstPass,
    Cache,
    Blackboard,
}

/// A number of an augment, and the token that stands for it.
pub(super) struct NamedNumber<'a> {
    word: &'static str,
    pub token: String,
    pub bindable: &'a Bindable,
    pub source: ValueSource,
}

/// Writes an augment's template line by line, and names its numbers on the way.
#[derive(Default)]
pub(super) struct TemplateWriter<'a> {
    pub lines: Vec<String>,
    pub numbers: Vec<NamedNumber<'a>>,
    /// The keys on the blackboard at this point of a group. Outside a group there is none.
    blackboard: Option<Vec<&'a str>>,
}

impl<'a> TemplateWriter<'a> {
    pub fn describe(augment: &'a Augment) -> Self {
        let mut writer = Self::default();
        for mutation in &augment.mutations {
            writer.mutation(mutation);
        }
        for group in &augment.events {
            writer.group(group);
        }
        for listener in &augment.listeners {
            writer.listener(listener);
        }
        writer
    }

    fn mutation(&mut self, mutation: &'a Mutation) {
        let target = match mutation {
            Mutation::Property { target, .. } => words(target),
            Mutation::Attribute { target, .. } => words(target),
        };
        let (Mutation::Property { op, magnitude, description, .. }
        | Mutation::Attribute { op, magnitude, description, .. }) = mutation;
        let token = self.token("Magnitude", magnitude, ValueSource::FirstPass);
        let line = match op {
            Operation::Additive => format!("{{+{token}}} {target}"),
            Operation::Multiplicative => format!("{{+{token}%}} {target}"),
            Operation::Override => format!("Sets {target} to {{{token}}}"),
        };
        self.line(description, line);
    }

    fn group(&mut self, group: &'a EventGroup) {
        self.blackboard = Some(vec![builtin::MAGNITUDE]);
        let gates: String = group.gates.iter().map(|gate| format!(", {}", self.gate(gate))).collect();
        let actions = self.actions(&group.actions);
        self.line(&group.description, format!("On {}{gates}: {actions}", event_words(&group.on)));
        self.blackboard = None;
    }

    fn listener(&mut self, listener: &'a Listener) {
        let threshold = self.number("Threshold", &listener.threshold);
        let event = event_words(&listener.on);
        let actions = self.actions(&listener.actions);
        let line = match listener.kind {
            ListenerKind::EveryNth => format!("On {event}, once in {threshold} times: {actions}"),
            ListenerKind::Accumulate => format!("On {event}, for every {threshold} in total: {actions}"),
        };
        self.line(&listener.description, line);
    }

    fn line(&mut self, authored: &str, generated: String) {
        self.lines.push(if authored.is_empty() { generated } else { authored.into() });
    }

    fn token(&mut self, word: &'static str, bindable: &'a Bindable, source: ValueSource) -> String {
        let earlier = self.numbers.iter().filter(|number| number.word == word).count();
        let token = if earlier == 0 { word.into() } else { format!("{word}{}", earlier + 1) };
        let is_on_blackboard =
            bindable.0.bind.as_ref().is_some_and(|bind| {
                self.blackboard.iter().flatten().any(|key| key.to_lowercase() == bind.to_lowercase())
            });
        let source = if is_on_blackboard { ValueSource::Blackboard } else { source };
        self.numbers.push(NamedNumber { word, token: token.clone(), bindable, source });
        token
    }

    /// The number's place in a line: its token, or words for one that is known only when the group runs.
    fn number(&mut self, word: &'static str, bindable: &'a Bindable) -> String {
        let token = self.token(word, bindable, ValueSource::Cache);
        match (&bindable.0.bind, self.numbers.last()) {
            (Some(key), Some(NamedNumber { source: ValueSource::Blackboard, .. })) => format!("({})", words(key)),
            _ => format!("{{{token}}}"),
        }
    }

    fn gate(&mut self, gate: &'a Gate) -> String {
        match gate {
            Gate::Chance { chance, .. } => {
                format!("with a {{{}%}} chance", self.token("Chance", chance, ValueSource::Cache))
            }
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

    fn actions(&mut self, actions: &'a [Action]) -> String {
        let phrases: Vec<_> = actions.iter().filter_map(|action| self.action(action)).collect();
        if phrases.is_empty() { "nothing".into() } else { phrases.join(", ") }
    }

    /// Names an action's numbers, and returns its phrase unless a player need not know of it.
    fn action(&mut self, action: &'a Action) -> Option<String> {
        let on_whom = |on: &Recipient| if *on == Recipient::Target { " on the target" } else { "" };
        match action {
            Action::FindTargets { max_targets, radius, .. } => {
                let max_targets = self.number("MaxTargets", max_targets);
                let radius = self.number("Radius", radius);
                self.note_blackboard_key(builtin::TARGET_COUNT);
                Some(format!("find up to {max_targets} within {radius}"))
            }
            Action::DealDamage { damage, poise, .. } => {
                let damage = self.number("Damage", damage);
                self.number("Poise", poise);
                self.note_blackboard_key(builtin::DAMAGE_DEALT);
                Some(format!("deal {damage} damage"))
            }
            Action::ChangeAttribute { on, attribute, amount, .. } => {
                let signed_amount = self.number("Amount", amount).replace('{', "{+");
                Some(format!("{signed_amount} {}{}", words(attribute), on_whom(on)))
            }
            Action::ApplyEffect { on, effect, magnitude, seconds, .. } => {
                self.number("Magnitude", magnitude);
                self.number("Seconds", seconds);
                Some(format!("apply {}{}", words(effect), on_whom(on)))
            }
            Action::Write { key, value, times, .. } => {
                self.number("Value", value);
                self.number("Times", times);
                self.note_blackboard_key(key);
                None
            }
            Action::Broadcast { event, magnitude, .. } => {
                self.number("Magnitude", magnitude);
                Some(format!("trigger {}", event_words(event)))
            }
            Action::Custom { name, magnitude, .. } => {
                self.number("Magnitude", magnitude);
                Some(words(name))
            }
        }
    }

    fn note_blackboard_key(&mut self, key: &'a str) {
        if let Some(keys) = &mut self.blackboard {
            keys.push(key);
        }
    }
}

/// An event as a player would say it, to follow "on".
fn event_words(event: &str) -> String {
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
