//! The things that have names: where each is used, and renaming it everywhere.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::assets::{Augment, CueAction, TagRedirect};
use combowright_runtime::{Input, builtin};
use serde_json::json;

use crate::document::scan::Mention;
use crate::schema::NameKind;
use crate::wording::{is_under, same_tag};
use crate::{Asset, AssetKind, Document, Edit, Key, Place, Project, Refusal};

/// Something that has a name, and so can be looked up and renamed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Asset(Key),
    /// A combo, and one of its steps or ends.
    Node(Key, String),
    Input(String),
    Attribute(String),
    /// A tag, and with it its children.
    Tag(String),
}

impl Symbol {
    /// What a name means where it stands in an asset.
    pub fn named(kind: NameKind, name: &str, within: &Key) -> Option<Self> {
        Some(match kind {
            NameKind::Asset(kind) => Self::Asset(kind.key(name)),
            NameKind::Input => Self::Input(name.into()),
            NameKind::Attribute => Self::Attribute(name.into()),
            NameKind::Tag => Self::Tag(name.into()),
            NameKind::Node if within.kind == AssetKind::Combo => Self::Node(within.clone(), name.into()),
            NameKind::Node | NameKind::Label => return None,
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Asset(key) => &key.id,
            Self::Node(_, name) | Self::Input(name) | Self::Attribute(name) | Self::Tag(name) => name,
        }
    }

    pub fn kind(&self) -> NameKind {
        match self {
            Self::Asset(key) => NameKind::Asset(key.kind),
            Self::Node(..) => NameKind::Node,
            Self::Input(_) => NameKind::Input,
            Self::Attribute(_) => NameKind::Attribute,
            Self::Tag(_) => NameKind::Tag,
        }
    }

    /// What a name becomes when this is renamed, if it names this.
    fn renaming(&self, name: &str, new: &str) -> Option<String> {
        match self {
            Self::Tag(old) => is_under(name, old).then(|| {
                [new].into_iter().chain(name.split('.').skip(old.split('.').count())).collect::<Vec<_>>().join(".")
            }),
            _ => (name == self.name()).then(|| new.into()),
        }
    }
}

/// Says why a text cannot be a tag.
pub fn check_tag(tag: &str) -> Result<(), Refusal> {
    if tag.split('.').any(|part| part.is_empty() || part.trim() != part) {
        Err(Refusal("Each part of a tag needs a name, with no space at either end.".into()))
    } else if tag.contains(|letter: char| letter.is_control() || "\",'".contains(letter)) {
        Err(Refusal("A tag cannot contain quotes, commas, tabs or line breaks.".into()))
    } else {
        Ok(())
    }
}

impl Project {
    /// The names that a picker offers. `within` is the asset that will hold the name.
    pub fn catalog(&self, kind: NameKind, within: &Key) -> Vec<&str> {
        let settings = self.settings();
        match kind {
            NameKind::Asset(kind) => self.of_kind(kind).map(|(key, _)| &*key.id).collect(),
            NameKind::Input => settings.inputs.iter().map(|input| input.id.as_str()).collect(),
            NameKind::Attribute => settings.attributes.iter().map(|attribute| attribute.as_str()).collect(),
            NameKind::Tag => self.declared_tags().collect::<BTreeSet<_>>().into_iter().collect(),
            NameKind::Node => {
                let combos: Vec<_> = match within.kind {
                    AssetKind::Combo => self.combo(&within.id).into_iter().collect(),
                    _ => self.combos().map(|(_, combo)| combo).collect(),
                };
                let nodes = combos.into_iter().flat_map(|combo| combo.steps.keys().chain(combo.ends.keys()));
                nodes.map(|node| node.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
            }
            NameKind::Label => {
                let mentions = self.documents().flat_map(|(_, document)| &document.scan().mentions);
                let labels = mentions.filter(|mention| mention.kind == kind && !mention.name.is_empty());
                labels.map(|mention| mention.name.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
            }
        }
    }

    /// The catalog's tags, the inputs' and the built-in ones.
    pub fn declared_tags(&self) -> impl Iterator<Item = &str> {
        let settings = self.settings();
        let inputs = settings.inputs.iter().map(|input| input.tag.as_str());
        settings
            .tags
            .iter()
            .map(|declaration| declaration.tag.as_str())
            .chain(inputs)
            .chain(builtin::TAGS.iter().copied())
    }

    /// The edit that adds a name to its catalog, for the kinds that have one.
    pub fn declaration(&self, kind: NameKind, name: &str) -> Option<Edit> {
        let settings = Key::settings();
        match kind {
            NameKind::Input => {
                Some(Edit::Push(settings.at("inputs"), json!({ "id": name, "tag": crate::wording::input_tag(name) })))
            }
            NameKind::Attribute => Some(Edit::Push(settings.at("attributes"), json!(name))),
            NameKind::Tag => Some(Edit::Push(settings.at("tags"), json!({ "tag": name }))),
            NameKind::Asset(_) | NameKind::Node | NameKind::Label => None,
        }
    }

    /// Every place that refers to something, tooltips included. What a variant inherits is listed at its base alone.
    pub fn uses(&self, symbol: &Symbol) -> Vec<Place> {
        let is_declaration = |mention: &Mention| mention.field.declares && same_tag(&mention.name, symbol.name());
        let mentions = self.mentions(symbol).filter(|(_, mention)| mention.matters && !is_declaration(mention));
        let mentions = mentions.map(|(key, mention)| Place { key: key.clone(), pointer: mention.pointer.clone() });
        let places = mentions.chain(self.tooltips(symbol, symbol.name()).map(|(place, _)| place));
        let mut places: Vec<_> = places.filter(|place| !self.is_inherited(place)).collect();
        if let Symbol::Asset(key) = symbol {
            places.extend(self.variants_of(key).map(Key::root));
        }
        places
    }

    /// A node that a variant inherits is named where its base declares it.
    fn where_declared(&self, symbol: &Symbol) -> Symbol {
        let Symbol::Node(combo, node) = symbol else { return symbol.clone() };
        let declaring = self.ancestors(combo).take_while(|base| self.has_node(base, node)).last();
        Symbol::Node(declaring.unwrap_or(combo.clone()), node.clone())
    }

    fn has_node(&self, combo: &Key, node: &str) -> bool {
        self.combo(&combo.id).is_some_and(|combo| combo.steps.contains_key(node) || combo.ends.contains_key(node))
    }

    fn declares_node(&self, combo: &Key, node: &str) -> bool {
        self.has_node(combo, node) && self.ancestors(combo).next().is_none_or(|base| !self.has_node(&base, node))
    }

    fn mentions<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = (&'a Key, &'a Mention)> {
        self.documents().flat_map(move |(key, document)| {
            let names_it = move |mention: &&Mention| {
                mention.kind == symbol.kind()
                    && symbol.renaming(&mention.name, "").is_some()
                    && self.is_in_scope(symbol, key, document, mention)
            };
            document.scan().mentions.iter().filter(names_it).map(move |mention| (key, mention))
        })
    }

    /// A node's name counts in its own combo and that one's variants, and in a recording that is driving one of those or
    /// can mean no other.
    fn is_in_scope(&self, symbol: &Symbol, key: &Key, document: &Document, mention: &Mention) -> bool {
        let Symbol::Node(combo, node) = symbol else { return true };
        let Asset::Recording(recording) = &document.asset else { return self.descends_from(key, combo) };
        let is_it = |other: &str| self.descends_from(&AssetKind::Combo.key(other), combo);
        let cue = mention.pointer.segments().get(1).and_then(|segment| segment.index()).unwrap_or_default();
        if mention.pointer.segments()[0].key() == Some("accepted") {
            return recording
                .accepted
                .iter()
                .flatten()
                .nth(cue)
                .is_some_and(|moment| moment.combo.as_deref().is_some_and(is_it));
        }
        if mention.pointer.segments()[0].key() == Some("capture") {
            let transition = Place { key: key.clone(), pointer: mention.pointer.clone() }.parent();
            return transition.and_then(|it| self.value(&it.at("combo"))?.as_str()).is_some_and(is_it);
        }
        let starts_it = recording.inputs.iter().take(cue).rev().find_map(|cue| match &cue.action {
            CueAction::Input(Input::StartCombo(started)) => Some(is_it(started)),
            CueAction::Input(Input::Activate(ability)) => {
                let opened = &self.ability(ability)?.combo.defaults;
                (!opened.is_empty()).then(|| opened.iter().any(|opened| is_it(opened)))
            }
            _ => None,
        });
        starts_it == Some(true) || self.combos().filter(|(other, _)| self.declares_node(other, node)).count() == 1
    }

    /// The tooltips that use a tag as a token, each as it reads after a rename.
    fn tooltips<'a>(&'a self, symbol: &'a Symbol, new: &'a str) -> impl Iterator<Item = (Place, String)> + 'a {
        let documents = self.documents().filter(move |_| symbol.kind() == NameKind::Tag);
        documents
            .flat_map(|(key, document)| document.scan().templates.iter().map(move |template| (key, template)))
            .filter_map(move |(key, (pointer, text))| {
                // The name of one of the augment's own numbers means that number, whatever tags there are.
                let numbers = self.augment(&key.id)?.tooltip_tokens();
                let tokens: Vec<_> = Augment::tokens_in(text)
                    .filter(|range| !numbers.iter().any(|number| number.eq_ignore_ascii_case(&text[range.clone()])))
                    .filter_map(|range| Some((range.clone(), symbol.renaming(&text[range], new)?)))
                    .collect();
                let mut text = text.clone();
                for (range, name) in tokens.iter().rev() {
                    text.replace_range(range.clone(), name);
                }
                (!tokens.is_empty()).then(|| (Place { key: key.clone(), pointer: pointer.clone() }, text))
            })
    }

    /// Says why something cannot have a new name.
    pub fn check_rename(&self, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
        let taken = || Refusal(format!("The name \"{new}\" is taken."));
        match &self.where_declared(symbol) {
            _ if new == symbol.name() => Ok(()),
            Symbol::Asset(key) => self.check_new_id(&key.kind.key(new), Some(key)),
            _ if new.trim().is_empty() => Err(Refusal("A name cannot be empty.".into())),
            Symbol::Tag(old) if builtin::TAGS.iter().any(|tag| is_under(tag, old)) => {
                Err(Refusal(format!("\"{old}\" is built in.")))
            }
            Symbol::Tag(old) => {
                let (moved, staying): (Vec<_>, Vec<_>) = self.declared_tags().partition(|tag| is_under(tag, old));
                let mut arriving = moved.iter().filter_map(|tag| symbol.renaming(tag, new)).chain([new.into()]);
                match arriving.find(|tag| staying.iter().any(|other| same_tag(tag, other))) {
                    Some(tag) => Err(Refusal(format!("The name \"{tag}\" is taken."))),
                    None => check_tag(new),
                }
            }
            Symbol::Node(combo, _) if self.descendants(combo).chain([combo]).any(|key| self.has_node(key, new)) => {
                Err(taken())
            }
            Symbol::Input(_) | Symbol::Attribute(_) if self.catalog(symbol.kind(), &Key::settings()).contains(&new) => {
                Err(taken())
            }
            _ => Ok(()),
        }
    }

    /// The edits to every mention that a rename takes. An attribute takes its `Max` along.
    pub(crate) fn rewrites(&self, symbol: &Symbol, new: &str) -> Result<Edit, Refusal> {
        self.check_rename(symbol, new)?;
        let symbol = &self.where_declared(symbol);
        let mut edits = Vec::new();
        for (key, mention) in self.mentions(symbol) {
            let place = Place { key: key.clone(), pointer: mention.pointer.clone() };
            if let Some(name) = symbol.renaming(&mention.name, new) {
                edits.push(if mention.is_key { Edit::Rekey(place, name) } else { Edit::set(place, name) });
            }
        }
        edits.extend(self.tooltips(symbol, new).map(|(place, text)| Edit::set(place, text)));
        // Backwards, so that a map's key changes only after everything inside its entry has.
        edits.reverse();
        edits.extend(self.recorded_redirects(symbol, new));
        if let Symbol::Attribute(old) = symbol {
            let limit = format!("Max{old}");
            let new_limit = format!("Max{new}");
            let catalog = self.catalog(NameKind::Attribute, &Key::settings());
            if catalog.contains(&limit.as_str()) && !catalog.contains(&new_limit.as_str()) {
                edits.push(Edit::Rename(Symbol::Attribute(limit), new_limit));
            }
        }
        edits.extend(self.namesakes(symbol, new).map(|step| Edit::Rename(step, new.into())));
        Ok(Edit::Many(edits))
    }

    /// The recorded renames of tags that still hold. One lapses when the project declares or uses the old name again.
    pub fn tag_redirects(&self) -> Vec<&TagRedirect> {
        let recorded = &self.settings().tag_redirects;
        if recorded.is_empty() {
            return Vec::new();
        }
        let mentions = self.documents().flat_map(|(_, document)| &document.scan().mentions);
        let tags = mentions.filter(|mention| mention.kind == NameKind::Tag);
        let in_use: BTreeSet<_> = tags.map(|mention| mention.name.to_lowercase()).collect();
        let is_well_formed = |redirect: &&TagRedirect| check_tag(&redirect.old).and(check_tag(&redirect.new)).is_ok();
        recorded
            .iter()
            .filter(is_well_formed)
            .filter(|redirect| !in_use.contains(&redirect.old.to_lowercase()))
            .collect()
    }

    /// The edit that records the rename of a tag. Each tag below it gets a redirect too, since Unreal's move no children.
    fn recorded_redirects(&self, symbol: &Symbol, new: &str) -> Option<Edit> {
        if symbol.kind() != NameKind::Tag || self.document(&Key::settings()).is_none() {
            return None;
        }
        let mut redirects = BTreeMap::new();
        for earlier in &self.settings().tag_redirects {
            let mut redirect = earlier.clone();
            if let Some(renamed) = symbol.renaming(&earlier.new, new) {
                redirect.new = renamed;
            }
            redirects.insert(earlier.old.to_lowercase(), redirect);
        }
        for (_, mention) in self.mentions(symbol) {
            let parents = mention.name.match_indices('.').map(|(end, _)| &mention.name[..end]);
            for old in parents.chain([mention.name.as_str()]) {
                let Some(renamed) = symbol.renaming(old, new) else { continue };
                let redirect = redirects.entry(old.to_lowercase()).or_default();
                redirect.old = old.into();
                redirect.new = renamed;
            }
        }
        // A tag that gets an earlier name back needs no redirect from that name.
        let redirects: Vec<_> =
            redirects.into_values().filter(|redirect| !same_tag(&redirect.old, &redirect.new)).collect();
        Some(Edit::set(Key::settings().at("tag_redirects"), redirects))
    }

    /// The steps that are named after an ability and play it. They take its new name where that is free.
    pub fn namesakes<'a>(&'a self, symbol: &'a Symbol, new: &'a str) -> impl Iterator<Item = Symbol> + 'a {
        let old = symbol.name();
        let is_ability = symbol.kind() == NameKind::Asset(AssetKind::Ability);
        let combos = self
            .combos()
            .filter(move |(_, combo)| is_ability && combo.steps.get(old).is_some_and(|step| *step.ability == *old));
        combos
            .filter(move |(key, _)| self.declares_node(key, old))
            .map(move |(key, _)| Symbol::Node(key.clone(), old.into()))
            .filter(move |step| self.check_rename(step, new).is_ok())
    }
}
