//! From a file's bytes to its text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::{MAX_BYTES, MAX_EXPANSION, MAX_SEPARATORS, MAX_VALUES, Problem, ReadError};

pub(crate) type Stream<'a> = Box<dyn BufRead + Send + 'a>;

pub(crate) const DELIMITERS: [u8; 4] = *b",;\t|";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Small files may be as compressed as they like.
const FREE_EXPANSION_BYTES: u64 = 8 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// The detector is slow, and this much text with accents in it is plenty.
const DETECTION_BYTES: usize = 256 << 10;

/// A file's content as a stream: unpacked if gzipped, and with any byte-order mark obeyed and
/// dropped. Bytes without a mark pass through, for the caller to decode.
pub fn utf8_stream<'a>(
    input: impl Read + Send + 'a,
) -> Result<Box<dyn BufRead + Send + 'a>, Problem> {
    let bytes = unpacked(Box::new(input))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, text)))
}

/// A whole file as text, in whatever encoding it was saved, with every line ending as `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    Ok(to_text(read_bytes(utf8_stream(bytes)?)?)?)
}

pub(crate) fn read_bytes(stream: Stream<'_>) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    stream.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(Problem::TooLarge) } else { Ok(bytes) }
}

pub(crate) fn to_text(bytes: Vec<u8>) -> Result<String, Problem> {
    if bytes.iter().take(64).any(|&byte| byte == 0) {
        return Err(Problem::NotText);
    }
    let text =
        unix_lines(String::from_utf8(bytes).unwrap_or_else(|error| guessed(error.as_bytes())));
    // Too short to pass either limit, so there is no need to count.
    if text.len() <= MAX_VALUES.min(MAX_SEPARATORS) {
        return Ok(text);
    }

    // Once parsed, each line and cell takes many times its own length in memory.
    let separators = text.bytes().filter(|byte| DELIMITERS.contains(byte)).count();
    if count_lines(text.as_bytes()) > MAX_VALUES || separators > MAX_SEPARATORS {
        return Err(Problem::TooManyCells);
    }
    Ok(text)
}

/// Bytes that are not all UTF-8, in the encoding that they most likely have.
fn guessed(bytes: &[u8]) -> String {
    let plain = bytes.iter().take_while(|byte| byte.is_ascii()).count();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The sample may end in the middle of a character, unless that is all that it has to show.
    let is_whole = bytes.len() < plain + char::MAX_LEN_UTF8;
    detector.feed(&bytes[..bytes.len().min(plain + DETECTION_BYTES)], is_whole);
    // The domain tells it to expect Western Europe, where a short file leaves doubt.
    let encoding = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    encoding.decode(bytes).0.into_owned()
}

/// The most that so many packed bytes may unpack to.
pub(crate) fn expansion_limit(packed_bytes: u64) -> u64 {
    FREE_EXPANSION_BYTES.max(packed_bytes * MAX_EXPANSION)
}

pub(crate) fn count_lines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

pub(crate) fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn unpacked<'a>(mut input: Box<dyn Read + Send + 'a>) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut magic = Vec::new();
    input.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
    let gzipped = magic == GZIP_MAGIC;
    let input: Box<dyn Read + Send> = Box::new(Cursor::new(magic).chain(input));
    if !gzipped {
        return Ok(input);
    }
    // `Take` counts down as it is read, which tells how much packed input has been used.
    let packed = BufReader::new(input).take(u64::MAX);
    Ok(Box::new(Gunzip { decoder: MultiGzDecoder::new(packed), unpacked_bytes: 0 }))
}

struct Gunzip<R> {
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked_bytes: u64,
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the gzip data is damaged or cut short ({error})"))
        })?;
        self.unpacked_bytes += read as u64;
        let packed_bytes = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked_bytes > expansion_limit(packed_bytes) {
            return Err(io::Error::other(Problem::TooCompressed));
        }
        Ok(read)
    }
}
