//! The names of files: their bytes, which of them a system takes, and how a path is shown.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// Whether the usual file system takes names that differ only in letter case for one.
pub const FOLDS_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// A name's own bytes. On Windows they are its UTF-8, in which half of a surrogate pair is encoded as if it were whole.
pub fn to_bytes(name: &OsStr) -> &[u8] {
    name.as_encoded_bytes()
}

/// Undoes [`to_bytes`].
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, OsStr> {
    #[cfg(unix)]
    return Cow::Borrowed(std::os::unix::ffi::OsStrExt::from_bytes(bytes));
    #[cfg(windows)]
    return Cow::Owned(std::os::windows::ffi::OsStringExt::from_wide(&to_utf16(bytes)));
}

#[cfg(windows)]
fn to_utf16(mut bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(chunk) = bytes.utf8_chunks().next() {
        units.extend(chunk.valid().encode_utf16());
        bytes = &bytes[chunk.valid().len()..];
        if let [0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, rest @ ..] = bytes {
            units.push(0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F));
            bytes = rest;
        } else if let [_, rest @ ..] = bytes {
            units.push(char::REPLACEMENT_CHARACTER as u16);
            bytes = rest;
        }
    }
    units
}

/// Adds one name to a path. On Windows, where a colon or a backslash would lead elsewhere, each forbidden character
/// becomes its own private one, as it does in WSL.
pub fn push(path: &mut PathBuf, name: &[u8]) {
    if cfg!(windows) && name.iter().any(|&byte| is_forbidden(byte.into())) {
        let private = |c| if is_forbidden(c) { char::from_u32(0xF000 + u32::from(c)).unwrap_or('_') } else { c };
        path.push(String::from_utf8_lossy(name).chars().map(private).collect::<String>());
    } else {
        path.push(from_bytes(name));
    }
}

/// Whether a file or folder can be made under just this name, and cannot be taken for another. Length is not weighed.
pub fn can_stand(name: &[u8]) -> bool {
    !cfg!(windows) || stands_on_windows(&String::from_utf8_lossy(name))
}

/// The name with what this system refuses taken out. Several names may give the same, so it needs an ending of its own.
pub fn as_stem(name: &str) -> String {
    if cfg!(windows) { stem_on_windows(name) } else { name.to_owned() }
}

/// Equal for names that some file system takes for one.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // Windows compares capitals, and some of those have two small letters.
    name.nfc().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

/// Equal for names that this system takes for one.
pub fn key(name: &[u8]) -> Vec<u8> {
    if FOLDS_CASE { folded(&String::from_utf8_lossy(name)).into_bytes() } else { name.to_vec() }
}

/// A path for people. Its separator is always `/`, which Windows takes too, so that no message mixes two.
pub fn shown(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(windows) { with_slashes(&path) } else { path.into_owned() }
}

/// Also drops the prefix that `canonicalize` adds.
fn with_slashes(path: &str) -> String {
    path.replace(r"\\?\UNC\", "//").replace(r"\\?\", "").replace('\\', "/")
}

fn is_forbidden(c: char) -> bool {
    c < ' ' || r#"<>:"\|?*"#.contains(c)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// Such a name means a device, whatever its extension.
fn is_device(name: &str) -> bool {
    let stem = stem(name).trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Windows knows `homework 1` as `HOMEWO~1` too.
fn may_be_short_name(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    stem.len() <= 8 && extension.len() <= 3 && stem.rsplit_once('~').is_some_and(|(_, number)| is_number(number))
}

fn stands_on_windows(name: &str) -> bool {
    !(name.contains(is_forbidden) || name.ends_with([' ', '.']) || is_device(name) || may_be_short_name(name))
}

fn stem_on_windows(name: &str) -> String {
    let name = name.replace(is_forbidden, "_");
    if is_device(&name) { format!("_{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_takes_no_name_that_means_something_else() {
        for name in ["aux.txt", "NUL", "con .tar.gz", "Com1.c", "lpt²", "a:b", "a?", "a\tb", "a ", "a.", "HOMEWO~1"] {
            assert!(!stands_on_windows(name), "{name}");
            assert!(stands_on_windows(&format!("{}~0123456789ab", stem_on_windows(name))), "{name}");
        }
        for name in ["auxiliary.txt", "com10", "com", "a.aux", " a", "Lösung 1.txt", "a~b", "homework~1.txt"] {
            assert!(stands_on_windows(name), "{name}");
        }
    }

    #[test]
    fn a_path_from_windows_is_shown_with_one_separator() {
        let paths = [r"outbox\hw/grades.csv", r"\\?\C:\a", r"\\?\UNC\server\a"];
        assert_eq!(paths.map(with_slashes), ["outbox/hw/grades.csv", "C:/a", "//server/a"]);
    }

    #[cfg(windows)]
    #[test]
    fn a_name_that_is_no_unicode_comes_back_whole() {
        let name: std::ffi::OsString = std::os::windows::ffi::OsStringExt::from_wide(&[0xE9, 0xD83D, 0x61, 0xDC00]);
        assert_eq!(from_bytes(to_bytes(&name)), name);
    }

    #[test]
    fn no_name_leads_out_of_its_folder_or_to_another() {
        let paths = ["C:a", r"..\a", "C?a", "C_a"].map(|name| {
            let mut path = PathBuf::from("root");
            push(&mut path, name.as_bytes());
            assert_eq!(path.parent(), Some(Path::new("root")));
            path
        });
        assert_eq!(std::collections::HashSet::from(paths).len(), 4);
    }
}
