//! From a file's bytes to its text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::steps::{Pace, complete};
use crate::table::DELIMITERS;
use crate::{MAX_BYTES, MAX_EXPANSION, MAX_SEPARATORS, MAX_VALUES, Problem, ReadError};

pub(crate) type Stream<'a> = Box<dyn BufRead + Send + 'a>;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Small files may be as compressed as they like.
const FREE_EXPANSION_BYTES: u64 = 8 << 20;
const BUFFER_BYTES: usize = 64 << 10;

/// A file's content as a stream: unpacked if gzipped, and with any byte-order mark obeyed and
/// dropped. Bytes without a mark pass through, for the caller to check as UTF-8.
pub fn utf8_stream<'a>(
    input: impl Read + Send + 'a,
) -> Result<Box<dyn BufRead + Send + 'a>, Problem> {
    let bytes = unpacked(Box::new(input))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, text)))
}

/// A whole file as text, by the rules of [`utf8_stream`], with every line ending as `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    complete(read_whole(utf8_stream(bytes)?, &Pace::default()))
}

pub(crate) async fn read_whole(mut stream: Stream<'_>, pace: &Pace) -> Result<String, ReadError> {
    let (mut text, mut pending, mut total) = (String::new(), Vec::new(), 0);
    let (mut lines, mut separators) = (0, 0);
    loop {
        let more = stream.fill_buf().map_err(Problem::from)?;
        let read = more.len();
        total += read;
        if total > MAX_BYTES {
            return Err(Problem::TooLarge.into());
        }
        // The last character may be unfinished, or be the first half of a line ending.
        let last = more.iter().rposition(|&byte| !(0x80..0xc0).contains(&byte));
        let last = last.map(|at| at + usize::from(more[at] == b'\n'));
        let whole = if read == 0 { pending.len() } else { last.map_or(0, |at| pending.len() + at) };
        pending.extend_from_slice(more);
        stream.consume(read);
        let part = str::from_utf8(&pending[..whole]).map_err(|error| {
            let valid = &pending[..error.valid_up_to()];
            Problem::NotText.at(1 + lines + count_lines(valid))
        })?;
        let part = unix_lines(part.into());
        // Once parsed, each line and cell takes many times its own length in memory.
        lines += count_lines(part.as_bytes());
        separators += part.bytes().filter(|byte| DELIMITERS.contains(byte)).count();
        if lines > MAX_VALUES || separators > MAX_SEPARATORS {
            return Err(Problem::TooManyCells.into());
        }
        text.push_str(&part);
        pending.drain(..whole);
        if read == 0 {
            return Ok(text);
        }
        pace.spend(read).await;
    }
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
        if self.unpacked_bytes > FREE_EXPANSION_BYTES.max(packed_bytes * MAX_EXPANSION) {
            return Err(io::Error::other(Problem::TooCompressed));
        }
        Ok(read)
    }
}
