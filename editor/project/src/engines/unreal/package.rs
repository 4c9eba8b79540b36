//! A package that holds an animation, with its tables. Telling one from any other asset takes no memory.

use std::path::Path;

use super::archive::{Archive, Result};
use super::summary::{Export, Import, NameRef, ObjectRef, Summary, Table};
use super::version::Version;
use crate::engines::{ReadError, search};

/// An animation's tables have hundreds of rows. One with more than this is refused.
const MOST_ROWS: u64 = 200_000;

/// In bytes. Unreal allows a name 1,024 characters.
const LONGEST_NAME: usize = 3 * 1024;

/// The classes of asset that are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AssetClass {
    Montage,
    Sequence,
    Composite,
    Redirector,
}

impl AssetClass {
    const LONGEST_NAME: usize = "ObjectRedirector".len();

    fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"AnimMontage" => Some(Self::Montage),
            b"AnimSequence" => Some(Self::Sequence),
            b"AnimComposite" => Some(Self::Composite),
            b"ObjectRedirector" => Some(Self::Redirector),
            _ => None,
        }
    }
}

/// The rows of a table that have the name of one of those classes.
type ClassRows = Vec<(u64, AssetClass)>;

fn class_at(rows: &ClassRows, row: u64) -> Option<AssetClass> {
    rows.iter().find(|(known, _)| *known == row).map(|&(_, class)| class)
}

fn add_row(rows: &mut ClassRows, row: u64, class: Option<AssetClass>) {
    const MOST_KEPT: usize = 32;
    if let Some(class) = class
        && rows.len() < MOST_KEPT
    {
        rows.push((row, class));
    }
}

fn class_names(archive: &mut Archive, summary: &Summary) -> Result<ClassRows> {
    let mut rows = ClassRows::new();
    let mut buffer = [0; AssetClass::LONGEST_NAME + 1];
    archive.seek(summary.names.offset)?;
    for row in 0..summary.names.count {
        let (size, _) = archive.string_size()?;
        match buffer.get_mut(..size as usize) {
            Some(name) => {
                archive.fill(name)?;
                add_row(&mut rows, row, name.strip_suffix(b"\0").and_then(AssetClass::named));
            }
            None => archive.skip(size)?,
        }
        summary.finish_name(archive)?;
    }
    Ok(rows)
}

fn class_imports(archive: &mut Archive, summary: &Summary, names: &ClassRows) -> Result<ClassRows> {
    let mut rows = ClassRows::new();
    archive.seek(summary.imports.offset)?;
    for row in 0..summary.imports.count {
        let import = summary.read_import(archive)?;
        if import.name.number == 0 {
            add_row(&mut rows, row, class_at(names, import.name.index as u64));
        }
    }
    Ok(rows)
}

/// The package's asset, if it is of one of those classes. Most packages are told by their names alone.
fn find_asset(archive: &mut Archive, summary: &Summary) -> Result<Option<(Export, AssetClass)>> {
    let names = class_names(archive, summary)?;
    let imports = if names.is_empty() { names } else { class_imports(archive, summary, &names)? };
    if imports.is_empty() {
        return Ok(None);
    }
    let mut redirector = None;
    archive.seek(summary.exports.offset)?;
    for _ in 0..summary.exports.count {
        let export = summary.read_export(archive)?;
        let class = export.class.import().and_then(|row| class_at(&imports, row as u64));
        match class.filter(|_| export.outer == ObjectRef::NONE) {
            // A renamed asset may have a redirector beside it.
            Some(AssetClass::Redirector) => _ = redirector.get_or_insert((export, AssetClass::Redirector)),
            Some(class) => return Ok(Some((export, class))),
            None => {}
        }
    }
    Ok(redirector)
}

fn rows<T>(archive: &mut Archive, table: Table, mut read: impl FnMut(&mut Archive) -> Result<T>) -> Result<Vec<T>> {
    if table.count > MOST_ROWS {
        return Err(ReadError::damaged(format!("a table has more than {MOST_ROWS} rows")));
    }
    archive.seek(table.offset)?;
    (0..table.count).map(|_| read(archive)).collect()
}

/// The tables of a package, by which its data names things.
pub(super) struct Package {
    pub version: Version,
    pub package_name: String,
    pub asset: Export,
    pub class: AssetClass,
    names: Vec<String>,
    imports: Vec<Import>,
    exports: Vec<Export>,
}

impl Package {
    /// Opens an animation or a redirector.
    pub fn open(path: &Path) -> Result<(Self, Archive)> {
        let mut archive = Archive::new(search::open(path)?)?;
        let summary = Summary::read(&mut archive)?;
        let (asset, class) = find_asset(&mut archive, &summary)?.ok_or(ReadError::NoAnimation)?;
        let names = rows(&mut archive, summary.names, |archive| {
            let name = archive.string()?;
            if name.len() > LONGEST_NAME {
                return Err(ReadError::damaged("a name is too long"));
            }
            summary.finish_name(archive)?;
            Ok(name)
        })?;
        let imports = rows(&mut archive, summary.imports, |archive| summary.read_import(archive))?;
        let exports = rows(&mut archive, summary.exports, |archive| summary.read_export(archive))?;
        let Summary { version, package_name, .. } = summary;
        Ok((Self { version, package_name, asset, class, names, imports, exports }, archive))
    }

    /// A name without its number.
    pub fn plain_name(&self, name: NameRef) -> Result<&str> {
        let row = usize::try_from(name.index).ok().and_then(|row| self.names.get(row));
        row.map(String::as_str).ok_or_else(|| ReadError::damaged("a name is not in its table"))
    }

    pub fn name(&self, name: NameRef) -> Result<String> {
        let plain = self.plain_name(name)?;
        Ok(if name.number > 0 { format!("{plain}_{}", name.number - 1) } else { plain.into() })
    }

    pub fn export(&self, object: ObjectRef) -> Option<Export> {
        self.exports.get(object.export()?).copied()
    }

    fn import(&self, object: ObjectRef) -> Option<&Import> {
        self.imports.get(object.import()?)
    }

    pub fn class_name(&self, export: Export) -> Option<String> {
        self.name(self.import(export.class)?.name).ok()
    }

    /// The package that an imported asset is in, as in `/Game/Animations/Slash`.
    pub fn package_of(&self, asset: ObjectRef) -> Option<String> {
        self.name(self.import(self.import(asset)?.outer)?.name).ok()
    }

    /// The package that a redirector leads to. It imports nothing else of the game's.
    pub fn redirected_to(&self) -> Option<String> {
        let packages = self.imports.iter().filter(|import| import.outer == ObjectRef::NONE);
        packages.filter_map(|import| self.name(import.name).ok()).find(|name| !name.starts_with("/Script/"))
    }
}
