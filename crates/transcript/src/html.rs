//! The text of a field that its source declares to be HTML.

const BLOCKS: [&str; 13] =
    ["p", "div", "li", "ul", "ol", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "hr"];

/// The named references from U+00A0 to U+00FF, in order.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy \
    reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 \
    frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave \
    Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil \
    egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml \
    divide oslash ugrave uacute ucirc uuml yacute thorn yuml";

/// Whether a text is wholly within the blocks that an editor writes, such as `<p>` and `</p>`.
pub(crate) fn is_markup(text: &str) -> bool {
    let opens_block = next_tag(text.trim())
        .is_some_and(|(before, name, _)| before.is_empty() && BLOCKS.contains(&&*name));
    opens_block && text.trim_end().ends_with('>')
}

/// Strips the tags, then decodes character references once. A `<` that opens no tag stays.
pub(crate) fn to_text(html: &str) -> String {
    let mut text = String::new();
    let mut rest = html;
    let mut hidden_by: Option<String> = None;
    while let Some((before, name, after)) = next_tag(rest) {
        rest = after;
        if hidden_by.is_some() {
            hidden_by = hidden_by.filter(|hider| name.strip_prefix('/') != Some(hider.as_str()));
            continue;
        }
        push_text(&mut text, before);
        match name.trim_start_matches('/') {
            "br" => text.push('\n'),
            "td" | "th" if name.starts_with('/') => text.push(' '),
            "script" | "style" if !name.starts_with('/') => hidden_by = Some(name),
            block if BLOCKS.contains(&block) && !text.ends_with('\n') => text.push('\n'),
            _ => {}
        }
    }
    push_text(&mut text, rest);
    text.trim().to_owned()
}

/// The text before the next tag or comment, the tag's name in lower case, and the text after it.
fn next_tag(html: &str) -> Option<(&str, String, &str)> {
    let opens_tag = |rest: &str| {
        rest.strip_prefix('/')
            .unwrap_or(rest)
            .starts_with(|c: char| c.is_ascii_alphabetic() || c == '!')
    };
    let (start, _) = html.match_indices('<').find(|(at, _)| opens_tag(&html[at + 1..]))?;
    let (before, tag) = (&html[..start], &html[start + 1..]);
    if let Some(comment) = tag.strip_prefix("!--") {
        return Some((before, String::new(), comment.split_once("-->")?.1));
    }
    let (mut quote, mut previous) = (None, b' ');
    let end = tag.bytes().position(|byte| {
        match quote {
            None if previous == b'=' && b"\"'".contains(&byte) => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        previous = byte;
        byte == b'>' && quote.is_none()
    })?;
    let name = tag[..end].split_whitespace().next()?.trim_end_matches('/');
    Some((before, name.to_ascii_lowercase(), &tag[end + 1..]))
}

fn push_text(text: &mut String, html: &str) {
    // A line break beside a tag that already broke the line is only the markup's layout.
    let html = if text.ends_with('\n') { html.trim_ascii_start() } else { html };
    let mut pieces = html.split('&');
    text.extend(pieces.next());
    for piece in pieces {
        let decoded = piece.split_once(';').and_then(|(name, rest)| Some((reference(name)?, rest)));
        let (first, rest) = decoded.unwrap_or(('&', piece));
        text.push(first);
        text.push_str(rest);
    }
}

fn reference(name: &str) -> Option<char> {
    if let Some(number) = name.strip_prefix('#') {
        let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
        return char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    }
    Some(match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => ' ',
        "lsquo" => '‘',
        "rsquo" => '’',
        "ldquo" => '“',
        "rdquo" => '”',
        "ndash" => '–',
        "mdash" => '—',
        "hellip" => '…',
        "bull" => '•',
        "euro" => '€',
        "trade" => '™',
        _ => ('\u{a0}'..).zip(LATIN_1.split(' ')).find(|(_, known)| *known == name)?.0,
    })
}

#[cfg(test)]
mod tests {
    use super::to_text;

    #[test]
    fn tags_go_and_text_stays() {
        for (html, text) in [
            ("<p>one</p>\n<p>two<br/>three</p>", "one\ntwo\nthree"),
            ("landed <2 hours ago, 3 > 2", "landed <2 hours ago, 3 > 2"),
            ("&amp;lt;b&amp;gt; &lt;b&gt;", "&lt;b&gt; <b>"),
            ("M&aacute;laga &yuml; &#x1F624;&#39; Q&A; &", "Málaga ÿ 😤' Q&A; &"),
            ("<a title=\"a > b\" href='x'>link</a><!-- <p>no</p> -->", "link"),
            ("<STYLE>p { color: red }</STYLE>shown", "shown"),
            ("a <b never closed", "a <b never closed"),
        ] {
            assert_eq!(to_text(html), text);
        }
    }
}
