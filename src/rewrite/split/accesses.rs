//! Rewrites one user of a split alloca, piece by piece.

use super::bits::{Bits, integer_of};
use super::places::Place;
use crate::ir::{AttributeSet, Details, Opcode, Value};
use crate::rewrite::plans::Planned;
use crate::rewrite::{Editor, Malformed};

/// Some bytes of an access, `from` bytes after its start, and where its operand `index` now finds them.
#[derive(Clone, Copy)]
pub struct Piece {
    pub from: u64,
    pub index: usize,
    pub place: Place,
}

/// `pieces` is sorted, and not empty.
pub fn rewrite(editor: &mut Editor, user: Value, pieces: &[Piece]) -> Result<(), Malformed> {
    match editor.function.opcode(user) {
        Opcode::Load => load(editor, user, pieces),
        Opcode::Store => store(editor, user, pieces),
        Opcode::Call => bulk(editor, user, pieces),
        _ => pieces.iter().try_for_each(|piece| {
            let ty = editor.function.ty(editor.operand(user, piece.index)?);
            let pointer = editor.address_in(piece.place.base, piece.place.offset as i64, ty);
            editor.function.set_operand(user, piece.index, pointer);
            Ok(())
        }),
    }
}

/// Points a load or store at its new place, and leaves the rest of it as it is.
fn redirect(editor: &mut Editor, access: Value, piece: Piece) -> Result<(), Malformed> {
    let pointer = piece.place.address(editor, access, editor.function.ty(editor.operand(access, piece.index)?));
    let alignment = editor.alignment(access)?.min(piece.place.own_alignment());
    editor.function.set_operand(access, piece.index, pointer);
    editor.function.set_alignment(access, alignment);
    Ok(())
}

fn load(editor: &mut Editor, load: Value, pieces: &[Piece]) -> Result<(), Malformed> {
    let ty = editor.function.ty(load);
    let value = match *pieces {
        [piece] if piece.place.register.is_none() => return redirect(editor, load, piece),
        [piece] if piece.place.size == editor.size_of(ty)? => piece.place.read(editor, load, ty),
        _ => {
            let read = |&Piece { from, place, .. }: &Piece| {
                let ty = place.natural_type(editor, load).unwrap_or(integer_of(place.size));
                (from, place.size, place.read(editor, load, ty))
            };
            let parts: Vec<_> = pieces.iter().map(read).collect();
            Bits::before(editor, load).assemble(ty, &parts)
        }
    };
    editor.replace(load, value);
    Ok(())
}

fn store(editor: &mut Editor, store: Value, pieces: &[Piece]) -> Result<(), Malformed> {
    let value = editor.operand(store, 0)?;
    match *pieces {
        [piece] if piece.place.register.is_none() => return redirect(editor, store, piece),
        [piece] => piece.place.write(editor, store, value),
        _ => {
            for piece in pieces {
                let part = Bits::before(editor, store).extract(value, piece.from, piece.place.size);
                piece.place.write(editor, store, part);
            }
        }
    }
    editor.function.remove(store);
    Ok(())
}

/// A copy or a fill. An end that has no piece keeps its pointer.
fn bulk(editor: &mut Editor, call: Value, pieces: &[Piece]) -> Result<(), Malformed> {
    let second = editor.operand(call, 1)?;
    let is_copy = editor.function.ty(second).is_pointer();
    for pieces in pieces.chunk_by(|one, other| one.from == other.from) {
        let end = |index| match pieces.iter().find(|piece| piece.index == index) {
            Some(piece) => Ok(piece.place),
            None => unsplit_end(editor, call, index, pieces[0]),
        };
        let (to, from) = (end(0)?, is_copy.then(|| end(1)).transpose()?);
        let value = match from {
            Some(from) => {
                let carrier = from.natural_type(editor, call).or_else(|| to.natural_type(editor, call));
                carrier.map(|ty| from.read(editor, call, ty))
            }
            None => to.register.map(|_| Bits::before(editor, call).repeat(second, to.size)),
        };
        match value {
            Some(value) => to.write(editor, call, value),
            None => shorter_call(editor, call, to, from)?,
        }
    }
    editor.function.remove(call);
    Ok(())
}

fn unsplit_end(editor: &Editor, call: Value, index: usize, other: Piece) -> Result<Place, Malformed> {
    let attributes = editor.function.call(call).or_lacks("a call")?.signature.parameter(index);
    let alignment = editor.context.attributes(attributes).int("align").unwrap_or(1).max(1);
    let base = editor.operand(call, index)?;
    Ok(Place { base, alignment, offset: other.from, size: other.place.size, register: None })
}

/// The same intrinsic again, on one piece. What its attributes and metadata said of the whole is dropped.
fn shorter_call(editor: &mut Editor, call: Value, to: Place, from: Option<Place>) -> Result<(), Malformed> {
    let mut instruction = editor.function.instruction(call);
    let Details::Call(details) = &mut instruction.details else { return Err(Malformed::new("it lacks a call")) };
    let details = std::sync::Arc::make_mut(details);
    details.signature.parameters.clear();
    for (operand, place) in instruction.operands.iter_mut().zip([Some(to), from].into_iter().flatten()) {
        *operand = place.address(editor, call, editor.function.ty(*operand));
        details.signature.parameters.push(editor.context.with_alignment(AttributeSet::EMPTY, place.own_alignment()));
    }
    let length = editor.operand(call, 2)?;
    if editor.function.as_int(length).is_some_and(|length| length >= 0) {
        let ty = editor.function.ty(length);
        instruction.operands[2] = editor.function.const_int(ty, to.size as i64);
    }
    let piece = editor.before(call).insert(instruction);
    editor.inherit(piece, call);
    Ok(())
}
