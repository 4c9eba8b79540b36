//! Loading a bundle.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::sync::Arc;

use combowright_runtime::Library;
use combowright_runtime::assets::{Bundle, Condition};

use crate::boundary::{CallError, CwStatus, c_string, catch_errors, free, read_bytes, write_out};

/// A compiled bundle.
#[derive(Clone)]
pub struct CwLibrary {
    pub(crate) library: Arc<Library>,
    /// The names of the game's own conditions.
    pub(crate) conditions: Arc<[CString]>,
}

fn custom_conditions(bundle: &Bundle) -> Arc<[CString]> {
    let transitions = bundle.combos.values().flat_map(|combo| {
        combo.steps.values().flat_map(|step| &step.transitions).chain(&combo.entry).chain(&combo.any_step)
    });
    let mut unvisited: Vec<_> = transitions
        .flat_map(|transition| transition.grants.iter().flat_map(|grant| &grant.condition).chain(&transition.requires))
        .collect();
    let mut names = BTreeSet::new();
    while let Some(condition) = unvisited.pop() {
        match condition {
            Condition::All { of, .. } | Condition::Any { of, .. } => unvisited.extend(of),
            Condition::Not { condition, .. } => unvisited.push(condition),
            Condition::Custom { name, .. } => {
                names.insert(c_string(name));
            }
            _ => {}
        }
    }
    names.into_iter().collect()
}

/// Compiles the bytes of a bundle.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_load(json: *const u8, length: usize, out: *mut *mut CwLibrary) -> CwStatus {
    catch_errors(|| unsafe {
        write_out(out, || {
            let bad_bundle = |cause: String| CallError(CwStatus::BadBundle, cause);
            let text = std::str::from_utf8(read_bytes(json, length)?).map_err(|error| bad_bundle(error.to_string()))?;
            let bundle = Bundle::from_json(text.trim_start_matches('\u{feff}'))
                .map_err(|error| bad_bundle(error.to_string()))?;
            Ok(Box::into_raw(Box::new(CwLibrary {
                library: Library::new(&bundle).into(),
                conditions: custom_conditions(&bundle),
            })))
        })
    })
}

/// Its actors go on working. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_free(library: *mut CwLibrary) {
    unsafe { free(library) }
}
