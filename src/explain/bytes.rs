//! The bytes of an alloca as SROA sees them, read from the `pub` relations of `rules/sroa/`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::model::{ByteMap, Partition, Slice};
use super::wording::Speaker;
use crate::datalog::Cell;
use crate::facts::Encode;
use crate::ir::Value;
use crate::rewrite::rows;
use crate::text::type_text;

pub fn is_split(speaker: Speaker, alloca: Value) -> bool {
    !speaker.search.rows::<rows::Split>(&[alloca.encode()]).is_empty()
}

pub fn size(speaker: Speaker, alloca: Value) -> Option<i64> {
    speaker.search.rows::<rows::SizedSlot>(&[alloca.encode()]).first().map(|row| row.size)
}

pub fn partitions(speaker: Speaker, alloca: Value) -> Vec<Range<i64>> {
    let found = speaker.search.rows::<rows::Partition>(&[alloca.encode()]);
    found.into_iter().map(|row| row.part..row.part.saturating_add(row.size)).collect()
}

pub fn map(speaker: Speaker, alloca: Value) -> Option<ByteMap> {
    let (size, slot) = (size(speaker, alloca)?, alloca.encode());
    let slices = speaker.search.rows::<rows::Slice>(&[slot]).into_iter();
    let mut touched: Vec<_> = slices.map(|row| (row.begin, row.end, row.user)).collect();
    // An alloca that cannot be sliced still has accesses at known places.
    if touched.is_empty() {
        for rows::AddressUse { user, index, offset, .. } in speaker.search.rows(&[slot]) {
            let lengths = speaker.search.rows::<rows::Touches>(&[user.encode(), index]).into_iter();
            touched.extend(lengths.map(|row| (offset, offset.saturating_add(row.length).min(size), user)));
        }
    }
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for (begin, end, user) in touched.into_iter().filter(|&(begin, end, _)| 0 <= begin && begin < end) {
        users.entry((begin, end)).or_default().push(speaker.instruction_name(user));
    }
    let slices = users.into_iter().map(|((begin, end), users)| Slice { bytes: begin..end, users }).collect();
    let partitions = partitions(speaker, alloca).into_iter().map(|bytes| partition(speaker, slot, bytes)).collect();
    Some(ByteMap { size, slices, partitions })
}

fn partition(speaker: Speaker, slot: Cell, bytes: Range<i64>) -> Partition {
    let key = [slot, bytes.start];
    let register = speaker.search.rows::<rows::RegisterType>(&key).pop();
    let ty = register.map(|row| type_text(speaker.facts.context, row.ty));
    let fate = ty.as_ref().map_or_else(String::new, |ty| format!("becomes a register of type {ty}"));
    Partition { bytes, promoted: ty.is_some(), reason: None, fate }
}

/// An alloca or a piece that is there at the end, with the name and the sentence of its reason.
pub struct Leftover {
    pub bytes: Range<i64>,
    pub reason: String,
    pub because: String,
}

impl ByteMap {
    /// Gives each partition the fate that later rounds had for its bytes.
    pub fn settle(&mut self, leftovers: &[Leftover]) {
        if self.partitions.is_empty() && !leftovers.is_empty() {
            self.partitions.push(Partition { bytes: 0..self.size, promoted: false, reason: None, fate: String::new() });
        }
        for partition in self.partitions.iter_mut().filter(|partition| !partition.promoted) {
            let meets =
                |left: &&Leftover| left.bytes.start < partition.bytes.end && partition.bytes.start < left.bytes.end;
            let left = leftovers.iter().find(meets);
            (partition.promoted, partition.reason) = (left.is_none(), left.map(|left| left.reason.clone()));
            partition.fate = match left {
                Some(left) => format!("stays in memory: {}", left.because),
                None => "leaves memory in a later round".to_owned(),
            };
        }
    }
}
