//! The shape of each kind of asset, read from the JSON Schema of the runtime's types.
//!
//! The inspector, the canonical writer, reference checks, renaming and exporting all walk these shapes, so a field
//! added to a type reaches every one of them with no further code.

pub(crate) mod files;
mod from_schema;
mod prune;
mod walk;

use std::sync::LazyLock;

pub use prune::Purpose;
use serde_json::{Map, Value, json};
pub use walk::{Found, Visit};

use self::from_schema::Shapes;
use crate::{AssetKind, Pointer, Segment};

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::generate);

/// The type of a value in an asset, as far as the editor needs to tell types apart.
#[derive(Debug)]
pub enum Shape {
    Bool,
    Number,
    Integer {
        signed: bool,
    },
    Time,
    Fire,
    Line,
    Paragraph,
    /// A tooltip with `{Token}`s.
    Template,
    /// A model's file.
    Model,
    /// A clip of the model that its record names.
    Clip,
    /// Where an asset is in the game's engine.
    EnginePath(PathTo),
    /// Free data.
    Json,
    Position,
    Name(NameKind),
    Choice(Vec<Choice>),
    List(Box<Shape>),
    Map(NameKind, Box<Shape>),
    Optional(Box<Shape>),
    /// One record, or several that their `kind` tells apart.
    Record(Definition),
    /// A number, or the record.
    Bindable(Definition),
    /// A tag, or the record.
    TagTest(Definition),
}

/// What an engine's path leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathTo {
    Object,
    Class,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameKind {
    Asset(AssetKind),
    Input,
    Attribute,
    Tag,
    /// A step or an end of a combo.
    Node,
    /// A name that only the game knows.
    Label,
}

impl NameKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Asset(kind) => kind.word(),
            Self::Input => "input",
            Self::Attribute => "attribute",
            Self::Tag => "tag",
            Self::Node => "step",
            Self::Label => "name",
        }
    }
}

/// One value of an enum.
#[derive(Debug)]
pub struct Choice {
    /// The type that it is a value of.
    pub family: String,
    pub value: String,
    pub title: String,
    pub help: String,
}

/// Names a type's records. Types can contain themselves, so shapes refer to them by number.
#[derive(Clone, Copy, Debug)]
pub struct Definition(usize);

/// An object with named fields: a struct, or one variant of an enum that has a `kind`.
#[derive(Debug, Default)]
pub struct Record {
    /// The value of its `kind`, if it is one of several.
    pub kind: Option<String>,
    pub title: String,
    pub help: String,
    pub fields: Vec<Field>,
    /// Fields of which it has exactly one.
    pub actions: Vec<Field>,
    example: Option<Value>,
}

/// One field of a record. Most of this comes from the `x-` keywords, which docs/architecture.md lists.
#[derive(Debug)]
pub struct Field {
    pub key: String,
    pub title: String,
    pub help: String,
    pub shape: Shape,
    /// None if it is required.
    pub default: Option<Value>,
    /// What having no value means.
    pub absent: Option<String>,
    /// The tag under which its tags belong.
    pub under: Option<String>,
    /// The heading of a section that begins with it.
    pub section: Option<String>,
    /// It matters only while the sibling has one of these values.
    when: Option<(String, Vec<Value>)>,
    example: Option<Value>,
    /// Its default leaves the choice to another level.
    pub inherits: bool,
    /// It is left out of the bundle.
    pub editor_only: bool,
    /// The first format of a bundle that has it.
    pub bundle_format: u32,
    /// The graph edits it, and no form does.
    pub on_graph: bool,
    /// Its names are declared here, rather than used.
    pub declares: bool,
    /// It is a list of charge levels, which the inspector also draws as a strip.
    pub is_charge_levels: bool,
    /// It records what once happened. Its names follow a rename, but need not exist.
    pub(crate) is_record: bool,
}

impl Definition {
    pub fn name(self) -> &'static str {
        &SHAPES.names[self.0]
    }

    pub fn records(self) -> &'static [Record] {
        &SHAPES.definitions[self.0]
    }

    /// The record that a value is.
    pub fn record(self, value: &Value) -> Option<&'static Record> {
        let is_it = |record: &&Record| record.kind.is_none() || record.kind.as_deref() == value["kind"].as_str();
        self.records().iter().find(is_it).filter(|_| value.is_object())
    }
}

impl Record {
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().chain(&self.actions).find(|field| field.key == key)
    }

    /// A value to start from.
    pub fn fresh(&self) -> Value {
        let mut object = self.example.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        object.extend(self.kind.iter().map(|kind| ("kind".into(), json!(kind))));
        for field in self.fields.iter().filter(|field| field.default.is_none()).chain(self.actions.first()) {
            object.entry(&field.key).or_insert_with(|| field.fresh());
        }
        object.into()
    }
}

impl Field {
    /// Whether it matters, given the record that holds it.
    pub fn applies(&self, record: &Value) -> bool {
        self.applies_given(|sibling| record.get(sibling))
    }

    fn applies_given<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Value>) -> bool {
        !self.is_record
            && self
                .when
                .as_ref()
                .is_none_or(|(sibling, values)| value_of(sibling).is_some_and(|value| values.contains(value)))
    }

    pub fn fresh(&self) -> Value {
        self.example.clone().unwrap_or_else(|| self.shape.fresh())
    }
}

impl Shape {
    pub fn of(kind: AssetKind) -> &'static Self {
        &SHAPES.roots[&kind]
    }

    /// A value to start from.
    pub fn fresh(&self) -> Value {
        match self {
            Self::Bool => json!(false),
            Self::Number | Self::Bindable(_) => json!(1.0),
            Self::Integer { signed } => json!(u8::from(!signed)),
            Self::Time => json!(0.0),
            Self::Fire => json!("immediate"),
            Self::Line
            | Self::Model
            | Self::Clip
            | Self::EnginePath(_)
            | Self::Paragraph
            | Self::Template
            | Self::Name(_)
            | Self::TagTest(_) => json!(""),
            Self::Json | Self::Map(..) => Map::new().into(),
            Self::Position => json!([0, 0]),
            Self::Choice(choices) => json!(choices.first().map(|choice| &choice.value)),
            Self::List(_) => json!([]),
            Self::Optional(_) => Value::Null,
            Self::Record(definition) => definition.records().first().map_or(Value::Null, Record::fresh),
        }
    }

    /// The record that a value of this shape is, if it is one.
    pub fn record(&self, value: &Value) -> Option<&'static Record> {
        match self {
            Self::Optional(inner) => inner.record(value),
            Self::Record(definition) | Self::Bindable(definition) | Self::TagTest(definition) => {
                definition.record(value)
            }
            _ => None,
        }
    }

    /// The shape of its value, when it has one.
    pub fn inner(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// The shape of a field or an entry of a value of this shape.
    pub fn child(&self, value: &Value, key: &str) -> Option<&Self> {
        match self {
            Self::Optional(inner) => inner.child(value, key),
            Self::Map(_, item) => Some(item),
            _ => Some(&self.record(value)?.field(key)?.shape),
        }
    }

    /// The fields on the way to a place, with none for each step into a list or a map, and the shape there.
    pub fn trace(
        &'static self,
        mut value: &Value,
        pointer: &Pointer,
    ) -> Option<(Vec<Option<&'static Field>>, &'static Self)> {
        let mut shape = self;
        let mut fields = Vec::new();
        for segment in pointer.segments() {
            let field = shape.record(value).zip(segment.key()).and_then(|(record, key)| record.field(key));
            shape = match (field, shape) {
                (Some(field), _) => &field.shape,
                (None, Self::List(item) | Self::Map(_, item)) => item,
                _ => return None,
            };
            fields.push(field);
            value = match segment {
                Segment::Key(key) => value.get(key.as_ref())?,
                Segment::Index(index) => value.get(index)?,
            };
        }
        Some((fields, shape))
    }
}
