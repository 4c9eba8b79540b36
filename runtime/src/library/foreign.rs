//! Names for a game in another language, which passes text in and out in every frame.

use std::ffi::{CStr, CString};
use std::sync::Arc;

use crate::name::TABLES;
use crate::{Id, Kind, Library, Name};

/// Each table of names, with a zero after each name.
pub(super) type CNames = [Vec<CString>; TABLES];

fn c_names(names: &[Arc<str>]) -> Vec<CString> {
    names.iter().map(|name| CString::new(name.replace('\0', "")).unwrap_or_default()).collect()
}

impl Library {
    /// The name of an id, as C takes it. Only the first call on a library allocates.
    pub fn c_name<K: Kind>(&self, id: Id<K>) -> &CStr {
        let tables = self.c_names.get_or_init(|| self.names.all().map(c_names));
        tables[K::TABLE].get(id.index()).map_or(c"", |name| name)
    }

    /// A text as the name in an [`Input`](crate::Input). It allocates only if the library has no such name.
    pub fn shared_name<K: Kind>(&self, text: &str) -> Name<K> {
        self.names.shared::<K>(text).cloned().map_or_else(|| text.into(), Name::sharing)
    }
}
