//! What a picker lists for a name: a catalog, or for tags a tree.

use combowright_project::analysis::augments::Offer;
use combowright_project::editing::starters;
use combowright_project::schema::NameKind;
use combowright_project::wording::{input_tag, is_under, leaf, same_tag};
use combowright_project::{AssetKind, Edit, Key, Place, Project, TagTree, check_tag};
use combowright_runtime::builtin;

use super::AugmentOffer;
use super::picker::{Entry, TreePosition};

/// A search shows no more tags than this, and a tree that is no larger than `UNFOLDED` shows them all.
pub(super) const MOST_TAGS: usize = 2000;
const UNFOLDED: usize = 40;

/// A name from a catalog, and the edit that first adds it there if it is new.
pub struct Picked {
    pub name: String,
    pub declare: Option<Edit>,
}

impl Picked {
    pub fn then(self, edit: impl FnOnce(&str) -> Edit) -> Edit {
        let edit = edit(&self.name);
        self.declare.into_iter().chain([edit]).collect()
    }
}

/// The names of a kind that fit a search, then the offer to add what was typed. Tags are kept to those `under` a parent
/// until something is typed.
pub fn name_picker(
    project: &Project,
    kind: NameKind,
    within: &Key,
    under: Option<&str>,
    search: &str,
) -> Vec<Entry<Picked>> {
    let is_input_tag =
        |name: &str| under == Some("Input") && project.settings().inputs.iter().any(|input| *input.tag == *name);
    let belongs =
        |name: &str| under.is_none_or(|under| is_under(name, under) && !same_tag(name, under)) || is_input_tag(name);
    let is_tree = kind == NameKind::Tag && under != Some("Input");
    if is_tree && (search.is_empty() || search.ends_with('.')) {
        return tag_tree(project.tag_tree(), under.unwrap_or_default(), search);
    }
    let catalog = if kind == NameKind::Tag {
        project.tag_tree().search(search).filter(|name| belongs(name) || !search.is_empty()).take(MOST_TAGS).collect()
    } else {
        project.catalog(kind, within)
    };
    let entry = |name: &&str| Entry {
        offer: (kind == NameKind::Asset(AssetKind::Augment))
            .then(|| AugmentOffer { augment: name.to_string(), ability: None }),
        ..Entry::new(*name, Picked { name: name.to_string(), declare: None })
    };
    let mut entries: Vec<_> = catalog
        .iter()
        .filter(|name| belongs(name) || !search.is_empty())
        .map(entry)
        .filter(|entry| entry.matches(search))
        .collect();
    // The runtime reads these, but a project has only those that it declares.
    let unused = builtin::ATTRIBUTES.iter().filter(|name| kind == NameKind::Attribute && !catalog.contains(name));
    let offer = |name: &&str| Entry {
        remark: "built in".into(),
        ..Entry::new(*name, Picked { name: name.to_string(), declare: project.declaration(kind, name) })
    };
    entries.extend(unused.map(offer).filter(|entry| entry.matches(search)));
    let is_exact = |name: &str| same_tag(name, search) || same_tag(leaf(name), search);
    entries.sort_by_cached_key(|entry| (!belongs(&entry.title), !is_exact(&entry.title)));
    let name = under.filter(|_| !search.contains('.')).map_or(search.into(), |under| format!("{under}.{search}"));
    let declare = match kind {
        _ if search.is_empty() || catalog.iter().any(|known| same_tag(known, &name)) => None,
        NameKind::Attribute if entries.iter().any(|entry| same_tag(&entry.title, &name)) => None,
        NameKind::Asset(kind) => project
            .check_new_id(&kind.key(&name), None)
            .ok()
            .map(|()| Some(Edit::Create(kind.key(&name), starters::asset(project, kind)))),
        NameKind::Tag if project.tag_tree().has(&name) => None,
        NameKind::Tag if under == Some("Input") => {
            check_tag(&name).ok().map(|()| project.declaration(NameKind::Input, leaf(&name)))
        }
        NameKind::Tag => check_tag(&name).ok().map(|()| project.declaration(kind, &name)),
        NameKind::Node => None,
        _ => Some(project.declaration(kind, &name)),
    };
    // A new input's tag is written as its declaration writes it.
    let name = if under == Some("Input") && declare.is_some() { input_tag(leaf(&name)) } else { name };
    // Enter must not take a tag from elsewhere that merely holds the letters typed.
    let place =
        entries.partition_point(|entry| belongs(&entry.title) || is_exact(&entry.title) || search.contains('.'));
    entries.splice(
        place..place,
        declare.map(|declare| Entry {
            remark: format!("new {}", kind.word()),
            ..Entry::new(name.clone(), Picked { name, declare })
        }),
    );
    entries
}

/// The names that a field at a place could hold. An augment among them is offered to the ability that would get it.
pub fn names_for(
    project: &Project,
    kind: NameKind,
    place: &Place,
    under: Option<&str>,
    search: &str,
) -> Vec<Entry<Picked>> {
    let mut entries = name_picker(project, kind, &place.key, under, search);
    for offer in entries.iter_mut().filter_map(|entry| entry.offer.as_mut()) {
        offer.ability = Offer::ability_at(project, place);
    }
    entries
}

/// The children of a tag, and theirs along the path that is unfolded, or with no path all of them.
fn branch(tree: &TagTree, parent: &str, path: Option<&str>, depth: usize, rows: &mut Vec<Entry<Picked>>) {
    for tag in tree.children(parent) {
        if rows.len() > if path.is_some() { MOST_TAGS } else { UNFOLDED } {
            return;
        }
        let is_open = path.is_none_or(|path| is_under(path, tag));
        let toggled = format!("{}.", if is_open { parent } else { tag });
        let tree_position =
            Some(TreePosition { depth, fold: (!tree.children(tag).is_empty()).then_some((is_open, toggled)) });
        rows.push(Entry { tree_position, ..Entry::new(tag, Picked { name: tag.clone(), declare: None }) });
        if is_open {
            branch(tree, tag, path, depth + 1, rows);
        }
    }
}

/// A search that ends in a dot names the branch to unfold.
fn tag_tree(tree: &TagTree, under: &str, search: &str) -> Vec<Entry<Picked>> {
    let path = search.trim_end_matches('.');
    let root = if path.is_empty() || is_under(path, under) { under } else { "" };
    let mut rows = Vec::new();
    branch(tree, root, Some(path).filter(|_| !search.is_empty()), 0, &mut rows);
    if search.is_empty() && rows.len() > UNFOLDED {
        rows.clear();
        branch(tree, root, Some(path), 0, &mut rows);
    }
    rows
}
