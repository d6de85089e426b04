//! Bytes as numbered lines of text, in bounded memory.

use std::io::{ErrorKind, Read};

use encoding_rs::{Decoder, UTF_8};

use crate::error::{self, Error, Result};

/// The most bytes in a line, a row of a table or a JSON value.
pub(super) const LONGEST: usize = 1 << 20;
const CHUNK: usize = 64 << 10;

pub(crate) struct Lines<'a> {
    /// `None` once it has ended.
    source: Option<Box<dyn Read + Send + 'a>>,
    decoder: Decoder,
    chunk: Vec<u8>,
    text: String,
    unread: usize,
    /// Looking for the LF of a CRLF must wait for the next line, or a lone CR would block.
    after_cr: bool,
    in_overlong_line: bool,
    /// The number of the last line given.
    pub(super) number: usize,
    /// The bytes of text given so far.
    pub(super) offset: u64,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(beginning: &[u8], rest: Option<Box<dyn Read + Send + 'a>>) -> Self {
        let (mut decoder, mut text) = (UTF_8.new_decoder(), String::new());
        decode(&mut decoder, beginning, &mut text, rest.is_none());
        Self {
            chunk: vec![0; rest.as_ref().map_or(0, |_| CHUNK)],
            source: rest,
            decoder,
            text,
            unread: 0,
            after_cr: false,
            in_overlong_line: false,
            number: 0,
            offset: 0,
        }
    }

    /// Whether the next line, or the end, can be had without waiting for the source.
    pub(super) fn has_arrived(&self) -> bool {
        let has_lf = self.after_cr && self.text[self.unread..].starts_with('\n');
        let unread = &self.text[self.unread + usize::from(has_lf)..];
        self.source.is_none() || (!self.in_overlong_line && line_end(unread).is_some())
    }

    /// The next line, which may end in LF, CRLF or CR. One that is too long is given as soon as
    /// that shows, with more than [`LONGEST`] bytes but not all of them.
    pub(crate) fn next(&mut self) -> Result<Option<String>> {
        let mut line = String::new();
        loop {
            if self.unread == self.text.len() {
                if self.refill()? {
                    continue;
                } else if line.is_empty() {
                    return Ok(None);
                }
                break;
            }
            let unread = &self.text[self.unread..];
            if std::mem::take(&mut self.after_cr) && unread.starts_with('\n') {
                self.advance(1);
                continue;
            }
            let end = line_end(unread);
            let (piece, ending) = unread.split_at(end.unwrap_or(unread.len()));
            let is_skipped = self.in_overlong_line;
            if !is_skipped {
                line.push_str(piece);
            }
            self.after_cr = ending.starts_with('\r');
            self.in_overlong_line = end.is_none() && (is_skipped || line.len() > LONGEST);
            self.advance(piece.len() + usize::from(end.is_some()));
            if !is_skipped && (end.is_some() || self.in_overlong_line) {
                break;
            }
        }
        self.number += 1;
        // Files that were joined have a byte order mark in the middle.
        if line.starts_with('\u{feff}') {
            line.remove(0);
        }
        Ok(Some(line))
    }

    fn advance(&mut self, bytes: usize) {
        self.unread += bytes;
        self.offset += bytes as u64;
    }

    /// Whether the source had not ended yet.
    fn refill(&mut self) -> Result<bool> {
        let Some(source) = &mut self.source else {
            return Ok(false);
        };
        let length = match source.read(&mut self.chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            read => read.map_err(|cause| Error::new(error::ErrorKind::File, cause.to_string()))?,
        };
        self.text.clear();
        self.unread = 0;
        let bytes = &self.chunk[..length];
        decode(&mut self.decoder, bytes, &mut self.text, length == 0);
        if length == 0 {
            self.source = None;
        }
        Ok(true)
    }
}

fn line_end(text: &str) -> Option<usize> {
    text.bytes().position(|byte| matches!(byte, b'\n' | b'\r'))
}

/// UTF-8, or what a byte order mark says. A byte that makes no sense becomes U+FFFD.
fn decode(decoder: &mut Decoder, bytes: &[u8], text: &mut String, is_last: bool) {
    text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
    let _ = decoder.decode_to_string(bytes, text, is_last);
}
