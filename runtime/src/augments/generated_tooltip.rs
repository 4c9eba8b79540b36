//! The template that is generated for an augment's tooltip: a line for each mutation, event group and listener.

use crate::assets::{
    Action, Augment, Bindable, EventGroup, Gate, Listener, ListenerKind, Mutation, Operation, Recipient, TagQuery,
    TagTest,
};
use crate::library::words;
use crate::{EffectName, Library, builtin, kind};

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
    /// Display names, each with the token that stands for it. Braces in a name thus stay as they are.
    pub names: Vec<(String, &'a str)>,
    /// Where display names come from. Without it, ids are put into words.
    library: Option<&'a Library>,
    /// The keys on the blackboard at this point of a group, each with what a player would call its number. Outside a
    /// group there is none.
    blackboard: Option<Vec<(&'a str, String)>>,
}

impl<'a> TemplateWriter<'a> {
    pub fn describe(augment: &'a Augment, library: Option<&'a Library>) -> Self {
        let mut writer = Self { library, ..Self::default() };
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
        let (Mutation::Property { op, magnitude, tags, target_tags, description, .. }
        | Mutation::Attribute { op, magnitude, tags, target_tags, description, .. }) = mutation;
        let target = match mutation {
            // A share of one blow's scale is a share of its damage.
            Mutation::Property { target, .. } if mutation.is_conditional() && *op == Operation::Multiplicative => {
                words(target).trim_end_matches(" scale").into()
            }
            Mutation::Property { target, .. } => words(target),
            Mutation::Attribute { target, .. } => words(target),
        };
        let token = self.token("Magnitude", magnitude, ValueSource::FirstPass);
        let mut line = match op {
            Operation::Additive => format!("{{+{token}}} {target}"),
            Operation::Multiplicative => format!("{{+{token}%}} {target}"),
            Operation::Override => format!("Sets {target} to {{{token}}}"),
        };
        for (of, query) in [(Recipient::Target, target_tags), (Recipient::Character, tags)] {
            if !query.is_empty() {
                line += &format!(" {}", tag_phrase(of, query));
            }
        }
        self.line(description, line);
    }

    fn group(&mut self, group: &'a EventGroup) {
        self.blackboard = Some(vec![(builtin::MAGNITUDE, magnitude_words(&group.on).into())]);
        let gates: String = group.gates.iter().map(|gate| format!(", {}", self.gate(gate, &group.on))).collect();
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
        let source = if self.blackboard_words(bindable).is_some() { ValueSource::Blackboard } else { source };
        self.numbers.push(NamedNumber { word, token: token.clone(), bindable, source });
        token
    }

    /// What a player would call the blackboard's number that this one is bound to, if it is bound to one.
    fn blackboard_words(&self, bindable: &Bindable) -> Option<&str> {
        let bind = bindable.0.bind.as_ref()?.to_lowercase();
        let (_, words) = self.blackboard.as_ref()?.iter().rfind(|(key, _)| key.to_lowercase() == bind)?;
        Some(words)
    }

    /// The number's place in a line: its token, or words for one that is known only when the group runs.
    fn number(&mut self, word: &'static str, bindable: &'a Bindable) -> String {
        let token = self.token(word, bindable, ValueSource::Cache);
        self.blackboard_words(bindable).map_or_else(|| format!("{{{token}}}"), String::from)
    }

    fn gate(&mut self, gate: &'a Gate, event: &str) -> String {
        match gate {
            Gate::Chance { chance, .. } => {
                format!("with a {{{}%}} chance", self.token("Chance", chance, ValueSource::Cache))
            }
            Gate::Tags { of, tags, .. } => tag_phrase(*of, tags),
            Gate::Threshold { attribute, below, threshold, .. } => {
                let subject = attribute.as_ref().map_or(magnitude_words(event).into(), |attribute| words(attribute));
                let comparison = if *below { "below" } else { "at least" };
                format!("if {subject} is {comparison} {}", self.number("Threshold", threshold))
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
                self.note_blackboard_key(builtin::TARGET_COUNT, "the number of targets".into());
                Some(format!("find up to {max_targets} within {radius}"))
            }
            Action::DealDamage { damage, poise, .. } => {
                let is_in_words = self.blackboard_words(damage).is_some();
                let damage = self.number("Damage", damage);
                self.number("Poise", poise);
                self.note_blackboard_key(builtin::DAMAGE_DEALT, "the damage dealt".into());
                Some(if is_in_words { format!("deal {damage} again") } else { format!("deal {damage} damage") })
            }
            Action::LaunchProjectile { damage, poise, speed, range, .. } => {
                let damage = self.number("Damage", damage);
                self.number("Poise", poise);
                self.number("Speed", speed);
                self.number("Range", range);
                Some(format!("launch a projectile for {damage} damage"))
            }
            Action::ChangeAttribute { on, attribute, amount, .. } => {
                let is_in_words = self.blackboard_words(amount).is_some();
                let amount = self.number("Amount", amount);
                Some(if is_in_words {
                    format!("add {amount} to {}{}", words(attribute), on_whom(on))
                } else {
                    format!("{} {}{}", amount.replace('{', "{+"), words(attribute), on_whom(on))
                })
            }
            Action::ApplyEffect { on, effect, magnitude, seconds, .. } => {
                self.number("Magnitude", magnitude);
                self.number("Seconds", seconds);
                Some(format!("apply {}{}", self.effect_name(effect), on_whom(on)))
            }
            Action::Write { key, value, times, .. } => {
                let value = self.number("Value", value);
                let times = self.token("Times", times, ValueSource::Cache);
                self.note_blackboard_key(key, format!("{{{times}%}} of {value}"));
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

    fn effect_name(&mut self, effect: &EffectName) -> String {
        let authored = self.library.and_then(|library| library.authored_name::<kind::Effect>(library.id(effect)?));
        let Some(name) = authored else { return words(effect) };
        let token = format!("#{}", self.names.len());
        let placeholder = format!("{{{token}}}");
        self.names.push((token, name));
        placeholder
    }

    fn note_blackboard_key(&mut self, key: &'a str, words: String) {
        if let Some(keys) = &mut self.blackboard {
            keys.push((key, words));
        }
    }
}

/// An event as a player would say it, to follow "on".
fn event_words(event: &str) -> String {
    match words(event).as_str() {
        "on effect applying" => "hit".into(),
        "on critical" => "critical hit".into(),
        "on activate" => "use".into(),
        "on granted" => "equip".into(),
        "on removed" => "removal".into(),
        other => other.trim_start_matches("on ").into(),
    }
}

/// What a player would call the number that comes with an event.
fn magnitude_words(event: &str) -> &'static str {
    let blows = [builtin::ON_EFFECT_APPLYING, builtin::ON_HIT, builtin::ON_CRITICAL, builtin::ON_KILL];
    if blows.iter().any(|blow| blow.eq_ignore_ascii_case(event)) { "the damage" } else { "its strength" }
}

/// "against burning targets", or "while enraged".
fn tag_phrase(of: Recipient, query: &TagQuery) -> String {
    let states = query_words(query);
    let is_one_word = !states.contains(' ');
    match of {
        _ if states.is_empty() => "always".into(),
        Recipient::Target if is_one_word => format!("against {states} targets"),
        Recipient::Target => format!("against targets that are {states}"),
        Recipient::Character => format!("while {states}"),
    }
}

/// "burning and not wet".
fn query_words(query: &TagQuery) -> String {
    let test_words = |test: &TagTest| match test {
        TagTest::Tag(tag) => words(tag),
        TagTest::Query(nested) => format!("({})", query_words(nested)),
    };
    let mut parts: Vec<_> = query.all.iter().map(test_words).collect();
    if !query.any.is_empty() {
        parts.push(query.any.iter().map(test_words).collect::<Vec<_>>().join(" or "));
    }
    parts.extend(query.none.iter().map(|test| format!("not {}", test_words(test))));
    parts.join(" and ")
}
