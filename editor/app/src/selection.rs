//! What is open, and what is selected in it.

use std::collections::{BTreeMap, BTreeSet};

use combowright_project::editing::graph::{Node, Wire, comment_of};
use combowright_project::{AssetKind, Key, Place, Project, Symbol, Workspace};

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Page {
    Asset(Key),
    Catalog(Catalog),
    Moves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Catalog {
    Inputs,
    Tags,
    Attributes,
}

impl Catalog {
    pub const ALL: [Self; 3] = [Self::Inputs, Self::Tags, Self::Attributes];

    /// Its field in the settings.
    pub fn field(self) -> &'static str {
        ["inputs", "tags", "attributes"][self as usize]
    }

    pub fn place(self) -> Place {
        Key::settings().at(self.field())
    }
}

impl Page {
    pub fn of(place: &Place) -> Self {
        Catalog::ALL
            .into_iter()
            .find(|catalog| place.is_within(&catalog.place()))
            .map_or_else(|| Self::Asset(place.key.clone()), Self::Catalog)
    }

    pub fn title(&self) -> String {
        match self {
            Self::Asset(key) if key.kind == AssetKind::Settings => "Settings".into(),
            Self::Asset(key) => key.id.to_string(),
            Self::Catalog(catalog) => combowright_project::wording::capitalised(catalog.field()),
            Self::Moves => "Moves".into(),
        }
    }

    pub fn icon(&self) -> &'static str {
        use crate::theme::icon;
        match self {
            Self::Asset(key) => crate::theme::kind_icon(key.kind),
            Self::Catalog(catalog) => [icon::GAMEPAD_LINE, icon::PRICE_TAG_3_LINE, icon::PULSE_LINE][*catalog as usize],
            Self::Moves => icon::TABLE_LINE,
        }
    }

    /// The catalogs and the other settings share a file, and each page answers for its own part.
    pub fn is_unsaved(&self, workspace: &Workspace) -> bool {
        let Some(place) = self.place().filter(|place| workspace.unsaved().contains(&place.key)) else { return false };
        let (now, saved) = (workspace.project(), &workspace.folder().project);
        let fields = now.value(&place.key.root()).and_then(|settings| settings.as_object()).into_iter().flatten();
        let mut changed = fields
            .map(|(field, _)| place.key.at(field.as_str()))
            .filter(|field| now.value(field) != saved.value(field));
        place.key.kind != AssetKind::Settings || changed.any(|field| Self::of(&field) == *self)
    }

    /// The part of the project that it shows.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Asset(key) => Some(key.root()),
            Self::Catalog(catalog) => Some(catalog.place()),
            Self::Moves => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub tabs: Vec<Page>,
    /// The tabs again, from the one that was open longest ago.
    by_use: Vec<Page>,
    /// The subject and the nodes that each graph had when it was left.
    left: BTreeMap<Key, (Option<Place>, BTreeSet<Node>)>,
    pub page: Option<Page>,
    /// What the inspector shows: an asset, a node or a transition.
    pub subject: Option<Place>,
    /// The selected nodes of the open combo.
    pub nodes: BTreeSet<Node>,
    /// The field that was last pointed out.
    pub field: Option<Place>,
    /// Whether panels should still bring the subject and the field into view.
    pub is_revealing: bool,
}

impl Selection {
    pub fn open(&mut self, page: Page) {
        const MOST_TABS: usize = 8;
        if !self.tabs.contains(&page) {
            self.tabs.push(page.clone());
        }
        self.by_use.retain(|tab| *tab != page && self.tabs.contains(tab));
        // A graph is what the designer comes back to, so it goes last.
        let is_graph = |tab: &&Page| matches!(tab, Page::Asset(key) if key.kind == AssetKind::Combo);
        let spare = self
            .by_use
            .iter()
            .filter(|&tab| Some(tab) != self.page.as_ref())
            .min_by_key(is_graph)
            .filter(|_| self.tabs.len() > MOST_TABS);
        self.tabs.retain(|tab| Some(tab) != spare);
        self.by_use.push(page.clone());
        let from =
            self.asset().filter(|key| key.kind == AssetKind::Combo && self.page.as_ref() != Some(&page)).cloned();
        self.left.extend(from.map(|key| (key, (self.subject.clone(), self.nodes.clone()))));
        let root = page.place().map(|place| place.key.root());
        (self.subject, self.nodes) =
            root.as_ref().and_then(|root| self.left.remove(&root.key)).unwrap_or((root, BTreeSet::new()));
        (self.page, self.field) = (Some(page), None);
    }

    pub fn close(&mut self, page: &Page) {
        self.tabs.retain(|tab| tab != page);
        self.by_use.retain(|tab| self.tabs.contains(tab));
        if self.page.as_ref() == Some(page) {
            (self.page, self.subject, self.field, self.nodes) = Default::default();
            self.by_use.last().cloned().into_iter().for_each(|last| self.open(last));
        }
    }

    /// Shows in the inspector whatever holds a place, and leaves the page as it is.
    pub fn inspect(&mut self, place: &Place) {
        let (wire, node) = (Wire::of(place), Node::of(place));
        self.subject = Some(
            wire.as_ref()
                .map(|wire| wire.place(&place.key))
                .or(node.as_ref().map(|node| node.place(&place.key)))
                .or(comment_of(place))
                .unwrap_or(place.key.root()),
        );
        self.field = Some(place.clone()).filter(|place| Some(place) != self.subject.as_ref());
        self.nodes = node.filter(|_| wire.is_none()).into_iter().collect();
    }

    pub fn reveal(&mut self, place: &Place) {
        self.open(Page::of(place));
        self.inspect(place);
        self.is_revealing = true;
    }

    pub fn asset(&self) -> Option<&Key> {
        if let Some(Page::Asset(key)) = &self.page { Some(key) } else { None }
    }

    pub fn wire(&self) -> Option<Wire> {
        Wire::of(self.subject.as_ref()?)
    }

    pub fn comment(&self) -> Option<Place> {
        comment_of(self.subject.as_ref()?)
    }

    /// What Rename and Find uses mean now.
    pub fn symbol(&self) -> Option<Symbol> {
        let subject = self.subject.as_ref().filter(|subject| {
            subject.key.kind != AssetKind::Settings && self.wire().is_none() && self.comment().is_none()
        })?;
        match Node::of(subject) {
            Some(node) => Some(Symbol::Node(subject.key.clone(), node.id()?.to_string())),
            None => Some(Symbol::Asset(subject.key.clone())),
        }
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        let pages = self.tabs.iter_mut().chain(&mut self.by_use).chain(&mut self.page);
        pages.filter(|page| **page == Page::Asset(old.clone())).for_each(|page| *page = Page::Asset(new.clone()));
        let places = self.subject.iter_mut().chain(&mut self.field);
        places.filter(|place| place.key == *old).for_each(|place| place.key = new.clone());
    }

    /// Lets go of what no longer exists. `exists` says so of an asset, readable or not.
    pub fn prune(&mut self, project: &Project, exists: impl Fn(&Key) -> bool) {
        let gone: Vec<_> =
            self.tabs.iter().filter(|tab| matches!(tab, Page::Asset(key) if !exists(key))).cloned().collect();
        gone.iter().for_each(|page| self.close(page));
        if self.subject.as_ref().is_some_and(|subject| project.value(subject).is_none()) {
            self.subject = self.asset().map(Key::root);
        }
        let combo = self.asset().cloned();
        self.nodes.retain(|node| combo.as_ref().is_some_and(|combo| project.value(&node.place(combo)).is_some()));
    }
}
