//! Asking the runtime how long a press waits, for a place in the project.

use combowright_runtime::{BufferLifetime, BufferScope, Library};

use crate::editing::graph::{Graph, Node};
use crate::{AssetKind, Place, Project};

/// The scope of a character who is playing an ability, outside any combo.
pub(super) fn scope(library: &Library, ability: Option<&str>, character: Option<&str>) -> BufferScope {
    let mut scope = BufferScope::default();
    scope.ability = ability.and_then(|ability| library.id(ability));
    scope.character = character.and_then(|character| library.id(character));
    scope
}

/// The lifetime of a press within the step, combo, ability or character that holds a place. For a combo, its first
/// opener stands for them all.
pub fn buffer_lifetime_at(
    project: &Project,
    library: &Library,
    place: &Place,
    character: Option<&str>,
) -> BufferLifetime {
    let id = &*place.key.id;
    let scope = match place.key.kind {
        AssetKind::Character => scope(library, None, Some(id)),
        AssetKind::Ability => scope(library, Some(id), character),
        AssetKind::Combo => {
            let opener = Graph::new(project, &place.key).and_then(|graph| graph.openers().next());
            let mut scope = scope(library, opener.map(|opener| &*opener.id), character);
            scope.combo = library.id(id);
            scope.step = Node::of(place).and_then(|node| library.id(node.id()?));
            scope
        }
        _ => scope(library, None, character),
    };
    library.buffer_lifetime(scope)
}
