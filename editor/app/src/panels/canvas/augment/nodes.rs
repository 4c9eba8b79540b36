//! What each node of an augment's canvas says. A node's fields are those of its record in the schema.

use combowright_project::analysis::augments::{arithmetic, attribute_arithmetic};
use combowright_project::editing::augment::{Reaction, Source, event_title, written_key};
use combowright_project::schema::{self, Record, Shape};
use combowright_project::wording::{leaf, same_tag};
use combowright_project::{AssetKind, Key, Place, Project};
use combowright_runtime::assets::{Augment, Gate, Mutation, Operation, Recipient};
use combowright_runtime::{AbilityId, AbilityView, Contribution, Explanation, TagId, builtin};
use egui::{Color32, Pos2, Rect, vec2};
use serde_json::Value;

use super::status;
use crate::state::{AugmentFocus, Cx};
use crate::theme;

/// In canvas units: a node's width, its caption and title, one field, one line of its status, and the room below.
pub const WIDTH: f32 = 196.0;
pub const HEAD: f32 = 46.0;
pub const FIELD: f32 = 25.0;
pub const STATUS: f32 = 16.0;
const FOOT: f32 = 8.0;

/// What a mutation changes.
#[derive(Clone, Debug, PartialEq)]
pub enum Fed {
    Property(String),
    Attribute(String),
}

impl Fed {
    pub fn of(mutation: &Mutation) -> Option<Self> {
        match mutation {
            Mutation::Property { target, .. } => Some(Self::Property(target.to_string())),
            Mutation::Attribute { target, .. } => Some(Self::Attribute(target.to_string())),
            _ => None,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Property(one), Self::Property(other)) => same_tag(one, other),
            _ => self == other,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Mutation,
    /// A mutation of another augment on the same ability.
    OtherMutation(Key),
    Fed(Fed),
    Trigger(Reaction),
    Gate,
    Action,
}

pub struct Node {
    pub kind: Kind,
    /// The part of the augment that it is, unless it stands for something outside it.
    pub place: Option<Place>,
    /// Tells it from every other node, for screen readers and for tests.
    pub name: String,
    pub caption: String,
    pub title: String,
    /// The field that a click on the title chooses.
    pub title_field: Option<Field>,
    pub fields: Vec<Field>,
    /// What it did in the replay, or how its number came about.
    pub status: Vec<(String, Color32)>,
    /// The number that it offers to bindings.
    pub output: Option<Source>,
    /// Whether the replay got as far as it. The wire into one that was never reached is dim.
    pub is_reached: bool,
    pub rect: Rect,
}

/// One row of a node.
#[derive(Clone)]
pub struct Field {
    pub label: String,
    pub place: Place,
    pub value: Value,
    pub schema: Option<&'static schema::Field>,
    pub control: Control,
}

#[derive(Clone)]
pub enum Control {
    Number(Number),
    /// A name, a choice, a switch or a tag query, as the schema says.
    Other,
}

#[derive(Clone)]
pub struct Number {
    pub part: NumberPart,
    pub is_share: bool,
    pub is_signed: bool,
    pub unit: &'static str,
    /// What it shows while it is bound: the property's value, or the name of the blackboard's.
    pub bound_value: Option<String>,
}

/// Which number of the value at a field's place it is.
#[derive(Clone, Copy, PartialEq)]
pub enum NumberPart {
    /// The `value` of a bindable number.
    Value,
    PerLevel,
    /// The value itself, which cannot be bound.
    Plain,
    /// The same, and it cannot be edited here either.
    Fixed,
}

impl Node {
    fn new(kind: Kind, place: Option<Place>, name: String, caption: &str, title: String) -> Self {
        Self {
            kind,
            place,
            name,
            caption: caption.into(),
            title,
            title_field: None,
            fields: Vec::new(),
            status: Vec::new(),
            output: None,
            is_reached: true,
            rect: Rect::NOTHING,
        }
    }

    pub fn placed_at(self, corner: Pos2) -> Self {
        let height = HEAD + FIELD * self.fields.len() as f32 + STATUS * self.status.len() as f32 + FOOT;
        Self { rect: Rect::from_min_size(corner, vec2(WIDTH, height)), ..self }
    }

    pub fn color(&self) -> Color32 {
        match self.kind {
            Kind::Mutation => theme::ACCENT,
            Kind::OtherMutation(_) => theme::FAINT,
            Kind::Fed(_) => theme::NUMBER,
            Kind::Trigger(_) => theme::WARNING,
            Kind::Gate => theme::GOOD,
            Kind::Action => theme::ACTIVE,
        }
    }

    /// Where the wires of its row come in and go out, beside its title.
    pub fn flow_ports(&self) -> [Pos2; 2] {
        [self.rect.left_top(), self.rect.right_top()].map(|corner| corner + vec2(0.0, 33.0))
    }

    pub fn field_rect(&self, index: usize) -> Rect {
        Rect::from_min_size(self.rect.min + vec2(0.0, HEAD + FIELD * index as f32), vec2(WIDTH, FIELD))
    }

    /// Where the wires of bindings leave it.
    pub fn output_port(&self) -> Pos2 {
        match self.kind {
            Kind::Fed(_) => self.flow_ports()[1],
            _ => self.rect.right_bottom() - vec2(0.0, FOOT + STATUS / 2.0),
        }
    }

    /// Its numbers that can be bound, each with the rectangle of its row.
    pub fn bindable_fields(&self) -> impl Iterator<Item = (&Field, Rect)> {
        let rows = self.fields.iter().enumerate().map(|(index, field)| (field, self.field_rect(index)));
        rows.filter(|(field, _)| matches!(&field.control, Control::Number(number) if number.part == NumberPart::Value))
    }
}

/// Makes the nodes of one augment.
pub struct NodeMaker<'a> {
    project: &'a Project,
    pub key: &'a Key,
    pub augment: &'a Augment,
    focus: &'a AugmentFocus,
    /// The ability that it is shown on.
    view: Option<(AbilityId, AbilityView<'a>)>,
    explanations: Vec<Explanation>,
    total_damage: f64,
}

impl<'a> NodeMaker<'a> {
    pub fn new<'cx: 'a>(cx: &Cx<'cx>, key: &'a Key, focus: &'a AugmentFocus) -> Option<Self> {
        let view = focus.view(cx.preview);
        Some(Self {
            project: cx.project,
            key,
            augment: cx.project.augment(&key.id)?,
            focus,
            explanations: view.as_ref().map(|(_, view)| view.explain()).unwrap_or_default(),
            view,
            total_damage: cx.preview.replay().map_or(0.0, |replay| replay.damage()),
        })
    }

    fn record(&self, place: &Place) -> Option<&'static Record> {
        let document = self.project.document(&place.key)?;
        let (_, shape) = document.shape().trace(document.json(), &place.pointer)?;
        shape.record(self.project.value(place)?)
    }

    /// The row of one field of the record at a place.
    fn field(&self, record: &Place, key: &str) -> Option<Field> {
        let schema = self.record(record)?.field(key)?;
        let place = record.at(key);
        let value = self.project.value(&place)?.clone();
        let control = match schema.shape {
            Shape::Bindable(_) => Control::Number(Number {
                part: NumberPart::Value,
                is_share: matches!(key, "chance" | "times"),
                is_signed: key == "amount",
                unit: match key {
                    "seconds" => " s",
                    "radius" => " m",
                    _ => "",
                },
                bound_value: value["bind"].as_str().map(|tag| self.bound_value(tag)),
            }),
            _ => Control::Other,
        };
        Some(Field { label: schema.title.clone(), place, value, schema: Some(schema), control })
    }

    fn bound_value(&self, tag: &str) -> String {
        let value = self.view.as_ref().and_then(|(_, view)| view.property(tag));
        value.map_or_else(|| leaf(tag).into(), combowright_project::wording::number)
    }

    /// A field's row, and below a number that grows with the level, the row that says by how much.
    fn with_growth(field: Field) -> Vec<Field> {
        let growth = match &field.control {
            Control::Number(number) if field.value["per_level"].as_f64().is_some_and(|growth| growth != 0.0) => {
                let number =
                    Number { part: NumberPart::PerLevel, is_signed: true, bound_value: None, ..number.clone() };
                Some(Field { label: "Each level".into(), control: Control::Number(number), ..field.clone() })
            }
            _ => None,
        };
        [field].into_iter().chain(growth).collect()
    }

    /// The rows of a gate or an action. Poise damage and an effect's duration are left to the inspector until they are set.
    fn fields(&self, place: &Place) -> Vec<Field> {
        let applies_effect = self.project.value(place).is_some_and(|step| step["kind"] == "apply_effect");
        let is_optional = |key: &str| key == "poise" || (key == "seconds" && applies_effect);
        let keys = self.record(place).into_iter().flat_map(|record| &record.fields).map(|field| field.key.as_str());
        let fields =
            keys.filter_map(|key| self.field(place, key).filter(|field| !is_optional(key) || field.value != 0.0));
        fields.flat_map(Self::with_growth).collect()
    }

    fn tally_status(&self, node: &mut Node) {
        let tally = node.place.as_ref().and_then(|place| self.focus.activity.tallies.get(place));
        node.is_reached = tally.is_some();
        node.status = match tally {
            _ if self.focus.activity.first_use.is_none() => vec![("not in this recording".into(), theme::DIM)],
            None if matches!(node.kind, Kind::Trigger(_)) => vec![("never, in this recording".into(), theme::DIM)],
            None => vec![("never reached".into(), theme::DIM)],
            Some(tally) => match (&node.kind, node.place.as_ref().and_then(|place| self.project.value(place))) {
                (Kind::Trigger(reaction), _) => status::of_trigger(*reaction, tally),
                (Kind::Action, Some(action)) => status::of_action(action, tally, self.total_damage),
                _ => status::of_test(tally),
            },
        };
    }

    pub fn mutation(&self, index: usize) -> Node {
        let place = self.key.at("mutations").at(index);
        let mutation = &self.augment.mutations[index];
        let op = match mutation {
            Mutation::Property { op, .. } | Mutation::Attribute { op, .. } => *op,
            _ => Operation::Additive,
        };
        let caption = if mutation.is_conditional() { "ONLY IF" } else { "ALWAYS" };
        let name = format!("Mutation {}", index + 1);
        let mut node = Node::new(Kind::Mutation, Some(place.clone()), name, caption, operation_title(op).into());
        node.title_field = self.field(&place, "op");
        if let Some(mut amount) = self.field(&place, "magnitude") {
            amount.label = "Amount".into();
            if let Control::Number(number) = &mut amount.control {
                number.is_share = op == Operation::Multiplicative;
                number.is_signed = op != Operation::Override;
            }
            node.fields = Self::with_growth(amount);
        }
        for (key, label, is_offered) in
            [("target_tags", "Target has", mutation.can_be_conditional()), ("tags", "Character has", false)]
        {
            let is_shown =
                |field: &Field| is_offered || field.schema.is_some_and(|it| it.default.as_ref() != Some(&field.value));
            node.fields
                .extend(self.field(&place, key).filter(is_shown).map(|field| Field { label: label.into(), ..field }));
        }
        if mutation.is_conditional() {
            self.tally_status(&mut node);
        }
        node
    }

    fn explanation(&self, property: &str) -> Option<&Explanation> {
        let id: TagId = self.focus.library.id(property)?;
        self.explanations.iter().find(|explanation| explanation.property == id)
    }

    /// The mutations with which the ability's other augments feed the same number.
    pub fn other_mutations(&self, fed: &Fed) -> Vec<Node> {
        let library = &self.focus.library;
        let contributions: Vec<Contribution> = match (fed, &self.view) {
            (Fed::Property(tag), _) => self.explanation(tag).map(|it| it.mutations.clone()).unwrap_or_default(),
            (Fed::Attribute(name), Some((_, view))) => {
                let all = view.attribute_mutations().into_iter();
                all.filter(|&(attribute, _)| library.name(attribute) == name).map(|(_, it)| it).collect()
            }
            (Fed::Attribute(_), None) => Vec::new(),
        };
        let node = |contribution: &Contribution| {
            let key = AssetKind::Augment.key(library.name(contribution.augment));
            let caption = library.display_name(contribution.augment).to_uppercase();
            let name = format!("{}: Mutation {}", key.id, contribution.index + 1);
            let number = Number {
                part: NumberPart::Fixed,
                is_share: contribution.op == Operation::Multiplicative,
                is_signed: contribution.op != Operation::Override,
                unit: "",
                bound_value: None,
            };
            let amount = Field {
                label: if contribution.conditional { "If met" } else { "Amount" }.into(),
                place: key.at("mutations").at(contribution.index),
                value: contribution.magnitude.into(),
                schema: None,
                control: Control::Number(number),
            };
            let title = operation_title(contribution.op).into();
            Node { fields: vec![amount], ..Node::new(Kind::OtherMutation(key), None, name, &caption, title) }
        };
        contributions.iter().filter(|it| library.name(it.augment) != &*self.key.id).map(node).collect()
    }

    pub fn fed(&self, fed: &Fed) -> Node {
        let (Fed::Property(name) | Fed::Attribute(name)) = fed;
        let library = &self.focus.library;
        let in_words = match fed {
            Fed::Property(tag) => library.id(tag).map(|tag: TagId| library.display_name(tag)),
            Fed::Attribute(_) => None,
        };
        let title = in_words.unwrap_or_else(|| leaf(name).into());
        let title = if title.is_empty() { "Nothing yet".into() } else { title };
        let caption = if matches!(fed, Fed::Property(_)) { "PROPERTY" } else { "ATTRIBUTE" };
        let mut node = Node::new(Kind::Fed(fed.clone()), None, leaf(name).into(), caption, title);
        let lines = match (fed, &self.view) {
            (Fed::Property(tag), _) => {
                node.output = Some(Source::Property(tag.clone()));
                node.fields.extend(self.base_field(tag));
                self.explanation(tag).map(arithmetic)
            }
            (Fed::Attribute(attribute), view) => view.as_ref().map(|(_, view)| attribute_arithmetic(view, attribute)),
        };
        node.status = match (lines, &self.view) {
            (Some(lines), _) => lines.into_iter().map(|line| (line, theme::NUMBER)).collect(),
            (None, Some((ability, _))) => vec![(format!("{} lacks it", library.name(*ability)), theme::WARNING)],
            (None, None) => Vec::new(),
        };
        node
    }

    /// A property's base. It can be edited here if this augment is what declares it.
    fn base_field(&self, property: &str) -> Option<Field> {
        let explanation = self.explanation(property);
        let is_declared_here = explanation.is_none_or(|it| it.declared_by == self.focus.library.id(&self.key.id));
        let own = self.augment.properties.iter().find(|(tag, _)| same_tag(tag, property)).filter(|_| is_declared_here);
        let (place, value, part) = match own {
            Some((tag, declared)) => (self.key.at("properties").at(tag).at("base"), declared.base, NumberPart::Plain),
            None => (self.key.root(), explanation?.base, NumberPart::Fixed),
        };
        let number = Number { part, is_share: false, is_signed: false, unit: "", bound_value: None };
        Some(Field { label: "Base".into(), place, value: value.into(), schema: None, control: Control::Number(number) })
    }

    /// A reaction's nodes, from its trigger on. `number` counts the rows from 1.
    pub fn row(&self, reaction: Reaction, number: usize) -> Vec<Node> {
        let place = reaction.place(self.key);
        let mut nodes = vec![self.trigger(reaction, format!("When {number}"))];
        if let Reaction::Group(group) = reaction {
            for (index, gate) in self.augment.events[group].gates.iter().enumerate() {
                let name = format!("When {number}: If {}", index + 1);
                nodes.push(self.step(Kind::Gate, place.at("gates").at(index), name, gate_title(gate)));
            }
        }
        for (index, action) in reaction.actions(self.augment).iter().enumerate() {
            let place = place.at("actions").at(index);
            let key = written_key(action).filter(|_| matches!(reaction, Reaction::Group(_)));
            let output = key.map(|key| Source::Blackboard { key: key.into(), writer: place.clone() });
            let name = format!("When {number}: Do {}", index + 1);
            nodes.push(Node { output, ..self.step(Kind::Action, place, name, None) });
        }
        nodes
    }

    fn trigger(&self, reaction: Reaction, name: String) -> Node {
        let place = reaction.place(self.key);
        let title = event_title(reaction.event(self.augment));
        let mut node = Node::new(Kind::Trigger(reaction), Some(place.clone()), name, "WHEN", title);
        node.title_field = self.field(&place, "on").map(|field| Field { label: "Event".into(), ..field });
        match reaction {
            Reaction::Group(_) => {
                node.output = Some(Source::Blackboard { key: builtin::MAGNITUDE.into(), writer: place })
            }
            Reaction::Listener(_) => {
                node.fields.extend(self.field(&place, "kind").map(|field| Field { label: "Counts".into(), ..field }));
                let threshold = self.field(&place, "threshold").map(|field| Field { label: "Acts at".into(), ..field });
                node.fields.extend(threshold.into_iter().flat_map(Self::with_growth));
            }
        }
        self.tally_status(&mut node);
        node
    }

    /// A gate or an action. With no title of its own, it has that of its record.
    fn step(&self, kind: Kind, place: Place, name: String, title: Option<&str>) -> Node {
        let caption = if kind == Kind::Gate { "IF" } else { "DO" };
        let title = title.or(self.record(&place).map(|record| record.title.as_str())).unwrap_or_default().into();
        let mut node = Node { fields: self.fields(&place), ..Node::new(kind, Some(place), name, caption, title) };
        self.tally_status(&mut node);
        node
    }

    /// Every property and attribute that the augment changes, declares or is bound to.
    pub fn all_fed(&self) -> Vec<Fed> {
        let mentions = self.project.document(self.key).into_iter().flat_map(|document| &document.scan().mentions);
        let bound = mentions.filter(|mention| mention.field.key == "bind").filter(|mention| {
            let on_blackboard = combowright_project::editing::augment::blackboard_at(self.augment, &mention.pointer);
            on_blackboard.iter().all(|(key, _)| !same_tag(key, &mention.name))
        });
        let read =
            bound.map(|mention| mention.name.as_str()).chain(self.augment.properties.keys().map(|tag| tag.as_str()));
        let mut all: Vec<Fed> = Vec::new();
        for fed in self.augment.mutations.iter().filter_map(Fed::of).chain(read.map(|tag| Fed::Property(tag.into()))) {
            if all.iter().all(|known| !known.is(&fed)) {
                all.push(fed);
            }
        }
        all
    }
}

pub fn operation_title(op: Operation) -> &'static str {
    match op {
        Operation::Additive => "Adds to",
        Operation::Multiplicative => "Multiplies",
        _ => "Sets",
    }
}

fn gate_title(gate: &Gate) -> Option<&'static str> {
    match gate {
        Gate::Chance { .. } => Some("By chance"),
        Gate::Tags { of: Recipient::Target, .. } => Some("The target has"),
        Gate::Tags { .. } => Some("The character has"),
        Gate::Threshold { below: true, .. } => Some("A number is below"),
        Gate::Threshold { .. } => Some("A number is at least"),
        Gate::Cooldown { .. } => Some("Not on cooldown"),
        _ => None,
    }
}
