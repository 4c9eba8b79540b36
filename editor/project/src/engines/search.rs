//! Looking into a file without holding it, to tell whether it is worth reading.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use memchr::memmem;

use super::ReadError;
use crate::model::is_lfs_pointer;

const CHUNK: usize = 16 << 10;

/// Opens a file, unless it is a Git LFS pointer or a text that no engine reads. Its first bytes are in the buffer.
pub(super) fn open(path: &Path) -> Result<BufReader<File>, ReadError> {
    let mut reader = BufReader::with_capacity(CHUNK, File::open(path)?);
    match reader.fill_buf()? {
        start if is_lfs_pointer(start) => Err(ReadError::LfsPointer),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Err(ReadError::Other("it is UTF-16; save it as UTF-8".into())),
        _ => Ok(reader),
    }
}

/// Whether one of some texts occurs in a stream. The search may give up once it has passed one of `ends`.
pub(super) fn contains(mut stream: impl Read, wanted: &[&str], ends: &[&str]) -> std::io::Result<bool> {
    let overlap = wanted.iter().chain(ends).map(|text| text.len()).max().unwrap_or_default();
    let holds =
        |window: &[u8], texts: &[&str]| texts.iter().any(|text| memmem::find(window, text.as_bytes()).is_some());
    let mut window = Vec::with_capacity(overlap + CHUNK);
    while stream.by_ref().take(CHUNK as u64).read_to_end(&mut window)? > 0 {
        if holds(&window, wanted) {
            return Ok(true);
        }
        if holds(&window, ends) {
            break;
        }
        window.drain(..window.len().saturating_sub(overlap));
    }
    Ok(false)
}
