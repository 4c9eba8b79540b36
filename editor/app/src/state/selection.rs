//! What is open, and what is selected in it.

use std::collections::{BTreeMap, BTreeSet};

use combowright_project::editing::augment;
use combowright_project::editing::graph::{Node, TransitionKey, comment_of, owner_of};
use combowright_project::{AssetKind, Key, Place, Project, Symbol, Workspace};
use combowright_runtime::assets::Cue;

/// A page is what one tab shows in the middle of the window.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Page {
    Asset(Key),
    Catalog(Catalog),
    Moves,
    /// The fight that the preview plays.
    Arena,
    /// Where each augment is used, and who writes and reads each property and event.
    AugmentMap,
}

/// A catalog is one of the project's lists of declared names.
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
            Self::Arena => "Arena".into(),
            Self::AugmentMap => "Augment map".into(),
        }
    }

    pub fn icon(&self) -> &'static str {
        use crate::theme::icon;
        match self {
            Self::Asset(key) => crate::theme::kind_icon(key.kind),
            Self::Catalog(catalog) => [icon::GAMEPAD_LINE, icon::PRICE_TAG_3_LINE, icon::PULSE_LINE][*catalog as usize],
            Self::Moves => icon::TABLE_LINE,
            Self::Arena => icon::CROSSHAIR_2_LINE,
            Self::AugmentMap => icon::ROUTE_LINE,
        }
    }

    /// The catalogs and the other settings share a file, and each page answers for its own part.
    pub fn is_unsaved(&self, workspace: &Workspace) -> bool {
        let Some(place) = self.place().filter(|place| workspace.unsaved().contains(&place.key)) else { return false };
        if place.key.kind != AssetKind::Settings {
            return true;
        }
        let now = workspace.project();
        let saved = &workspace.folder().project;
        let fields = now.value(&place.key.root()).and_then(|settings| settings.as_object()).into_iter().flatten();
        let mut changed = fields
            .map(|(field, _)| place.key.at(field.as_str()))
            .filter(|field| now.value(field) != saved.value(field));
        changed.any(|field| Self::of(&field) == *self)
    }

    /// The part of the project that it shows.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Asset(key) => Some(key.root()),
            Self::Catalog(catalog) => Some(catalog.place()),
            Self::Moves | Self::Arena | Self::AugmentMap => None,
        }
    }
}

/// Something smaller than an asset, a node or a transition. While one is selected, the keys act on it alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// A mark of a timeline, a card or a field.
    Field(Place),
    /// Several nodes of an augment's canvas, in order.
    Items(Vec<Place>),
    /// An input of the recording that the preview plays.
    Cue(Box<Cue>),
    /// What was selected is gone, or empty space was clicked. Delete must not fall back on what lay around it.
    Nothing,
}

/// What was selected in a graph when its page was left.
#[derive(Clone, Debug)]
struct GraphSelection {
    subject: Option<Place>,
    nodes: BTreeSet<Node>,
}

/// The open tabs, and what is selected on the open page.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub tabs: Vec<Page>,
    /// The tabs again, from the one that was open longest ago.
    tabs_by_last_use: Vec<Page>,
    /// The subject and the nodes that each graph had when it was left.
    saved_per_graph: BTreeMap<Key, GraphSelection>,
    pub page: Option<Page>,
    /// What the inspector shows: an asset, a node or a transition.
    pub subject: Option<Place>,
    /// The selected nodes of the open combo.
    pub nodes: BTreeSet<Node>,
    /// The field that was last pointed out.
    pub field: Option<Place>,
    /// What was selected after the subject, if anything.
    pub part: Option<Part>,
    /// The mark of a timeline that was last pressed.
    pub mark: Option<super::SelectedMark>,
    pub solo: super::Solo,
    /// The step that is being worked on. It stays while the inspector shows that step's ability.
    pub step: Option<Place>,
    /// Whether panels should still bring the subject and the field into view.
    pub is_revealing: bool,
}

impl Selection {
    pub fn open(&mut self, page: Page) {
        self.add_tab(&page);
        self.solo.reset();
        self.mark = None;
        if self.page.as_ref() != Some(&page)
            && let Some(combo) = self.asset().filter(|key| key.kind == AssetKind::Combo).cloned()
        {
            self.saved_per_graph
                .insert(combo, GraphSelection { subject: self.subject.clone(), nodes: self.nodes.clone() });
        }
        let asset = page.place().map(|place| place.key.root());
        let saved = asset.as_ref().and_then(|asset| self.saved_per_graph.remove(&asset.key));
        let restored = saved.unwrap_or(GraphSelection { subject: asset, nodes: BTreeSet::new() });
        self.subject = restored.subject;
        self.nodes = restored.nodes;
        self.page = Some(page);
        self.field = None;
        self.part = None;
        self.step = self.subject.as_ref().and_then(step_of);
    }

    /// Gives a page a tab. If that makes too many, the one unused longest is closed.
    fn add_tab(&mut self, page: &Page) {
        const MOST_TABS: usize = 8;
        if !self.tabs.contains(page) {
            self.tabs.push(page.clone());
        }
        self.tabs_by_last_use.retain(|tab| tab != page && self.tabs.contains(tab));
        if self.tabs.len() > MOST_TABS {
            // A graph is what the designer comes back to, so it goes last.
            let is_graph = |tab: &&Page| matches!(tab, Page::Asset(key) if key.kind == AssetKind::Combo);
            let closed =
                self.tabs_by_last_use.iter().filter(|&tab| Some(tab) != self.page.as_ref()).min_by_key(is_graph);
            self.tabs.retain(|tab| Some(tab) != closed);
        }
        self.tabs_by_last_use.push(page.clone());
    }

    pub fn close(&mut self, page: &Page) {
        self.tabs.retain(|tab| tab != page);
        self.tabs_by_last_use.retain(|tab| self.tabs.contains(tab));
        if self.page.as_ref() == Some(page) {
            self.page = None;
            self.subject = None;
            self.field = None;
            self.nodes.clear();
            self.part = None;
            self.step = None;
            if let Some(last) = self.tabs_by_last_use.last().cloned() {
                self.open(last);
            }
        }
    }

    /// Shows in the inspector whatever holds a place, and leaves the page as it is.
    pub fn inspect(&mut self, place: &Place) {
        let owner = owner_of(place);
        self.field = (*place != owner).then(|| place.clone());
        self.part = self.field.clone().map(Part::Field);
        self.nodes = Node::of(place).filter(|_| TransitionKey::of(place).is_none()).into_iter().collect();
        if place.key.kind != AssetKind::Ability {
            self.step = step_of(place);
        }
        self.subject = Some(owner);
    }

    /// Selects nodes of the open combo. The inspector shows the node if there is one, and otherwise the combo.
    pub fn select_nodes(&mut self, nodes: BTreeSet<Node>) {
        let Some(combo) = self.asset().cloned() else { return };
        match nodes.first() {
            Some(node) if nodes.len() == 1 => self.inspect(&node.place(&combo)),
            _ => self.inspect(&combo.root()),
        }
        if nodes.is_empty() {
            self.part = Some(Part::Nothing);
        }
        self.nodes = nodes;
    }

    pub fn reveal(&mut self, place: &Place) {
        self.open(Page::of(place));
        self.inspect(place);
        self.is_revealing = true;
    }

    pub fn asset(&self) -> Option<&Key> {
        if let Some(Page::Asset(key)) = &self.page { Some(key) } else { None }
    }

    /// The mark, card or field that the keys act on.
    pub fn selected_field(&self) -> Option<&Place> {
        if let Some(Part::Field(place)) = &self.part { Some(place) } else { None }
    }

    /// The open page's augment.
    pub fn augment(&self) -> Option<&Key> {
        self.asset().filter(|key| key.kind == AssetKind::Augment)
    }

    /// The selected nodes of an augment's canvas.
    pub fn augment_nodes(&self) -> Vec<Place> {
        match &self.part {
            Some(Part::Field(field)) => Vec::from_iter(augment::node_of(field)),
            Some(Part::Items(items)) => items.clone(),
            _ => Vec::new(),
        }
    }

    pub fn transition(&self) -> Option<TransitionKey> {
        TransitionKey::of(self.subject.as_ref()?)
    }

    pub fn comment(&self) -> Option<Place> {
        comment_of(self.subject.as_ref()?)
    }

    /// What Rename and Find uses mean now.
    pub fn symbol(&self) -> Option<Symbol> {
        let subject = self.subject.as_ref().filter(|subject| {
            subject.key.kind != AssetKind::Settings && self.transition().is_none() && self.comment().is_none()
        })?;
        match Node::of(subject) {
            Some(node) => Some(Symbol::Node(subject.key.clone(), node.id()?.to_string())),
            None => Some(Symbol::Asset(subject.key.clone())),
        }
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        let pages = self.tabs.iter_mut().chain(&mut self.tabs_by_last_use).chain(&mut self.page);
        for page in pages.filter(|page| **page == Page::Asset(old.clone())) {
            *page = Page::Asset(new.clone());
        }
        let part = if let Some(Part::Field(place)) = &mut self.part { Some(place) } else { None };
        let places = self.subject.iter_mut().chain(&mut self.field).chain(&mut self.step).chain(part);
        for place in places.filter(|place| place.key == *old) {
            place.key = new.clone();
        }
    }

    /// Lets go of what no longer exists. `exists` says so of an asset, readable or not.
    pub fn prune(&mut self, project: &Project, exists: impl Fn(&Key) -> bool) {
        let gone: Vec<_> =
            self.tabs.iter().filter(|tab| matches!(tab, Page::Asset(key) if !exists(key))).cloned().collect();
        for page in gone.iter() {
            self.close(page);
        }
        if self.subject.as_ref().is_some_and(|subject| !project.has(subject)) {
            self.subject = self.asset().map(Key::root);
            self.part = Some(Part::Nothing);
        }
        if self.selected_field().is_some_and(|field| project.value(field).is_none()) {
            self.part = Some(Part::Nothing);
        }
        if matches!(&self.part, Some(Part::Items(items)) if items.iter().any(|item| project.value(item).is_none())) {
            self.part = Some(Part::Nothing);
        }
        let combo = self.asset().cloned();
        self.nodes.retain(|node| combo.as_ref().is_some_and(|combo| project.value(&node.place(combo)).is_some()));
    }
}

/// The step that a place is, or lies in.
pub fn step_of(place: &Place) -> Option<Place> {
    Node::of(place).filter(|node| matches!(node, Node::Step(_))).map(|step| step.place(&place.key))
}

/// Whether assets of a kind have their form on their page, where there is room for it, and not in the inspector.
pub fn holds_form(kind: AssetKind) -> bool {
    !matches!(kind, AssetKind::Combo | AssetKind::Ability | AssetKind::Augment | AssetKind::Recording)
}
