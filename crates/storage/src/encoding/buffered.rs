//! Finds a saved field that a type drops where serde does the matching: under `flatten`, `tag` and
//! `untagged`. There serde takes all fields into a buffer, and says nothing of those that it leaves.
//!
//! A field is kept if the loaded value writes it again. If not, it may have an alias, or be left out
//! when empty. So it is read once more, given twice: a derive objects only to a field that it knows.

use super::cursor::Cursor;
use super::decoder::{Decoder, Purpose};
use super::dynamic::DynamicValue;
use super::error::{ValueError, met_a_duplicate_field};

/// `decoder` has just read a value from `start`. `written` is what that value writes, and
/// `read_again` reads it from another decoder.
#[cold]
pub(super) fn refuse_dropped_fields<'a>(
    decoder: &mut Decoder<'a>,
    start: Cursor<'a>,
    written: &DynamicValue,
    read_again: &dyn Fn(Decoder<'a>),
) -> Result<(), ValueError> {
    let purpose = if decoder.purpose == Purpose::Edit { Purpose::Edit } else { Purpose::Load };
    let kept = written.names();
    for (node, name) in std::mem::take(&mut decoder.buffered) {
        let is_known = || {
            let mut again = Decoder::new(start, purpose);
            again.repeated = Some(name);
            met_a_duplicate_field(|| read_again(again))
        };
        let is_new = start.shapes.note_checked(node, name);
        if is_new && !kept.contains(name) && !is_known() && !decoder.allows_loosely(node) {
            return Err(decoder.unknown_field(name));
        }
    }
    Ok(())
}
