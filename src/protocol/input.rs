//! Cuts a byte stream into lines of text, in bounded memory.

use std::io::{BufRead, ErrorKind};

use crate::error::Error;

const LONGEST_LINE: usize = 1 << 20;
/// Enough of a faulty line to tell which command it was meant to be.
const KEPT_OF_FAULTY_LINE: usize = 256;

pub(crate) struct Line {
    /// Only the beginning, if there is a fault.
    pub(crate) text: String,
    pub(crate) fault: Option<Error>,
}

/// The lines of `input`, which may end in LF, CRLF or CR. An error in reading counts as its end.
pub(crate) fn lines(mut input: impl BufRead) -> impl Iterator<Item = Line> {
    // Looking for the LF of a CRLF must wait for the next line, or a lone CR would block.
    let mut after_cr = false;
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        loop {
            let chunk = match input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                chunk => chunk.ok()?,
            };
            let Some(&first) = chunk.first() else {
                return (!bytes.is_empty()).then(|| decode(bytes));
            };
            if std::mem::take(&mut after_cr) && first == b'\n' {
                input.consume(1);
                continue;
            }
            let end = chunk.iter().position(|byte| b"\r\n".contains(byte));
            let length = end.unwrap_or(chunk.len());
            // One byte too many is enough to refuse the line.
            bytes.extend(&chunk[..length.min(LONGEST_LINE + 1 - bytes.len())]);
            after_cr = chunk.get(length) == Some(&b'\r');
            input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Some(decode(bytes));
            }
        }
    })
}

fn decode(mut bytes: Vec<u8>) -> Line {
    if bytes.len() > LONGEST_LINE {
        let error = Error::range("the line is too long; the limit is 1 MiB");
        return faulty(&bytes, error);
    }
    // In UTF-16, half of each line break is left over.
    if bytes == [0] {
        bytes.clear();
    }
    let zeros = bytes.iter().filter(|&&byte| byte == 0).count();
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") || 3 * zeros > bytes.len() {
        return faulty(
            &[],
            Error::syntax("the input looks like UTF-16; send UTF-8"),
        );
    }
    match String::from_utf8(bytes) {
        Ok(text) => Line {
            text: without_bom(&text),
            fault: None,
        },
        Err(error) => {
            let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
            let cause = format!(
                "byte {} of the line, {:02X}, is not UTF-8; send UTF-8",
                at + 1,
                bytes[at]
            );
            faulty(bytes, Error::syntax(cause))
        }
    }
}

fn faulty(bytes: &[u8], error: Error) -> Line {
    let beginning = &bytes[..bytes.len().min(KEPT_OF_FAULTY_LINE)];
    Line {
        text: without_bom(&String::from_utf8_lossy(beginning)),
        fault: Some(error),
    }
}

fn without_bom(text: &str) -> String {
    text.trim_start_matches('\u{feff}').to_owned()
}
