//! Loading a bundle, and telling versions apart.

use std::ffi::c_char;
use std::sync::{Arc, OnceLock};

use combowright_runtime::Library;
use combowright_runtime::assets::{Bundle, FORMAT};

use crate::boundary::{CallError, CwStatus, catch_errors, read_bytes, read_ref, write_out};
use crate::bundle::CwValue;

/// A compiled bundle.
pub struct CwLibrary {
    pub(crate) library: Arc<Library>,
    /// The bundle for the game to walk, which is made only if it asks.
    pub(crate) values: OnceLock<CwValue>,
}

/// The version of the runtime that is linked, such as "0.1.0". Compare it with CW_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn cw_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The newest `format` of a bundle that it reads.
#[unsafe(no_mangle)]
pub extern "C" fn cw_bundle_format() -> u32 {
    FORMAT
}

/// Compiles the bytes of a bundle.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_load(json: *const u8, length: usize, out: *mut *mut CwLibrary) -> CwStatus {
    catch_errors(|| unsafe {
        write_out(out, || {
            let bad_bundle = |cause: String| CallError::new(CwStatus::BadBundle, cause);
            let text = std::str::from_utf8(read_bytes(json, length)?).map_err(|error| bad_bundle(error.to_string()))?;
            let bundle = Bundle::from_json(text.trim_start_matches('\u{feff}'))
                .map_err(|error| bad_bundle(error.to_string()))?;
            Ok(Box::into_raw(Box::new(CwLibrary { library: Library::new(&bundle).into(), values: OnceLock::new() })))
        })
    })
}

/// Its actors go on working. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_free(library: *mut CwLibrary) {
    if !library.is_null() {
        drop(unsafe { Box::from_raw(library) });
    }
}

/// A hash of what the bundle holds, for a client and a server to compare. It is the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_library_hash(library: *const CwLibrary, out: *mut u64) -> CwStatus {
    catch_errors(|| unsafe { write_out(out, || Ok(read_ref(library)?.library.content_hash())) })
}
