//! Reading the numbers and strings of a package, never past a limit.
//!
//! The file is streamed, and nothing is allocated for a length until that many bytes are known to be there.

use std::fs::File;
use std::io::{BufReader, Read};

use crate::engines::ReadError;

/// In bytes. No text that is read is longer.
const LONGEST_STRING: u64 = 64 << 10;

pub(super) type Result<T> = std::result::Result<T, ReadError>;

/// A place in a file, and the end of the part that is being read.
pub(super) struct Archive {
    reader: BufReader<File>,
    position: u64,
    end: u64,
    pub file_size: u64,
}

impl Archive {
    pub fn new(reader: BufReader<File>) -> Result<Self> {
        let file_size = reader.get_ref().metadata()?.len();
        Ok(Self { reader, position: 0, end: file_size, file_size })
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn remaining(&self) -> u64 {
        self.end - self.position
    }

    /// Goes to a part of the file, and reads no further than its end.
    pub fn enter(&mut self, start: u64, size: u64) -> Result<()> {
        let end = start.checked_add(size).filter(|&end| end <= self.file_size).ok_or_else(cut_short)?;
        self.reader.seek_relative(start as i64 - self.position as i64)?;
        self.position = start;
        self.end = end;
        Ok(())
    }

    /// Goes to an offset, and may read on to the end of the file.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.enter(offset, self.file_size.checked_sub(offset).ok_or_else(cut_short)?)
    }

    fn claim(&mut self, size: u64) -> Result<()> {
        if size > self.remaining() {
            return Err(cut_short());
        }
        self.position += size;
        Ok(())
    }

    pub fn skip(&mut self, size: u64) -> Result<()> {
        self.claim(size)?;
        Ok(self.reader.seek_relative(size as i64)?)
    }

    /// Skips a field that only some files have.
    pub fn skip_if(&mut self, is_there: bool, size: u64) -> Result<()> {
        if is_there { self.skip(size) } else { Ok(()) }
    }

    pub fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.claim(bytes.len() as u64)?;
        Ok(self.reader.read_exact(bytes)?)
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.bytes().map(i32::from_le_bytes)
    }

    /// A size or an offset of 32 bits.
    pub fn size(&mut self) -> Result<u64> {
        u64::try_from(self.i32()?).map_err(|_| ReadError::damaged("a size or a count is negative"))
    }

    /// The count of the items that follow, each of at least so many bytes.
    pub fn count(&mut self, least_item_size: u64) -> Result<u64> {
        let count = self.size()?;
        if count * least_item_size > self.remaining() { Err(cut_short()) } else { Ok(count) }
    }

    /// A string's size in bytes, with its final zero, and whether it is UTF-16.
    pub fn string_size(&mut self) -> Result<(u64, bool)> {
        let length = self.i32()?;
        let units = u64::from(length.unsigned_abs());
        Ok(if length < 0 { (2 * units, true) } else { (units, false) })
    }

    pub fn skip_string(&mut self) -> Result<()> {
        let (size, _) = self.string_size()?;
        self.skip(size)
    }

    pub fn string(&mut self) -> Result<String> {
        let (size, is_wide) = self.string_size()?;
        if size > LONGEST_STRING.min(self.remaining()) {
            return Err(ReadError::damaged("a string is too long"));
        }
        let mut bytes = vec![0; size as usize];
        self.fill(&mut bytes)?;
        let text = if is_wide {
            encoding_rs::UTF_16LE.decode_without_bom_handling(&bytes).0
        } else {
            encoding_rs::mem::decode_latin1(&bytes)
        };
        Ok(text.trim_end_matches('\0').into())
    }
}

fn cut_short() -> ReadError {
    ReadError::damaged("a part of it is cut short")
}
