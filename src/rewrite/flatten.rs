//! Turns an address with several variable indices into one with a single index, which is computed from them.

use std::cmp::Ordering;

use super::plans::Planned;
use super::{Rewrite, edit};
use crate::ir::{Flags, Instruction, Opcode, Type, Value};

pub const FLATTEN_INDICES: Rewrite = Rewrite {
    name: "flatten nested indices",
    plan: |plans| {
        let Some(addresses) = plans.any::<(Value, Value, u64, i64)>("flattened")? else { return Ok(None) };
        let terms: Vec<(Value, Value, usize, Value, i64)> = plans.rows("flat_term")?;
        edit(move |editor| {
            for (&(gep, base, stride, start), terms) in addresses.iter().zip(terms.chunk_by(|one, two| one.0 == two.0))
            {
                (terms[0].0 == gep).then_some(()).or_lacks("the indices of an address")?;
                let (context, pointer) = (editor.context, editor.function.ty(gep));
                let ty = context.index_type(pointer).or_lacks("an address")?;
                let mut builder = editor.before(gep);
                let mut sum = (start != 0).then(|| builder.function.const_int(ty, start));
                for &(.., index, factor) in terms {
                    let mut term = match builder.function.ty(index).int_bits().cmp(&ty.int_bits()) {
                        Ordering::Less => builder.cast(Opcode::SExt, index, ty),
                        Ordering::Equal => index,
                        Ordering::Greater => builder.cast(Opcode::Trunc, index, ty),
                    };
                    if factor != 1 {
                        let factor = builder.function.const_int(ty, factor);
                        term = builder.binary(Opcode::Mul, term, factor);
                    }
                    sum = Some(sum.map_or(term, |earlier| builder.binary(Opcode::Add, earlier, term)));
                }
                let step = Instruction::new(Opcode::GetElementPtr, pointer, &[base, sum.or_lacks("an index")?]);
                let element_type = context.array_type(stride, Type::I8);
                let flat = builder.insert(Instruction { element_type, flags: Flags::INBOUNDS, ..step });
                editor.name_after(flat, gep, ".flat");
                editor.replace(gep, flat);
            }
            editor.count("nested indices flattened", addresses.len());
            Ok(())
        })
    },
};
