//! Cuts a byte stream into lines of text, in bounded memory.

use std::io::{BufRead, Read};

use crate::error::Error;

const LONGEST_LINE: usize = 1 << 20;
/// Enough of a faulty line to tell which command it was meant to be.
const KEPT_OF_FAULTY_LINE: usize = 256;

pub(crate) struct Line {
    /// Only the beginning, if there is a fault.
    pub(crate) text: String,
    pub(crate) fault: Option<Error>,
}

/// The lines of `input`. An error in reading counts as its end.
pub(crate) fn lines(mut input: impl BufRead) -> impl Iterator<Item = Line> {
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let mut window = input.by_ref().take((LONGEST_LINE + "\r\n".len()) as u64);
        if window.read_until(b'\n', &mut bytes).ok()? == 0 {
            return None;
        }
        let is_whole = bytes.pop_if(|last| *last == b'\n').is_some();
        bytes.pop_if(|last| *last == b'\r');
        if bytes.len() <= LONGEST_LINE {
            return Some(decode(bytes));
        }
        if !is_whole {
            input.skip_until(b'\n').ok()?;
        }
        Some(faulty(
            &bytes,
            Error::range("the line is too long; the limit is 1 MiB"),
        ))
    })
}

fn decode(mut bytes: Vec<u8>) -> Line {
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
