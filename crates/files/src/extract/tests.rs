use std::io::{Cursor, Write};

use proptest::prelude::*;
use puzzledrop_testing::{damaged, damages, seeded};

use super::*;

const LIMIT: u64 = 1 << 20;
const MAZE: &str = "+-+-+-+\n##    |\n+#+-+-+\n    ###\n+-+-+-+\n";
const MARKDOWN: &str = "# Report\r\nSee:\r\n\r\n```text\r\n1 2\r\n```\r\n\r\n    3 4\r\n     5\r\n\r\n| 6 | **7** |\n|---|---|\n| 8 | -1 |\n\n<pre>9</pre>\n\n![](a.png)";
const HTML: &str = "<title>x</title><style>p{}</style><script>if (a<b) {}</script>\n<h1>Mine</h1>\n<p>1&nbsp; 2<br>\n  3 &lt;4\n</p>\n\
                    <p>&nbsp;5</p><pre>\n a\n\n<b>b</b></pre><table>\n<tr>\n<td>1<td>\n<td><p>2</p>\n<tr><td>3</td> <td>4</td></table>";

fn extract(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Extracted, Finding> {
    Format::of(name).unwrap().extract(bytes.into(), LIMIT)
}

fn shown(extracted: &Extracted) -> Vec<String> {
    extracted.excerpts.iter().map(|excerpt| format!("{}: {}", excerpt.place, excerpt.text)).collect()
}

fn package(part: &str, xml: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(part, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(xml.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn markdown_is_cut_into_blocks_tables_and_passages() {
    let extracted = extract("a.MD", MARKDOWN).unwrap();
    assert_eq!(
        shown(&extracted),
        [
            "passage 1: # Report\nSee:\n",
            "code block 1: 1 2\n",
            "code block 2: 3 4\n 5\n",
            "table 1: 6\t7\n8\t-1\n",
            "code block 3: 9\n",
            "passage 2: ![](a.png)\n"
        ]
    );
    assert!(extracted.has_pictures && !extracted.is_word_processed);
}

#[test]
fn a_drawing_or_grid_outside_a_fence_stays_whole() {
    for pasted in [MAZE, "    1   2\n  -10   3\n"] {
        assert_eq!(shown(&extract("a.md", pasted).unwrap()), [format!("passage 1: {pasted}")]);
    }
}

#[test]
fn a_page_keeps_its_lines_and_blanks_but_not_the_layout_of_its_source() {
    let extracted = extract("a.html", HTML).unwrap();
    assert_eq!(
        shown(&extracted),
        ["passage 1: Mine\n1  2\n3 <4\n 5\n", "code block 1:  a\n\nb\n", "table 1: 1\t\t2\n3\t4\n"]
    );
    assert!(!extracted.has_pictures);
    for page in [format!("<p>{MAZE}</p>"), MAZE.replace('\n', "<br/>"), MAZE.replace('\n', "</div><div>")] {
        assert_eq!(extract("a.html", page).unwrap().excerpts[0].text, MAZE);
    }
}

#[test]
fn a_notebook_gives_its_outputs_and_prose_but_not_its_code() {
    let notebook = r#"{"cells": [{"cell_type": "markdown", "source": "Mine"}, {"cell_type": "code", "source": ["f()"],
        "outputs": [{"name": "stdout", "text": ["1 2\n", "3"]}, {"name": "stderr", "text": "slow"},
        {"name": "stdout", "text": " 4"}, {"data": {"text/plain": ["5"], "application/json": {}}},
        {"data": {"image/png": "", "text/plain": "<Figure>"}}]}]}"#;
    let extracted = extract("a.ipynb", notebook).unwrap();
    assert_eq!(shown(&extracted), ["passage 1: Mine\n", "output 1: 1 2\n3 4\n", "output 2: slow\n", "output 3: 5\n"]);
    assert!(extracted.has_pictures);
}

#[test]
fn word_gives_the_text_as_it_stands_after_tracked_changes() {
    let xml = "<w:body>\n<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t> 1 &amp;</w:t><w:tab/><w:noBreakHyphen/>\
        <w:t>2</w:t><w:br/></w:r><w:del><w:r><w:br/><w:t>9</w:t></w:r></w:del><w:ins><w:r><w:t>&#51;</w:t></w:r></w:ins></w:p>\
        <w:tbl><w:tr><w:tc><w:p><w:t>4</w:t></w:p></w:tc><w:tc><w:p><w:t>5</w:t></w:p></w:tc></w:tr>\
        <w:tr><w:tc><w:p><w:t>6</w:t></w:p><w:p><w:t>7</w:t></w:p></w:tc></w:tr></w:tbl><a:blip/></w:body>";
    let extracted = extract("a.docx", package("word/document.xml", xml)).unwrap();
    assert_eq!(shown(&extracted), ["passage 1:  1 &\t-2\n3\n", "table cell 1: 6\n7\n", "table 1: 4\t5\n"]);
    assert!(extracted.has_pictures && extracted.is_word_processed);
}

#[test]
fn open_document_spells_out_its_blanks() {
    let xml = r#"<o:text> <t:p>a</t:p><t:h>Maze</t:h><t:p>|<t:s t:c="3"/><t:span>#</t:span><t:line-break/><t:s/>+</t:p></o:text>"#;
    let extracted = extract("a.odt", package("content.xml", xml)).unwrap();
    assert_eq!(shown(&extracted), ["passage 1: a\n", "passage 2: Maze\n|   #\n +\n"]);
}

#[test]
fn a_broken_or_huge_document_is_refused() {
    let huge = "a".repeat(LIMIT as usize + 1);
    for (name, bytes, code) in [
        ("a.docx", b"text".to_vec(), "cannot-open"),
        ("a.docx", package("word/document.xml", "<w:p><w:t>1"), "cannot-open"),
        ("a.ipynb", b"{}".to_vec(), "cannot-open"),
        ("a.docx", package("word/document.xml", &huge), "too-large"),
        ("a.odt", package("content.xml", r#"<p><s c="99999999999"/></p>"#), "too-large"),
        ("a.md", huge.into_bytes(), "too-large"),
    ] {
        assert_eq!(extract(name, bytes).unwrap_err().code, code, "{name}");
    }
}

#[test]
fn countless_parts_are_joined_and_none_is_lost() {
    let excerpts = extract("a.html", "<pre>x</pre>".repeat(3000)).unwrap().excerpts;
    assert_eq!(excerpts.len(), 1001);
    assert_eq!(excerpts.iter().map(|excerpt| excerpt.text.matches('x').count()).sum::<usize>(), 3000);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn damaged_markup_gives_no_blank_excerpt(damage in damages()) {
        for (name, sound) in [("a.md", MARKDOWN), ("a.html", HTML)] {
            let extracted = extract(name, damaged(sound.as_bytes(), &damage)).unwrap();
            prop_assert!(extracted.excerpts.iter().all(|excerpt| !excerpt.text.trim().is_empty()));
        }
    }
}
