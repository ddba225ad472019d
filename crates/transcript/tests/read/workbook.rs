use std::io::Write;

use flate2::{Compression, write::DeflateEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use turnlight_transcript::Options;

use crate::{check, only};

fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (path, xml) in parts {
        let file = archive.new_file(*path).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(xml.as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn workbook(strings: &[&str], sheets: &[&str]) -> Vec<u8> {
    let strings: String = strings.iter().map(|string| format!("<si>{string}</si>")).collect();
    let styles = r#"<styleSheet><cellStyleXfs><xf numFmtId="22"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#;
    let mut parts = vec![
        ("xl/workbook.xml".to_owned(), "<workbook/>".to_owned()),
        ("xl/styles.xml".into(), styles.into()),
        ("xl/sharedStrings.xml".into(), format!("<sst>{strings}</sst>")),
    ];
    for (number, rows) in (1..).zip(sheets) {
        parts.push((
            format!("xl/worksheets/sheet{number}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    zip(&parts.iter().map(|(path, xml)| (&**path, &**xml)).collect::<Vec<_>>())
}

fn shared(reference: &str, index: usize) -> String {
    format!(r#"<c r="{reference}" t="s"><v>{index}</v></c>"#)
}

#[test]
fn shared_strings_rich_text_dates_and_gaps_are_read() {
    let rich = "<r><t>a &amp; </t></r><r><t>b_x000D_\nc&#233;</t></r><rPh><t>reading</t></rPh>";
    let strings = [
        "<t>role</t>",
        "<t>text</t>",
        "<t>Sent</t>",
        "<t>escalated</t>",
        "<t>user</t>",
        rich,
        "<t>bot</t>",
    ];
    let header = [shared("B3", 0), shared("D3", 1), shared("E3", 2), shared("F3", 3)].concat();
    let late = [
        shared("B4", 6),
        r#"<c r="D4"><f>1+1</f><v>2</v></c><c r="E4" s="1"><v>45730.5</v></c>"#.into(),
    ]
    .concat();
    let early = [
        shared("B5", 4),
        shared("D5", 5),
        r#"<c r="E5" s="1"><v>45730.384722222</v></c><c r="F5" t="b"><v>1</v></c>"#.into(),
    ]
    .concat();
    let log = format!(
        r#"<row r="1">{}</row><row r="3">{header}</row><row>{late}</row><row>{early}</row>"#,
        shared("A1", 2)
    );
    let file = workbook(&strings, &["<row><c><v>1</v></c></row>", &log]);
    check(&file, &["f:4 c:a & b\ncé b:2 escalate=true"]);
    assert_eq!(
        only(&file, &Options::default()).chat.started_at.as_deref(),
        Some("2025-03-14T09:14:00Z")
    );
    check(&file[..file.len() / 2], &["! cannot read it: the workbook is damaged or cut short"]);
}

#[test]
fn another_kind_of_zip_file_is_named() {
    check(
        zip(&[("_chat.txt", "User: hi")]),
        &["! unknown format: a zip file that is not an .xlsx workbook"],
    );
}

#[test]
fn a_small_workbook_cannot_take_much_memory() {
    let too_large = ["! it is too large"];
    let far_cells = r#"<row><c r="XFD1"><v>1</v></c></row>"#.repeat(1_000);
    check(workbook(&[], &[&far_cells]), &too_large);
    let long = format!("<t>{}</t>", "a".repeat(1 << 20));
    check(
        workbook(&[&long], &[&format!("<row>{}</row>", shared("A1", 0)).repeat(200)]),
        &too_large,
    );
}
