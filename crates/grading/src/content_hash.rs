//! Recognising one text in two files.

use puzzledrop_core::text::Text;
use sha2::{Digest, Sha256};

/// A hash that is blind to how a file was saved: to line ends, the width of gaps and letter case.
pub fn content_hash(text: &Text) -> String {
    /// One line may be a whole file, so it is hashed in blocks and never copied.
    const BLOCK: usize = 4096;
    let (mut hasher, mut block) = (Sha256::new(), Vec::with_capacity(2 * BLOCK));
    let mut take = |part: &str| {
        for bytes in part.as_bytes().chunks(BLOCK) {
            block.extend(bytes.iter().map(u8::to_ascii_lowercase));
            if block.len() >= BLOCK {
                hasher.update(&block);
                block.clear();
            }
        }
    };
    for line in text.lines().map(|line| line.text.trim_end()).filter(|line| !line.is_empty()) {
        // In a drawing every blank counts.
        if line.contains(|c: char| matches!(c, '|' | '+' | '#') || !c.is_ascii()) {
            take(line);
        } else {
            line.split_whitespace().flat_map(|word| [" ", word]).skip(1).for_each(&mut take);
        }
        take("\n");
    }
    hex::encode(hasher.chain_update(block).finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The hashes are stored with decisions, so they must not change.
    #[test]
    fn a_text_is_hashed_as_its_plain_form_however_long_its_lines() {
        let text = Text::from(format!("  Row  =\t3\n\n+ #  A|  \n{}", "Ab  ".repeat(5000)).as_str());
        let plain = format!("row = 3\n+ #  a|\n{}\n", "ab ".repeat(5000).trim_end());
        assert_eq!(content_hash(&text), puzzledrop_files::sha256(plain.as_bytes()));
    }
}
