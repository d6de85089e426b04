//! Bytes as numbered lines of text, in bounded memory.

use std::io::{self, Read};

use crate::error::{Error, ErrorKind, Result};

/// The most bytes in a line, a row of a table or a JSON value.
pub(super) const LONGEST: usize = 1 << 20;

pub(crate) type Source<'a> = Box<dyn Read + Send + 'a>;

pub(crate) struct Lines<'a> {
    /// `None` once it has ended.
    source: Option<Source<'a>>,
    decoder: encoding_rs::Decoder,
    text: String,
    unread: usize,
    /// How the last line ended, if it did. The LF of a CRLF is not waited for, or a CR would block.
    ending: Option<u8>,
    /// The number of the last line given, and the bytes of text so far.
    pub(super) place: (usize, u64),
}

impl<'a> Lines<'a> {
    pub(crate) fn new(beginning: &[u8], source: Option<Source<'a>>) -> Self {
        let mut lines = Self {
            source,
            decoder: encoding_rs::UTF_8.new_decoder(),
            text: String::new(),
            unread: 0,
            ending: Some(b'\n'),
            place: (0, 0),
        };
        lines.decode(beginning);
        lines
    }

    /// What has come of the next lines.
    pub(super) fn ahead(&self) -> &str {
        let ahead = &self.text[self.unread..];
        let has_lf = self.ending == Some(b'\r') && ahead.starts_with('\n');
        &ahead[usize::from(has_lf)..]
    }

    /// Whether the next line, or the end, can be had without waiting for the source.
    pub(super) fn has_arrived(&self) -> bool {
        self.source.is_none() || (self.ending.is_some() && self.ahead().contains(['\n', '\r']))
    }

    /// A line may end in LF, CRLF or CR. One over [`LONGEST`] is cut as soon as that shows.
    pub(crate) fn next(&mut self) -> Result<Option<String>> {
        loop {
            let ahead = self.ahead();
            let end = ahead.bytes().position(|it| matches!(it, b'\n' | b'\r'));
            if let (None, ..=LONGEST, Some(source)) = (end, ahead.len(), &mut self.source) {
                let mut chunk = vec![0; 64 << 10];
                let length = match source.read(&mut chunk) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map_err(|it| Error::new(ErrorKind::File, it.to_string()))?,
                };
                self.source.take_if(|_| length == 0);
                self.decode(&chunk[..length]);
                continue;
            }
            let (line, rest) = self.ahead().split_at(end.unwrap_or(self.ahead().len()));
            let (ending, left) = (rest.bytes().next(), rest.len().saturating_sub(1));
            // Files that were joined have a byte order mark in the middle.
            let line = line.trim_start_matches('\u{feff}').to_owned();
            self.place.1 += (self.text.len() - left - self.unread) as u64;
            self.unread = self.text.len() - left;
            if line.is_empty() && ending.is_none() {
                return Ok(None);
            } else if std::mem::replace(&mut self.ending, ending).is_some() {
                self.place.0 += 1;
                return Ok(Some(line));
            }
        }
    }

    /// UTF-8, or what a byte order mark says. A byte that makes no sense becomes U+FFFD.
    fn decode(&mut self, bytes: &[u8]) {
        let (decoder, text) = (&mut self.decoder, &mut self.text);
        text.drain(..std::mem::take(&mut self.unread));
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(bytes, text, self.source.is_none());
    }
}
