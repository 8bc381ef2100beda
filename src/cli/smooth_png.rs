//! A PNG rendered from an SVG, with a font of its own so that it looks the same on every machine.
//!
//! It is for small pictures and charts. Large ones take the core's plain renderer; docs/performance.md compares the two.

use std::io::{self, Write};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

/// Twice the screen's pixels stay sharp in print.
const SCALE: f32 = 2.0;

const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);

struct OwnFonts;

impl FontResolver for OwnFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(if font.weight() > 500 { BOLD } else { REGULAR })
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = if key == BOLD { dejavu::sans_condensed::bold() } else { dejavu::sans_condensed::regular() };
        Some(FontData::new(face, 0))
    }
}

pub fn write_svg_as_png(svg: &str, out: &mut dyn Write) -> io::Result<()> {
    let resolvers = Resolvers { font: &OwnFonts, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(io::Error::other)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * SCALE) as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| io::Error::other("the picture has no size"))?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixmap.as_mut());
    out.write_all(&pixmap.encode_png().map_err(io::Error::other)?)
}

#[cfg(test)]
mod tests {
    use puzzledrop_core::picture::Scene;

    use super::*;

    #[test]
    fn a_title_is_drawn_without_any_font_of_the_system() {
        let dark_pixels = |title: &str| {
            let mut bytes = Vec::new();
            write_svg_as_png(&Scene::board(title.to_owned(), 2, 2).unwrap().svg(), &mut bytes).unwrap();
            Pixmap::decode_png(&bytes).unwrap().pixels().iter().filter(|pixel| pixel.red() < 128).count()
        };
        assert_eq!(dark_pixels(""), 0);
        assert!(dark_pixels("A title") > 100);
    }
}
